import type { Run } from '@/api/types';
import { RunTable } from '@/runs/RunTable';
import { Section } from '@/ui/Page';
import { useEffects } from './cells';

/** The runs that a run has set off, if there are any. */
export function Effects({ run }: { run: Run }) {
  const runs = useEffects(run);
  return (
    runs.length > 0 && (
      <Section title="What it set off">
        <RunTable label="What it set off" runs={runs} />
      </Section>
    )
  );
}
