import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { queryClient } from '@/api/cache';
import { api } from '@/api/client';
import type { Column, Draft, FlowCheck } from '@/api/types';
import { isSame } from '@/forms/drafts';
import type { FlowDraft, Step } from './graph';

/** What of a flow decides its rows. Moving a card changes nothing here, so nothing is asked again. */
export interface Plan {
  path: string;
  nodes: (Draft & { id: string; op: string; inputs: string[] })[];
  params?: unknown;
  zone?: unknown;
  engine?: unknown;
}

/** The server's findings, with the plan that they are about. */
export type Checked = FlowCheck & { plan: Plan };

export function planOf(path: string, { nodes, production_engine, ...rest }: FlowDraft): Plan {
  return { ...rest, path, nodes: nodes.map(({ position, note, ...node }) => node) };
}

function checking(plan: Plan) {
  return {
    queryKey: ['computed', '/flows/check', plan],
    queryFn: async ({ signal }: { signal: AbortSignal }): Promise<Checked> => ({
      ...(await api.post<FlowCheck>('/flows/check', plan, signal)),
      plan,
    }),
    staleTime: 5000,
    gcTime: 30_000,
  };
}

export const checkFlow = (plan: Plan) => queryClient.fetchQuery(checking(plan));

/** Each step's columns and mistakes, found again whenever the typing pauses. */
export function useFlowCheck(plan: Plan) {
  const [text] = useDebouncedValue(JSON.stringify(plan), 250);
  const settled = useMemo(() => JSON.parse(text) as Plan, [text]);
  return useQuery({ ...checking(settled), placeholderData: keepPreviousData });
}

export function columnsAt(
  checked: Checked | undefined,
  id: string | undefined,
): Column[] | undefined {
  return checked && id !== undefined && Object.hasOwn(checked.columns, id)
    ? checked.columns[id]
    : undefined;
}

export const faultAt = (checked: Checked | undefined, id: string) =>
  checked?.errors.find((error) => error.node === id);

/** A step's mistake, unless the step has changed since it was checked and may be right by now. */
export function currentFault(checked: Checked | undefined, { position, note, ...step }: Step) {
  const isChecked = checked?.plan.nodes.some((node) => isSame(node, step));
  return isChecked ? faultAt(checked, step.id) : undefined;
}
