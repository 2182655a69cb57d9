/** What a group's editor and the record of its run both show. */
import { Group, Text } from '@mantine/core';
import { EyeOff, Mail } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ItemRef, Run } from '@/api/types';
import { ItemLink } from '@/items/ItemLink';
import { RunState } from '@/runs/RunState';
import { statuses } from '@/runs/status';
import { IconTile } from '@/ui/IconTile';
import { Tag } from '@/ui/Tag';
import { TextLink } from '@/ui/TextLink';
import { type CellState, useCellStates } from './cells';
import styles from './Steps.module.css';

const looks = {
  ...statuses,
  UPCOMING: { label: 'To come', tone: 'plain' },
  SKIPPED: { label: 'Skipped', tone: 'plain' },
} as const;

export function Steps({ children }: { children: ReactNode }) {
  return (
    <ol className={styles.steps} aria-label="Steps">
      {children}
    </ol>
  );
}

interface StepProps {
  title: string;
  actions?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

export function Step({ title, actions, footer, children }: StepProps) {
  return (
    <li className={styles.step} aria-label={title}>
      <header>
        <Text fw={600} c="dimmed" fz={12}>
          {title}
        </Text>
        {actions}
      </header>
      {children && <ul className={styles.cells}>{children}</ul>}
      {footer}
    </li>
  );
}

interface CellProps {
  /** Without one, the cell is called `name`. */
  item?: ItemRef | null;
  name: string;
  isMail: boolean;
  state?: CellState;
  menu?: ReactNode;
}

export function CellCard({ item, name, isMail, state, menu }: CellProps) {
  const look = state && looks[state.status];
  const run = state?.run?.status === state?.status ? state?.run : undefined;
  return (
    <li className={styles.cell} data-tone={look?.tone} aria-label={item?.path ?? name}>
      <Group gap={4} wrap="nowrap" justify="space-between" mih={24}>
        {item ? (
          <ItemLink item={item} />
        ) : (
          <Group gap={8} wrap="nowrap" miw={0}>
            <IconTile icon={isMail ? Mail : EyeOff} tone={isMail ? 'warn' : 'plain'} size={20} />
            <Text truncate title={name}>
              {name}
            </Text>
          </Group>
        )}
        {menu}
      </Group>
      {look && (
        <Group gap={8}>
          {run ? <RunState run={run} /> : <Tag tone={look.tone}>{look.label}</Tag>}
          {state.run_id && (
            <Text c="dimmed" fz={12}>
              <TextLink quiet to={`/runs/${state.run_id}`}>
                Run {state.run_id}
              </TextLink>
            </Text>
          )}
        </Group>
      )}
    </li>
  );
}

/** The cells of a group's run. */
export function RunSteps({ run }: { run: Run }) {
  return (
    <Steps>
      {useCellStates(run)?.map((cells, step) => (
        <Step key={step} title={`Step ${step + 1}`}>
          {cells.map((cell, index) => (
            <CellCard
              key={index}
              item={cell.item}
              name={cell.type === 'pushmail' ? 'Pushmail' : 'Hidden or deleted'}
              isMail={cell.type === 'pushmail'}
              state={cell}
            />
          ))}
        </Step>
      ))}
    </Steps>
  );
}
