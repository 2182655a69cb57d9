import { Group, MultiSelect, Select } from '@mantine/core';
import { useState } from 'react';
import { withQuery } from '@/api/client';
import { useComputedGet } from '@/api/hooks';
import type { Difference, Snapshot } from '@/api/types';
import { pickerOf } from '@/forms/editors/columns';
import { Loaded } from '@/ui/Loaded';
import { Section } from '@/ui/Page';
import { DifferenceReport } from './DifferenceReport';

/** `snapshots` are two or more, the newest first. */
export function Comparison({ route, snapshots }: { route: string; snapshots: Snapshot[] }) {
  const [from, setFrom] = useState<string | null>(String(snapshots[1]?.id));
  const [to, setTo] = useState<string | null>(String(snapshots[0]?.id));
  const [keys, setKeys] = useState<string[]>([]);
  const address = withQuery(`${route}/diff`, { from, to, keys: keys.join(',') || null });
  const difference = useComputedGet<Difference>(address);
  const data = snapshots.map(({ id }) => ({ value: String(id), label: `Snapshot ${id}` }));
  return (
    <Section
      title="Compare"
      help="With key columns, a row that is in both but differs shows as changed."
    >
      <Group gap={8} align="flex-start" mb={6}>
        <Select label="From" w={150} data={data} value={from} onChange={setFrom} />
        <Select label="To" w={150} data={data} value={to} onChange={setTo} />
        <MultiSelect
          label="Key columns"
          flex={1}
          {...pickerOf(snapshots[0]?.columns ?? [], keys)}
          value={keys}
          onChange={setKeys}
        />
      </Group>
      <Loaded query={difference}>{(found) => <DifferenceReport difference={found} />}</Loaded>
    </Section>
  );
}
