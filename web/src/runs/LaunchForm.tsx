import { Checkbox, Group, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState } from 'react';
import type { Item } from '@/api/types';
import { PathInput } from '@/catalog/PathInput';
import { asDraft, asText, isDraft, withMember } from '@/forms/drafts';
import { useUsualZone } from '@/session/session';
import { DialogForm } from '@/ui/dialogs';
import { InputsNotice } from './InputsNotice';
import { type Launch, launchRun } from './useRun';

interface Props {
  item: Item;
  params?: unknown;
  /** For a flow with no Output node: ask where its last step goes. */
  publish?: boolean;
  /** Given as `editor` where there is a production engine to choose instead. */
  engine?: Launch['engine'];
  /** Start with Dry run ticked. */
  dry?: boolean;
  onLaunched: (runId: number) => void;
}

/** The dialog that starts one run with other parameters, or as of another time. */
export function LaunchForm({ item, params: declared, publish, engine, dry, onLaunched }: Props) {
  const [params, setParams] = useState<Record<string, string>>({});
  const [day, setDay] = useInputState('');
  // Noon is the same day in nearly every zone that a group's cells may have.
  const [time, setTime] = useInputState('12:00');
  const usualZone = useUsualZone();
  const zone = asText(asDraft(item.kind === 'datasource' ? item.source : item).zone) || usualZone;
  const [isDry, setDry] = useInputState(dry ?? false);
  const [isProduction, setProduction] = useInputState(false);
  const [path, setPath] = useState('');
  const submit = () =>
    launchRun(item, {
      params,
      dry_run: isDry,
      as_of: day ? `${day}T${time}` : undefined,
      engine: isProduction ? undefined : engine,
      publish_as: path || undefined,
    });
  return (
    <DialogForm verb="Run" disabled={publish && !path} submit={submit} onDone={onLaunched}>
      {publish && (
        <PathInput
          label="New datasource"
          folder={item.state.folder}
          value={path}
          onChange={setPath}
          autoFocus
        />
      )}
      {Object.entries(asDraft(declared)).map(([name, param]) => (
        <TextInput
          key={name}
          label={`$${name}`}
          description={isDraft(param) && asText(param.description)}
          placeholder={asText(isDraft(param) ? param.default : param)}
          value={params[name] ?? ''}
          onChange={({ target }) => setParams(withMember(params, name, target.value || undefined))}
        />
      ))}
      <Group grow gap={12} align="flex-start">
        <TextInput
          type="date"
          label="As of"
          description="The day that $today and placeholders stand for. By default, now."
          value={day}
          onChange={setDay}
        />
        <TextInput
          type="time"
          label="At"
          description={`In ${zone}.`}
          required
          withAsterisk={false}
          disabled={!day}
          value={time}
          onChange={setTime}
        />
      </Group>
      {day && <InputsNotice item={item} />}
      <Checkbox
        label="Dry run"
        description="Computes and checks everything, and writes nothing."
        checked={isDry}
        onChange={setDry}
      />
      {engine && (
        <Checkbox
          label="Use the production engine"
          checked={isProduction}
          onChange={setProduction}
        />
      )}
    </DialogForm>
  );
}
