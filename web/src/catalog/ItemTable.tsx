import { Group, Text } from '@mantine/core';
import { Folder as FolderIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Folder, Item, Kind } from '@/api/types';
import { TriggerTag } from '@/automation/TriggerNotices';
import { ContractTag } from '@/contracts/ContractTag';
import { variantOf } from '@/forms/drafts';
import { type Shape, useShape } from '@/forms/shapes';
import { addressOf, lookOf } from '@/items/kinds';
import { RunState } from '@/runs/RunState';
import { Age } from '@/ui/Age';
import { formatCount } from '@/ui/format';
import { IconTile } from '@/ui/IconTile';
import { type ListColumn, ListTable, useIsWide } from '@/ui/ListTable';
import { Tag } from '@/ui/Tag';
import { TextLink } from '@/ui/TextLink';
import { topName } from './folders';

type Row = Item | Folder;

const isItem = (row: Row): row is Item => 'kind' in row;
const linkOf = (row: Row) => (isItem(row) ? addressOf(row) : `/folders/${row.id}`);
const ofItem = (cell: (item: Item) => ReactNode) => (row: Row) => isItem(row) && cell(row);

function Name({ row }: { row: Row }) {
  const item = isItem(row) ? row : undefined;
  const { icon, tone } = item ? lookOf(item) : ({ icon: FolderIcon, tone: 'plain' } as const);
  return (
    <Group gap={9} wrap="nowrap">
      <IconTile icon={icon} tone={tone} />
      <Text fw={520} truncate>
        <TextLink quiet to={linkOf(row)}>
          {isItem(row) ? row.state.name : row.name}
        </TextLink>
      </Text>
      {item?.state.tag && <Tag tone="accent">{item.state.tag}</Tag>}
      {item?.kind === 'flow' && item.unfinished && <Tag>Unfinished</Tag>}
      <Text c="dimmed" truncate flex={1} visibleFrom="lg" title={item?.description}>
        {item?.description}
      </Text>
    </Group>
  );
}

function typeOf(row: Row, sources: Shape, connections: Shape): string | undefined {
  if (!isItem(row)) {
    return 'Folder';
  }
  if (row.kind === 'datasource') {
    return variantOf(sources, row.source)?.title;
  }
  return row.kind === 'connection' ? variantOf(connections, row)?.title : lookOf(row).title;
}

function Status({ item: { state } }: { item: Item }) {
  if (state.trigger?.status === 'off' || state.trigger?.status === 'held') {
    return <TriggerTag trigger={state.trigger} />;
  }
  if (state.stale && (state.last_run?.status ?? 'SUCCESS') === 'SUCCESS') {
    return <Tag tone="warn">Stale</Tag>;
  }
  return state.last_run && <RunState run={state.last_run} />;
}

interface Props {
  rows: Row[];
  /** The one kind that all rows have, if they do. */
  kind?: Kind;
  inOneFolder?: boolean;
}

export function ItemTable({ rows, kind, inOneFolder }: Props) {
  const sources = useShape('Source');
  const connections = useShape('Connection');
  const isWide = useIsWide();
  const hasData = kind === undefined || kind === 'datasource';
  const columns: (ListColumn<Row> | false)[] = [
    { title: 'Name', cell: (row) => <Name row={row} /> },
    !inOneFolder && {
      title: 'Folder',
      width: isWide ? 150 : 90,
      dim: true,
      cell: ofItem(({ state }) => state.folder || topName),
    },
    (hasData || kind === 'connection') && {
      title: 'Kind',
      width: isWide ? 120 : 96,
      dim: true,
      cell: (row) => typeOf(row, sources, connections),
    },
    hasData && {
      title: 'Rows',
      width: 92,
      right: true,
      cell: ofItem(({ state }) => state.snapshot && formatCount(state.snapshot.rows)),
    },
    hasData && {
      title: 'Contract',
      width: isWide ? 110 : 92,
      cell: ofItem((item) => item.kind === 'datasource' && <ContractTag datasource={item} />),
    },
    kind !== 'connection' &&
      kind !== 'saved_view' && {
        title: 'Last run',
        width: isWide ? 200 : 124,
        cell: ofItem((item) => <Status item={item} />),
      },
    {
      title: 'Updated',
      width: 122,
      dim: true,
      cell: ofItem(({ state }) => <Age of={state.snapshot?.created_at ?? state.updated_at} />),
    },
  ];
  return (
    <ListTable
      fill
      label="Items"
      rows={rows}
      columns={columns.filter((column) => column !== false)}
      rowKey={linkOf}
      linkOf={linkOf}
    />
  );
}
