import { Menu } from '@mantine/core';
import { MousePointerClick, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useComputed } from '@/api/hooks';
import type { Column, Draft, Profile, Rows } from '@/api/types';
import { spellName } from '@/code/vocabulary';
import { ColumnMenu } from '@/grid/ColumnMenu';
import { ColumnSummary } from '@/grid/ColumnSummary';
import { PagedGrid, pageSize } from '@/grid/PagedGrid';
import { ResultBar } from '@/grid/ResultBar';
import { Warnings } from '@/runs/Warnings';
import { Empty } from '@/ui/Empty';
import { IconTile } from '@/ui/IconTile';
import { Loaded, Loading } from '@/ui/Loaded';
import { idsOf, type Step, upstream } from './graph';
import { lookOfOp } from './ops';
import { columnsAt } from './useFlowCheck';
import type { FlowEditor } from './useFlowEditor';

/** The steps that a column's menu adds. */
const actions: [op: string, label: string, fields: (name: string) => Draft][] = [
  ['filter', 'Filter', (name) => ({ where: `${spellName(name)} IS NOT NULL` })],
  ['sort', 'Sort by it', (name) => ({ by: [name] })],
  ['rename', 'Rename', (name) => ({ columns: [{ from: name }] })],
  ['cast', 'Change its type', (name) => ({ columns: [{ name }] })],
  ['fill_null', 'Fill its nulls', (name) => ({ columns: [{ name }] })],
  [
    'group_by',
    'Group by it',
    (name) => ({ by: [name], aggregations: [{ name: 'rows', func: 'count' }] }),
  ],
  ['drop', 'Drop it', (name) => ({ columns: [name] })],
];

function ColumnActions({
  editor,
  after,
  column,
}: {
  editor: FlowEditor;
  after: string;
  column: Column;
}) {
  const readers = idsOf(editor.steps.filter((step) => step.inputs.includes(after)));
  return (
    <ColumnMenu column={column}>
      <Menu.Label>Add a step</Menu.Label>
      {actions.map(([op, label, fields]) => (
        <Menu.Item
          key={op}
          leftSection={<IconTile {...lookOfOp(op)} size={20} />}
          onClick={() => editor.add(op, { inputs: [after], readers }, fields(column.name))}
        >
          {label}
        </Menu.Item>
      ))}
    </ColumnMenu>
  );
}

/** The last of the columns that a step adds to those it was given. */
function lastAdded(given: Column[] | undefined, made: Column[]): string | undefined {
  const names = new Set(given?.map(({ name }) => name));
  return made.findLast(({ name }) => !names.has(name))?.name;
}

function NoRows({ editor, step }: { editor: FlowEditor; step?: Step }) {
  if (!step) {
    return <Empty icon={MousePointerClick} title="Select a step to see its rows" />;
  }
  return editor.check.isFetching ? (
    <Loading />
  ) : (
    <Empty icon={Table2} title="No rows yet">
      They show once this step, and those before it, are set up and have data.
    </Empty>
  );
}

interface Props {
  editor: FlowEditor;
  step?: Step;
  /** What goes at the end of its bar. */
  children: ReactNode;
}

/** All the rows of the selected step. Until its settings are whole, those that go into it. */
export function StepPreview({ editor, step, children }: Props) {
  const checked = editor.check.data;
  const candidates = step ? [...(step.op === 'output' ? [] : [step.id]), ...step.inputs] : [];
  const node = candidates.find((id) => columnsAt(checked, id));
  const body =
    checked && node !== undefined
      ? { ...checked.plan, nodes: upstream(checked.plan.nodes, node), node }
      : null;
  const rows = useComputed<Rows>(
    '/flows/preview',
    body && { ...body, limit: pageSize, count: true },
  );
  const profile = useComputed<Profile>(
    '/flows/profile',
    rows.data && !rows.isPlaceholderData ? body : null,
  );

  if (!step || !body) {
    return (
      <>
        <ResultBar>{children}</ResultBar>
        <NoRows editor={editor} step={step} />
      </>
    );
  }
  return (
    <>
      <ResultBar
        title={node === step.id ? node : `${node}, going into ${step.id}`}
        rows={rows.data}
        whole
        busy={rows.isFetching}
      >
        {children}
      </ResultBar>
      <Warnings band warnings={rows.data?.warnings} />
      <Loaded query={rows}>
        {(first) => (
          <PagedGrid
            key={node}
            label={`Rows of ${node}`}
            route="/flows/preview"
            body={body}
            rows={first}
            reveal={
              step.inputs.length === 1 && node === step.id
                ? lastAdded(columnsAt(checked, step.inputs[0]), first.columns)
                : undefined
            }
            stale={rows.isPlaceholderData}
            head={
              editor.mayEdit
                ? (column) => <ColumnActions editor={editor} after={body.node} column={column} />
                : undefined
            }
            summary={(column) => (
              <ColumnSummary
                column={column}
                profile={profile.isPlaceholderData ? undefined : profile.data}
              />
            )}
          />
        )}
      </Loaded>
    </>
  );
}
