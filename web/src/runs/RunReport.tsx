import { Group, Paper, Progress, Stack, Text } from '@mantine/core';
import type { Run } from '@/api/types';
import { RunSteps } from '@/automation/StepParts';
import { ContractResults } from '@/contracts/ContractResults';
import { DifferenceReport } from '@/datasources/DifferenceReport';
import { Pause } from '@/scripts/Pause';
import { RunLog } from '@/scripts/RunLog';
import { Facts } from '@/ui/Facts';
import { labelOf, plural } from '@/ui/format';
import { Notice } from '@/ui/Notice';
import { Tag, type Tone } from '@/ui/Tag';
import { TextLink } from '@/ui/TextLink';
import { deliveryFacts } from './delivery';
import { isActive, progressOf } from './status';
import { Warnings } from './Warnings';

type Output = Run['outputs'][number];

const tones: Partial<Record<Output['status'], Tone>> = {
  written: 'good',
  dry_run: 'accent',
  failed: 'bad',
  unknown: 'warn',
  superseded: 'warn',
};

/** What an output's status leaves unsaid. */
function remarkOn({ status, type }: Output): string | false {
  if (status === 'skipped') {
    return 'It has no rows, and its step says to skip it then.';
  }
  return (
    status === 'dry_run' &&
    type === 'table' &&
    'A dry run does not connect, so the table’s columns and its condition are not checked.'
  );
}

function OutputReport({ output }: { output: Output }) {
  const { target, datasource_id, status, rows, contract, difference } = output;
  const remark = remarkOn(output);
  const facts = Object.entries(deliveryFacts(output)).filter(([, fact]) => fact !== target);
  return (
    <Paper component="li" bd="1px solid var(--line)" radius={8} p={12}>
      <Stack gap={12}>
        <Group gap={10} wrap="nowrap">
          <Tag tone={tones[status]}>
            {status === 'written' && output.type === 'email' ? 'Sent' : labelOf(status)}
          </Tag>
          <Text fw={520} truncate>
            {datasource_id ? (
              <TextLink to={`/datasources/${datasource_id}`}>{target}</TextLink>
            ) : (
              target
            )}
          </Text>
          <Text c="dimmed" flex={1}>
            {labelOf(output.type)}
          </Text>
          {rows != null && <Text>{plural(rows, 'row')}</Text>}
        </Group>
        {remark && <Text c="dimmed">{remark}</Text>}
        <Facts facts={Object.fromEntries(facts)} />
        {contract && <ContractResults report={contract} brief />}
        {difference && <DifferenceReport difference={difference} />}
      </Stack>
    </Paper>
  );
}

/** What a run is doing or did: its progress, failure and warnings, and each output's result. */
export function RunReport({ run }: { run: Run }) {
  const percent = run.progress?.percent;
  const refusal = run.failure?.contract;
  return (
    <Stack gap={12}>
      {run.resume_at && <Pause run={run} until={run.resume_at} />}
      {isActive(run) && !run.resume_at && (
        <Stack gap={6}>
          <Text role="status">{progressOf(run)}</Text>
          <Progress
            aria-label="Progress"
            size={5}
            value={percent ?? 100}
            animated={percent == null}
          />
        </Stack>
      )}
      {run.error && (
        <Notice tone={run.status === 'CANCELLED' ? 'accent' : 'bad'}>{run.error}</Notice>
      )}
      {run.item.kind === 'script' && <RunLog key={run.id} run={run} />}
      {refusal && <ContractResults report={refusal} brief />}
      <Warnings warnings={run.warnings} />
      {run.steps && <RunSteps run={run} />}
      {run.outputs.length > 0 && (
        <Stack component="ul" aria-label="Outputs" gap={8} m={0} p={0}>
          {run.outputs.map((output, index) => (
            <OutputReport key={index} output={output} />
          ))}
        </Stack>
      )}
    </Stack>
  );
}
