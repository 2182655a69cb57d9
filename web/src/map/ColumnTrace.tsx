import { Select, Stack, Text, Title } from '@mantine/core';
import { useState } from 'react';
import { withQuery } from '@/api/client';
import { useComputedGet, useGet } from '@/api/hooks';
import type { ColumnLineage, Datasource } from '@/api/types';
import { Loaded } from '@/ui/Loaded';
import { Notice } from '@/ui/Notice';
import { pathOf } from './looks';

type End = ColumnLineage['columns'][number];

interface Line {
  end: End;
  via: string | null;
  depth: number;
}

/** The columns that are reached from those asked about, each once, as the lines of a tree. */
function linesOf({ columns, ways }: ColumnLineage, near: 'from' | 'to', far: 'from' | 'to') {
  const spell = ({ node, column }: End) => `${node}\n${column}`;
  const seen = new Set(columns.map(spell));
  const branches = (end: End, depth: number): Line[] =>
    ways
      .filter((way) => spell(way[near]) === spell(end))
      .flatMap((way) => {
        const isNew = !seen.has(spell(way[far]));
        seen.add(spell(way[far]));
        const line = { end: way[far], via: way.via, depth };
        return [line, ...(isNew ? branches(way[far], depth + 1) : [])];
      });
  return columns.flatMap((column) => branches(column, 0));
}

function Ways({ trace }: { trace: ColumnLineage }) {
  const names = new Map(trace.nodes.map((node) => [node.key, pathOf(node)]));
  const trees = {
    'Comes from': linesOf(trace, 'to', 'from'),
    'Goes to': linesOf(trace, 'from', 'to'),
  };
  return (
    <>
      {Object.entries(trees).map(([title, lines]) => (
        <Stack key={title} component="section" aria-label={title} gap={6}>
          <Title order={3}>{title}</Title>
          {lines.length === 0 && <Text c="dimmed">No other column</Text>}
          {lines.map(({ end, via, depth }, index) => (
            <div key={index} style={{ paddingLeft: 12 * depth, overflowWrap: 'anywhere' }}>
              <Text fw={520}>{end.column}</Text>
              <Text c="dimmed" fz={12}>
                {names.get(end.node)}
                {via && `, by ${names.get(via)}`}
              </Text>
            </div>
          ))}
        </Stack>
      ))}
      {trace.untraced.length > 0 && (
        <Notice tone="accent">
          Columns cannot be followed through{' '}
          {trace.untraced.map((key) => names.get(key)).join(', ')}.
        </Notice>
      )}
    </>
  );
}

/** Follows one of a datasource's columns up and down its pipeline. */
export function ColumnTrace({ id }: { id: number }) {
  const columns = useGet<Datasource>(`/datasources/${id}`).data?.state.snapshot?.columns;
  const [column, setColumn] = useState<string | null>(null);
  const route = withQuery('/lineage/columns', { item: id, column });
  const trace = useComputedGet<ColumnLineage>(column === null ? null : route);
  return (
    columns && (
      <>
        <Select
          label="Follow a column"
          searchable
          data={columns.map(({ name }) => name)}
          value={column}
          onChange={setColumn}
        />
        {column !== null && <Loaded query={trace}>{(answer) => <Ways trace={answer} />}</Loaded>}
      </>
    )
  );
}
