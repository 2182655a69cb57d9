import { Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useComputed } from '@/api/hooks';
import { asText } from '../drafts';
import { useScope } from '../scope';
import type { EditorProps } from './editor';
import { PlaceholderMenu } from './PlaceholderMenu';
import { MultilineEditor, TextEditor } from './texts';

/** Text with placeholders, and under it what a run that started now would make of them. */
export function TemplateEditor(props: EditorProps) {
  const { template: scope = { zone: props.siblings.zone }, readOnly } = useScope();
  const context = { ...scope, use: scope.flow === undefined ? 'source' : 'output' };
  const text = asText(props.value);
  const [template] = useDebouncedValue(text, 250);
  const resolved = useComputed<{ text: string }>(
    '/placeholders/resolve',
    /[{}]/.test(template) ? { ...context, template } : null,
  );
  const description = resolved.data ? (
    <>
      Today:{' '}
      <Text
        span
        inherit
        c="var(--text)"
        ff="monospace"
        role="status"
        style={{ overflowWrap: 'anywhere' }}
      >
        {resolved.data.text}
      </Text>
    </>
  ) : (
    props.frame.description
  );
  const Editor = props.field.multiline ? MultilineEditor : TextEditor;
  return (
    <Editor
      {...props}
      frame={{
        ...props.frame,
        description,
        error: resolved.error?.detail ?? props.frame.error,
        rightSection: !readOnly && (
          <PlaceholderMenu context={context} onPick={(picked) => props.onChange(text + picked)} />
        ),
      }}
    />
  );
}
