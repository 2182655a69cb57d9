import { Button, Text } from '@mantine/core';
import { api } from '@/api/client';
import { useChange } from '@/api/hooks';
import type { ItemRef, Proposal } from '@/api/types';
import { ItemLink } from '@/items/ItemLink';
import { lookOf } from '@/items/kinds';
import { ErrorNotice, Notice } from '@/ui/Notice';
import { Tag } from '@/ui/Tag';
import styles from './Assistant.module.css';
import { amend, type Exchange } from './conversation';

type Proposed = Proposal['items'][number];

const actions = {
  created: <Tag tone="good">New</Tag>,
  updated: <Tag tone="warn">Changed</Tag>,
  unchanged: <Tag>Unchanged</Tag>,
};

const lineElements = { same: 'span', removed: 'del', added: 'ins' } as const;

function ProposedItem({ item, id }: { item: Proposed; id?: number }) {
  return (
    <>
      <div className={styles.cardHead}>
        <ItemLink item={{ ...item, id: id ?? null }} />
        {actions[item.action]}
        <Text c="dimmed" ml="auto" flex="none">
          {[lookOf(item).title, item.bindings].filter(Boolean).join(' · ')}
        </Text>
      </div>
      {item.action !== 'unchanged' && item.lines.length > 0 && (
        <pre className={styles.difference}>
          {item.lines.map(({ change, text }, index) => {
            const Line = lineElements[change];
            return <Line key={index}>{text}</Line>;
          })}
        </pre>
      )}
    </>
  );
}

/** Every line is shown, since the user answers for what is applied. */
export function ProposalCard({ exchange, proposal }: { exchange: Exchange; proposal: Proposal }) {
  const { documents, versions, items, warnings } = proposal;
  const { key, applied } = exchange;
  const apply = useChange(() => api.post<{ items: ItemRef[] }>('/apply', { documents, versions }), {
    inPlace: true,
    onSuccess: (answer) => amend(key, { applied: answer.items }),
  });
  return (
    <div className={styles.card} role="group" aria-label="Proposal">
      {items.map((item) => (
        <ProposedItem
          key={item.path}
          item={item}
          id={applied?.find(({ path }) => path === item.path)?.id}
        />
      ))}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn" band>
          {warning}
        </Notice>
      ))}
      <ErrorNotice band error={apply.error} />
      {applied ? (
        <Notice tone="good" band>
          Applied. Each name above now opens its item.
        </Notice>
      ) : (
        <div className={styles.cardHead}>
          <Text c="dimmed" flex={1}>
            It passed the checks. Nothing changes until you apply it.
          </Text>
          <Button variant="filled" loading={apply.isPending} onClick={() => apply.mutate()}>
            Apply
          </Button>
        </div>
      )}
    </div>
  );
}
