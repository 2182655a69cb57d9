import { Button } from '@mantine/core';
import { api } from '@/api/client';
import { useChange } from '@/api/hooks';
import type { Run } from '@/api/types';
import { useMayRun } from '@/runs/useRun';
import { formatInstant } from '@/ui/format';
import { Notice } from '@/ui/Notice';

/** Until when a script waits, and the way to end that. */
export function Pause({ run, until }: { run: Run; until: string }) {
  const mayRun = useMayRun(run);
  const resume = useChange(() => api.post(`/runs/${run.id}/resume`));
  const action = mayRun && (
    <Button size="compact-xs" loading={resume.isPending} onClick={() => resume.mutate()}>
      Resume now
    </Button>
  );
  return (
    <Notice tone="accent" action={action}>
      The script waits until {formatInstant(until)}. What it wrote so far is published.
    </Notice>
  );
}
