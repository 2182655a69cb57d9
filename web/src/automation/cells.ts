/** What a group's page needs to know of its cells, beyond its own document. */
import { useGet } from '@/api/hooks';
import type { Draft, Effects, Run, RunCell } from '@/api/types';
import { asDraft, asText } from '@/forms/drafts';
import { useRunnable } from './RunnablePicker';

export type CellState = RunCell & { run?: Run };

export function useEffects(run: Run | null | undefined): Run[] {
  const { data } = useGet<Effects>(run ? `/runs/${run.id}/effects` : null, {
    poll: ({ settled }) => !settled && 700,
  });
  return data?.runs ?? [];
}

/** The cells of a group's run, each with its own run, which has the progress and the warnings. */
export function useCellStates(run: Run | null | undefined): CellState[][] | undefined {
  const runs = new Map(useEffects(run).map((one) => [one.id, one]));
  return run?.steps?.map((cells) =>
    cells.map((cell) => ({ ...cell, run: cell.run_id ? runs.get(cell.run_id) : undefined })),
  );
}

/** The params that a run of the group may be given: its cells' and its own. */
export function useGroupParams(group: Draft): Draft {
  const runnable = useRunnable();
  const cells = (group.steps as Draft[][]).flat().map(({ run }) => runnable.get(asText(run)));
  return Object.fromEntries(
    [...cells, group].flatMap((one) => Object.entries(asDraft(asDraft(one).params))),
  );
}
