import { Button } from '@mantine/core';
import { api } from '@/api/client';
import { useChange } from '@/api/hooks';
import type { Run } from '@/api/types';
import { isActive } from './status';
import { useMayRun } from './useRun';

export function CancelButton({ run, small }: { run: Run; small?: boolean }) {
  const mayRun = useMayRun(run);
  const cancel = useChange(() => api.post(`/runs/${run.id}/cancel`));
  return (
    isActive(run) &&
    mayRun && (
      <Button
        size={small ? 'compact-xs' : undefined}
        loading={cancel.isPending}
        onClick={() => cancel.mutate()}
      >
        Cancel
      </Button>
    )
  );
}
