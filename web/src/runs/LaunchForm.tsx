import { Checkbox, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState } from 'react';
import type { Item } from '@/api/types';
import { PathInput } from '@/catalog/PathInput';
import { asDraft, asText, isDraft, withMember } from '@/forms/drafts';
import { DialogForm } from '@/ui/dialogs';
import { type Launch, launchRun } from './useRun';

interface Props {
  item: Item;
  params: unknown;
  /** For a flow with no Output node: ask where its last step goes. */
  publish?: boolean;
  /** Given as `editor` where there is a production engine to choose instead. */
  engine?: Launch['engine'];
  onLaunched: (runId: number) => void;
}

/** The dialog that starts one run with other parameters, or as of another time. */
export function LaunchForm({ item, params: declared, publish, engine, onLaunched }: Props) {
  const [params, setParams] = useState<Record<string, string>>({});
  const [asOf, setAsOf] = useInputState('');
  const [isDry, setDry] = useInputState(false);
  const [isProduction, setProduction] = useInputState(false);
  const [path, setPath] = useState('');
  const submit = () =>
    launchRun(item, {
      params,
      dry_run: isDry,
      as_of: asOf ? new Date(asOf).toISOString() : undefined,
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
      <TextInput
        type="datetime-local"
        label="As of"
        description="Runs as if it were this time on your clock, which decides $today."
        value={asOf}
        onChange={setAsOf}
      />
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
