import type { ComponentType } from 'react';
import { labelOf } from '@/ui/format';
import { withCode } from '@/ui/withCode';
import { BooleanEditor, ChoiceEditor, ChoicesEditor, ZoneEditor } from './editors/choices';
import { ColumnEditor, ColumnsEditor, TypeEditor } from './editors/columns';
import type { EditorProps, FieldProps } from './editors/editor';
import { JsonEditor } from './editors/JsonEditor';
import { MapEditor } from './editors/MapEditor';
import { ListEditor, ObjectEditor } from './editors/objects';
import { ReferenceEditor, ReferencesEditor, TargetEditor } from './editors/references';
import { SqlEditor } from './editors/SqlEditor';
import { TableEditor } from './editors/TableEditor';
import { TemplateEditor } from './editors/TemplateEditor';
import { MultilineEditor, SecretEditor, TextEditor, TextsEditor } from './editors/texts';
import { meaningOfEmpty } from './meanings';
import { useFault, useScope } from './scope';
import type { Field } from './shapes';

type Editors = Record<string, ComponentType<EditorProps>>;

/** By a field's `editor`. A field with any other is edited as text. */
const editors: Editors = {
  any: JsonEditor,
  boolean: BooleanEditor,
  choice: ChoiceEditor,
  column: ColumnEditor,
  multiline: MultilineEditor,
  reference: ReferenceEditor,
  secret: SecretEditor,
  sql: SqlEditor,
  table: TableEditor,
  target: TargetEditor,
  template: TemplateEditor,
  type: TypeEditor,
  zone: ZoneEditor,
};

const listEditors: Editors = {
  choice: ChoicesEditor,
  column: ColumnsEditor,
  reference: ReferencesEditor,
};

function editorFor(field: Field): ComponentType<EditorProps> {
  if (field.count === 'map') {
    return MapEditor;
  }
  if (field.count === 'list') {
    return field.shape ? ListEditor : (listEditors[field.editor] ?? TextsEditor);
  }
  return field.shape ? ObjectEditor : (editors[field.editor] ?? TextEditor);
}

export function FieldEditor(props: FieldProps) {
  const { field, place, value, dense } = props;
  const error = useFault(place, value, !field.shape && field.count !== 'map');
  const placeholder = useScope().placeholders?.[place] ?? meaningOfEmpty(field);
  const Editor = editorFor(field);
  return (
    <Editor
      {...props}
      frame={{
        label: props.label ?? labelOf(field.name),
        description: dense || error || !field.help ? undefined : withCode(field.help),
        title: dense ? field.help : undefined,
        error,
      }}
      placeholder={placeholder}
    />
  );
}
