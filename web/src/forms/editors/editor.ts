import type { ReactNode } from 'react';
import type { Draft } from '@/api/types';
import type { Field } from '../shapes';

export interface FieldProps {
  field: Field;
  place: string;
  value: unknown;
  /** Undefined leaves the field out of the document. */
  onChange: (value: unknown) => void;
  /** The object that the field belongs to. */
  siblings: Draft;
  dense?: boolean;
  label?: string;
}

export interface EditorProps extends FieldProps {
  /** What goes around the control, as Mantine's inputs take it. */
  frame: {
    label: string;
    description?: ReactNode;
    title?: string;
    error?: string;
    rightSection?: ReactNode;
  };
  placeholder?: string;
}

/** An empty text or list means that the field is not set. */
export function unlessEmpty<T extends { length: number }>(value: T | null): T | undefined {
  return value && value.length > 0 ? value : undefined;
}
