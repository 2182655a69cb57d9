import { Button, Group, Paper, Select, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState } from 'react';
import { api, withQuery } from '@/api/client';
import { useChange, useGet } from '@/api/hooks';
import type { CronPreview, Draft, Item } from '@/api/types';
import { asDraft, asText, withMember } from '@/forms/drafts';
import { zones } from '@/forms/editors/choices';
import { Fields } from '@/forms/Fields';
import { Form } from '@/forms/Form';
import { useShape } from '@/forms/shapes';
import { addressOf } from '@/items/kinds';
import { can } from '@/items/rights';
import { InputsNotice } from '@/runs/InputsNotice';
import { useUsualZone } from '@/session/session';
import { Age } from '@/ui/Age';
import { closeDialog, DialogForm } from '@/ui/dialogs';
import { Facts } from '@/ui/Facts';
import { Notice } from '@/ui/Notice';

const presets = [
  { value: '*/15 * * * *', label: 'Every 15 minutes' },
  { value: '0 * * * *', label: 'Every hour' },
  { value: '0 6 * * *', label: 'Every day at 06:00' },
  { value: '0 6 * * mon-fri', label: 'Weekdays at 06:00' },
  { value: '0 6 * * mon', label: 'Mondays at 06:00' },
  { value: '0 6 1 * *', label: 'The first of the month at 06:00' },
];

/** The browser may know fewer zones than the server, and then shows the instant in UTC. */
function spellFiring(instant: string, zone: string): string {
  const style = { dateStyle: 'full', timeStyle: 'short' } as const;
  try {
    return new Date(instant).toLocaleString(undefined, { ...style, timeZone: zone });
  } catch {
    return instant;
  }
}

function Firings({ cron, zone }: { cron: string; zone?: string }) {
  const [route] = useDebouncedValue(withQuery('/cron', { cron, zone }), 250);
  const { data, error } = useGet<CronPreview>(cron.trim() ? route : null, { keepPrevious: true });
  if (error) {
    return <Notice tone="warn">{error.detail}</Notice>;
  }
  return (
    <Paper bg="var(--sunken)" radius={8} p={12} mih={140} role="status">
      <Text fw={600}>{data && `${data.description} (${data.zone})`}</Text>
      <Stack component="ol" aria-label="Next firings" gap={0} m={0} mt={4} p={0}>
        {data?.next.map((instant) => (
          <Text key={instant} component="li" c="dimmed" display="block">
            {spellFiring(instant, data.zone)}
          </Text>
        ))}
      </Stack>
    </Paper>
  );
}

/** The dialog that sets an item's schedule. It takes RUN, so it is saved apart from the item. */
export function ScheduleForm({ item }: { item: Item }) {
  const shape = useShape('Schedule');
  const { trigger } = item.state;
  const usualZone = useUsualZone();
  const [schedule, setSchedule] = useState<Draft>({
    cron: '0 6 * * *',
    ...asDraft(asDraft(item).schedule),
  });
  const set = (name: string, value: unknown) => setSchedule(withMember(schedule, name, value));
  const store = (value: Draft | null) => api.patch(addressOf(item), { schedule: value });
  const remove = useChange(() => store(null), { onSuccess: closeDialog });
  const cron = asText(schedule.cron);
  const zone = asText(schedule.zone) || undefined;
  const mayRun = can(item.state, 'run');
  const hasParams = 'params' in item || item.kind === 'flow_group';
  return (
    <DialogForm verb="Save" disabled={!mayRun || !cron.trim()} submit={() => store(schedule)}>
      <Form readOnly={!mayRun}>
        <Group grow gap={12}>
          <Select
            label="When"
            placeholder="As the expression says"
            data={presets}
            value={presets.find(({ value }) => value === cron)?.value ?? null}
            onChange={(preset) => preset && set('cron', preset)}
          />
          <Select
            label="Time zone"
            searchable
            clearable
            clearButtonProps={{ 'aria-label': 'Use the installation’s zone' }}
            placeholder={usualZone}
            data={[...new Set([zone ?? 'UTC', ...zones])]}
            limit={100}
            value={zone ?? null}
            onChange={(chosen) => set('zone', chosen ?? undefined)}
          />
        </Group>
        <TextInput
          label="Cron expression"
          description="Minute, hour, day of the month, month and weekday."
          autoComplete="off"
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          value={cron}
          onChange={({ target }) => set('cron', target.value)}
        />
        <Firings cron={cron} zone={zone} />
        <Fields
          shape={shape}
          only={['notify', 'paused', ...(hasParams ? ['params'] : [])]}
          value={schedule}
          onChange={(next) => setSchedule(withMember(next, 'paused', next.paused || undefined))}
        />
      </Form>
      <InputsNotice item={item} />
      <Facts
        facts={{
          'Runs as': trigger?.owner,
          'Last slot': trigger?.last_slot && <Age of={trigger.last_slot} />,
          Skipped: trigger?.last_skipped && (
            <>
              <Age of={trigger.last_skipped} />, since it was still running
            </>
          ),
        }}
      />
      {mayRun && (
        <Group justify="space-between">
          <Text c="dimmed">Once you save it, it runs with your rights.</Text>
          {trigger && (
            <Button size="compact-sm" loading={remove.isPending} onClick={() => remove.mutate()}>
              Remove the schedule
            </Button>
          )}
        </Group>
      )}
    </DialogForm>
  );
}
