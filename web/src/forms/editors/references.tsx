import { Input, MultiSelect, Select } from '@mantine/core';
import { withQuery } from '@/api/client';
import { useGet } from '@/api/hooks';
import type { Item, List } from '@/api/types';
import { PathInput } from '@/catalog/PathInput';
import { can } from '@/items/rights';
import { asList, asText } from '../drafts';
import { useScope } from '../scope';
import type { Field } from '../shapes';
import { type EditorProps, unlessEmpty } from './editor';

/** A picker of the items that a field may refer to. One that the user may not see comes as an id. */
function usePicker(field: Field, chosen: unknown[]) {
  const { data } = useGet<List<Item>>(withQuery('/items', { kind: field.kind }));
  const labels = new Map(
    chosen.map((one) => [asText(one), typeof one === 'number' ? 'Hidden from you' : asText(one)]),
  );
  for (const item of data?.items ?? []) {
    if (
      item.kind !== 'connection' ||
      (can(item.state, 'connect') && (field.types?.includes(item.type) ?? true))
    ) {
      labels.set(item.path, item.path);
    }
  }
  const noun = field.kind?.replace('_', ' ') ?? 'item';
  const lack =
    labels.size > 0
      ? `No such ${noun} that you may use`
      : `No ${noun} that you may use fits here. Make one with New, in a folder.`;
  return {
    searchable: true,
    selectFirstOptionOnChange: true,
    limit: 200,
    placeholder: chosen.length === 0 ? `Choose a ${noun}` : undefined,
    nothingFoundMessage: data ? lack : 'Loading…',
    data: [...labels]
      .map(([value, label]) => ({ value, label }))
      .sort((a, b) => a.label.localeCompare(b.label)),
  };
}

export function ReferenceEditor({ field, frame, value, onChange, placeholder }: EditorProps) {
  return (
    <Select
      {...frame}
      {...usePicker(field, asList(value))}
      {...(placeholder && { placeholder })}
      clearable={!field.required}
      value={asText(value) || null}
      onChange={(path) => onChange(unlessEmpty(path))}
    />
  );
}

export function ReferencesEditor({ field, frame, value, onChange }: EditorProps) {
  const chosen = asList(value);
  const referenceOf = (text: string) => chosen.find((one) => asText(one) === text) ?? text;
  return (
    <MultiSelect
      {...frame}
      {...usePicker(field, chosen)}
      value={chosen.map(asText)}
      onChange={(texts) => onChange(unlessEmpty(texts.map(referenceOf)))}
    />
  );
}

/** A datasource to write, which need not exist yet. */
export function TargetEditor({ frame, value, onChange }: EditorProps) {
  const { folder } = useScope();
  const { label, ...around } = frame;
  return (
    <Input.Wrapper {...around}>
      <PathInput
        label={label}
        folder={folder}
        value={typeof value === 'string' ? value : ''}
        onChange={(path) => onChange(unlessEmpty(path))}
      />
    </Input.Wrapper>
  );
}
