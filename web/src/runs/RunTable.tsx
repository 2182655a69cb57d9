import type { Run } from '@/api/types';
import { ItemLink } from '@/items/ItemLink';
import { Age } from '@/ui/Age';
import { formatDay, plural } from '@/ui/format';
import { type ListColumn, ListTable, useIsWide } from '@/ui/ListTable';
import { TextLink } from '@/ui/TextLink';
import { CancelButton } from './CancelButton';
import { RunState } from './RunState';
import { durationOf, isActive } from './status';

const linkOf = (run: Run) => `/runs/${run.id}`;

/** Rows are not added up, since several outputs may hold the same ones. */
function outputsOf({ outputs }: Run): string {
  const written = outputs.filter(({ status }) => status === 'written');
  const skipped = outputs.filter(({ status }) => status === 'skipped');
  const amount =
    written.length > 1 ? plural(written.length, 'output') : plural(written[0]?.rows ?? 0, 'row');
  return [
    written.length > 0 && `${amount} written`,
    skipped.length > 0 && `${plural(skipped.length, 'output')} skipped`,
  ]
    .filter(Boolean)
    .join(', ');
}

function outcomeOf(run: Run): string {
  return [run.as_of && `As of ${formatDay(run.as_of)}`, run.error ?? outputsOf(run)]
    .filter(Boolean)
    .join(' · ');
}

const columns: ListColumn<Run>[] = [
  {
    title: 'Run',
    width: 68,
    dim: true,
    cell: (run) => (
      <TextLink quiet to={linkOf(run)}>
        #{run.id}
      </TextLink>
    ),
  },
  { title: 'Item', width: '25%', cell: (run) => <ItemLink item={run.item} /> },
  { title: 'Status', width: '15%', cell: (run) => <RunState run={run} /> },
  {
    title: 'Outcome',
    dim: true,
    cell: (run) =>
      isActive(run) ? (
        <CancelButton run={run} small />
      ) : (
        <span title={outcomeOf(run)}>{outcomeOf(run)}</span>
      ),
  },
  { title: 'By', width: '9%', dim: true, cell: (run) => run.user },
  { title: 'Took', width: 72, dim: true, right: true, cell: durationOf },
  {
    title: 'Started',
    width: 122,
    dim: true,
    cell: (run) => <Age of={run.started_at ?? run.created_at} />,
  },
];

export function RunTable({ label, runs, fill }: { label: string; runs: Run[]; fill?: boolean }) {
  const isWide = useIsWide();
  return (
    <ListTable
      label={label}
      rows={runs}
      columns={columns.filter(({ title }) => isWide || (title !== 'By' && title !== 'Took'))}
      rowKey={linkOf}
      linkOf={linkOf}
      fill={fill}
    />
  );
}
