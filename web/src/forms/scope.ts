import { createContext, useContext, useLayoutEffect } from 'react';
import type { Column, Fault } from '@/api/types';
import type { Vocabulary } from '@/code/vocabulary';

/** What a form's editors know of their surroundings. A place is such as `keys[0].left`. */
export interface Scope {
  fault?: Fault | null;
  /** Leave an empty field unmarked, where the form is checked while it is being filled in. */
  patient?: boolean;
  readOnly?: boolean;
  /** What placeholders are resolved with. With a `flow` they are an output's, else a source's. */
  template?: { flow?: string; params?: unknown; zone?: unknown };
  /** The columns that a field may name, if they are known. */
  columns?: Column[] | ((place: string) => Column[] | undefined);
  tables?: Vocabulary['tables'];
  params?: string[];
  /** The folder that new paths start in. */
  folder?: string;
  /** The secrets that are stored, and stay if their field is left empty. */
  secrets?: string[];
  /** What an empty field of the outermost object stands for, such as a guess. */
  placeholders?: Record<string, string>;
}

export const ScopeContext = createContext<Scope>({});

/** Tells the form that a field has taken on showing the fault. Returns the way to take that back. */
export const ClaimContext = createContext<() => () => void>(() => () => undefined);

export const useScope = () => useContext(ScopeContext);

export function useColumns(place: string): Column[] | undefined {
  const { columns } = useScope();
  return typeof columns === 'function' ? columns(place) : columns;
}

/** A message less its way of saying where the mistake is, which at that very field is plain. */
const inPlace = ({ detail }: Fault) =>
  detail.replace(/^(?:Node ".*?", field|The field) "[^"]*"(: | (?=is missing))/, (_, joint) =>
    joint === ' ' ? 'This ' : '',
  );

/** The message of the form's fault, if it is about this place or, with `whole`, a part of it. */
export function useFault(place: string, value: unknown, whole: boolean): string | undefined {
  const { fault, patient } = useScope();
  const claim = useContext(ClaimContext);
  const field = fault?.field ?? '';
  const isHere =
    field !== '' &&
    (field === place ||
      (whole && (field.startsWith(`${place}[`) || field.startsWith(`${place}.`))));
  useLayoutEffect(() => (isHere ? claim() : undefined), [isHere, claim]);
  const isEmpty = value == null || (Array.isArray(value) && value.length === 0);
  return fault && isHere && !(patient && isEmpty) ? inPlace(fault) : undefined;
}
