import { Button, Group, Menu } from '@mantine/core';
import { ArrowDown, ArrowUp, Ellipsis, Mail, PenLine, Trash2 } from 'lucide-react';
import type { Draft } from '@/api/types';
import { asDraft, asList, asText } from '@/forms/drafts';
import type { Scope } from '@/forms/scope';
import { IconButton } from '@/ui/IconButton';
import type { CellState } from './cells';
import { editPushmail } from './PushmailForm';
import { RunnablePicker, useRunnable } from './RunnablePicker';
import { CellCard, Step, Steps } from './StepParts';

export type Grid = Draft[][];

interface Props {
  steps: Grid;
  /** Left out for someone who may only look. */
  onChange?: (steps: Grid) => void;
  /** Those of a run of these very steps. */
  states?: CellState[][];
  template: Scope['template'];
}

function nameOf({ run, pushmail }: Draft): string {
  if (pushmail) {
    return `Mail to ${asList(asDraft(pushmail).recipients).map(asText).join(', ')}`;
  }
  return typeof run === 'string' ? run : 'Hidden from you';
}

/** A step past either end is a new one. */
function withCell(steps: Grid, step: number, cell: Draft): Grid {
  const cells = steps[step];
  if (cells) {
    return steps.with(step, [...cells, cell]);
  }
  return step < 0 ? [[cell], ...steps] : [...steps, [cell]];
}

interface CellMenuProps {
  onMove: (by: number) => void;
  onEdit?: () => void;
  onRemove: () => void;
}

function CellMenu({ onMove, onEdit, onRemove }: CellMenuProps) {
  return (
    <Menu>
      <Menu.Target>
        <IconButton small icon={Ellipsis} label="Change this cell" />
      </Menu.Target>
      <Menu.Dropdown>
        {onEdit && (
          <Menu.Item leftSection={<PenLine size={15} />} onClick={onEdit}>
            Edit the mail…
          </Menu.Item>
        )}
        <Menu.Item leftSection={<ArrowUp size={15} />} onClick={() => onMove(-1)}>
          A step earlier
        </Menu.Item>
        <Menu.Item leftSection={<ArrowDown size={15} />} onClick={() => onMove(1)}>
          A step later
        </Menu.Item>
        <Menu.Item leftSection={<Trash2 size={15} />} onClick={onRemove}>
          Remove
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

/** A group's steps from top to bottom, each with its cells side by side. */
export function GroupGrid({ steps, onChange, states, template }: Props) {
  const runnable = useRunnable();
  const change = (next: Grid) => onChange?.(next.filter((cells) => cells.length > 0));

  const adder = (step: number) =>
    onChange && (
      <Group gap={8}>
        <RunnablePicker
          key={steps[step]?.length}
          w={232}
          aria-label={`Add to step ${step + 1}`}
          placeholder="Add an import, flow or script"
          paths={[...runnable.values()]
            .filter(({ kind }) => kind !== 'flow_group')
            .map(({ path }) => path)
            .filter((path) => !steps[step]?.some(({ run }) => run === path))}
          value={null}
          onChange={(run) => change(withCell(steps, step, { run }))}
        />
        <Button
          leftSection={<Mail size={14} />}
          onClick={() =>
            editPushmail({
              pushmail: {},
              template,
              onDone: (pushmail) => change(withCell(steps, step, { pushmail })),
            })
          }
        >
          Add a Pushmail
        </Button>
      </Group>
    );

  function menuOf(cells: Draft[], step: number, cell: Draft, index: number) {
    const without = steps.with(step, cells.toSpliced(index, 1));
    const edit = () =>
      editPushmail({
        pushmail: asDraft(cell.pushmail),
        template,
        onDone: (pushmail) => change(steps.with(step, cells.with(index, { pushmail }))),
      });
    return (
      <CellMenu
        onMove={(by) => change(withCell(without, step + by, cell))}
        onEdit={cell.pushmail ? edit : undefined}
        onRemove={() => change(without)}
      />
    );
  }

  const mover = (cells: Draft[], step: number, by: number) => (
    <IconButton
      small
      icon={by < 0 ? ArrowUp : ArrowDown}
      label={by < 0 ? 'Move this step up' : 'Move this step down'}
      disabled={!steps[step + by]}
      onClick={() => change(steps.toSpliced(step, 1).toSpliced(step + by, 0, cells))}
    />
  );

  return (
    <Steps>
      {steps.map((cells, step) => (
        <Step
          key={step}
          title={`Step ${step + 1}`}
          footer={adder(step)}
          actions={
            onChange && (
              <>
                {mover(cells, step, -1)}
                {mover(cells, step, 1)}
              </>
            )
          }
        >
          {cells.map((cell, index) => (
            <CellCard
              key={index}
              item={runnable.get(asText(cell.run)) ?? states?.[step]?.[index]?.item}
              name={nameOf(cell)}
              isMail={'pushmail' in cell}
              state={states?.[step]?.[index]}
              menu={onChange && menuOf(cells, step, cell, index)}
            />
          ))}
        </Step>
      ))}
      {onChange && <Step key={steps.length} title="A new step" footer={adder(steps.length)} />}
    </Steps>
  );
}
