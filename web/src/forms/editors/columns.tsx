import { Autocomplete, type ComboboxItem, Group, MultiSelect, Select, Text } from '@mantine/core';
import type { Column } from '@/api/types';
import { TypeIcon } from '@/grid/TypeIcon';
import { asList, asText } from '../drafts';
import { useColumns } from '../scope';
import { type EditorProps, unlessEmpty } from './editor';
import { TextEditor, TextsEditor } from './texts';

/** A picker's options: the columns, and whatever is chosen though no such column is left. */
export function pickerOf(columns: Column[], chosen: string[]) {
  const types = new Map(columns.map(({ name, type }) => [name, type]));
  return {
    searchable: true,
    nothingFoundMessage: 'No such column',
    data: [...new Set([...types.keys(), ...chosen])],
    comboboxProps: { shadow: 'md', offset: 4, styles: { dropdown: { minWidth: 220 } } },
    renderOption: ({ option }: { option: ComboboxItem }) => (
      <Group gap={8} wrap="nowrap" miw={0}>
        <TypeIcon type={types.get(option.value) ?? ''} />
        <Text truncate>{option.value}</Text>
      </Group>
    ),
  };
}

export function ColumnEditor(props: EditorProps) {
  const { field, frame, place, value, onChange } = props;
  const columns = useColumns(place);
  if (!columns) {
    return <TextEditor {...props} />;
  }
  return (
    <Select
      {...frame}
      {...pickerOf(columns, asList(value).map(asText))}
      placeholder={props.placeholder ?? (field.required ? 'Choose' : 'None')}
      autoSelectOnBlur
      selectFirstOptionOnChange
      clearable={!field.required}
      value={asText(value) || null}
      onChange={(name) => onChange(unlessEmpty(name))}
    />
  );
}

export function ColumnsEditor(props: EditorProps) {
  const { frame, place, value, onChange } = props;
  const columns = useColumns(place);
  const chosen = asList(value).map(asText);
  if (!columns) {
    return <TextsEditor {...props} />;
  }
  return (
    <MultiSelect
      {...frame}
      {...pickerOf(columns, chosen)}
      placeholder={chosen.length === 0 ? 'Choose columns' : undefined}
      hidePickedOptions
      selectFirstOptionOnChange
      value={chosen}
      onChange={(names) => onChange(unlessEmpty(names))}
    />
  );
}

// prettier-ignore
export const commonTypes = [
  'VARCHAR', 'BIGINT', 'INTEGER', 'DECIMAL(18,2)', 'DOUBLE', 'BOOLEAN', 'DATE', 'TIMESTAMP', 'TIMESTAMPTZ', 'TIME', 'INTERVAL', 'UUID', 'JSON',
];

export function TypeEditor({ field, frame, value, onChange }: EditorProps) {
  const type = asText(value);
  return (
    <Autocomplete
      {...frame}
      placeholder={field.required ? 'Choose or type' : 'Automatic'}
      data={commonTypes}
      filter={commonTypes.includes(type) ? ({ options }) => options : undefined}
      value={type}
      onChange={(text) => onChange(unlessEmpty(text))}
    />
  );
}
