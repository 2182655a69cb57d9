import {
  Autocomplete,
  Checkbox,
  type ComboboxItem,
  MultiSelect,
  Select,
  Text,
} from '@mantine/core';
import { useUsualZone } from '@/session/session';
import { labelOf } from '@/ui/format';
import { asList, asText } from '../drafts';
import { meaningOfChoice } from '../meanings';
import type { Field } from '../shapes';
import { type EditorProps, unlessEmpty } from './editor';

const optionsOf = (field: Field) =>
  field.choices.map((value) => ({ value, label: labelOf(value) }));

/** The meaning is no part of the option's name: once chosen, it is the field's description. */
function Explained({ field, option }: { field: Field; option: ComboboxItem }) {
  return (
    <div>
      {option.label}
      <Text c="dimmed" fz={12} lh={1.3} aria-hidden>
        {meaningOfChoice(field, option.value)}
      </Text>
    </div>
  );
}

export function ChoiceEditor({ field, frame, value, onChange, placeholder }: EditorProps) {
  const mayBeUnset = !field.required && field.fallback === undefined;
  const unset = {
    value: '',
    label: placeholder ? `${labelOf(placeholder)} (detected)` : 'Not set',
  };
  const chosen = asText(value ?? field.fallback);
  return (
    <Select
      {...frame}
      description={frame.description && (meaningOfChoice(field, chosen) ?? frame.description)}
      maxDropdownHeight={380}
      renderOption={
        meaningOfChoice(field, field.choices[0] ?? '')
          ? ({ option }) => <Explained field={field} option={option} />
          : undefined
      }
      placeholder={mayBeUnset ? unset.label : 'Choose'}
      data={mayBeUnset && value ? [unset, ...optionsOf(field)] : optionsOf(field)}
      value={chosen || null}
      onChange={(choice) => onChange(unlessEmpty(choice))}
    />
  );
}

export function ChoicesEditor({ field, frame, value, onChange }: EditorProps) {
  return (
    <MultiSelect
      {...frame}
      data={optionsOf(field)}
      value={asList(value).map(asText)}
      onChange={(choices) => onChange(unlessEmpty(choices))}
    />
  );
}

export const zones = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])];

/** The server may know more zones than the browser, so any name can be typed. */
export function ZoneEditor({ frame, value, onChange }: EditorProps) {
  return (
    <Autocomplete
      {...frame}
      placeholder={useUsualZone()}
      data={zones}
      limit={100}
      value={asText(value)}
      onChange={(zone) => onChange(unlessEmpty(zone))}
    />
  );
}

export function BooleanEditor({ field, frame, value, onChange, placeholder, dense }: EditorProps) {
  // An empty box would say "no" where the server decides for itself.
  if (field.fallback === undefined && placeholder === undefined && !field.required) {
    return (
      <Select
        {...frame}
        data={['Automatic', 'Yes', 'No']}
        value={value === undefined ? 'Automatic' : value ? 'Yes' : 'No'}
        onChange={(choice) => onChange(choice === 'Automatic' ? undefined : choice === 'Yes')}
      />
    );
  }
  return (
    <Checkbox
      {...frame}
      mod={{ inline: dense }}
      checked={asText(value ?? placeholder ?? field.fallback) === 'true'}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}
