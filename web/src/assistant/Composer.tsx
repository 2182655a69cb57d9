import { ActionIcon, Text, Textarea } from '@mantine/core';
import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import type { Model } from '@/api/types';
import styles from './Assistant.module.css';

interface Props {
  model: Model;
  onAsk: (question: string) => void;
  /** Given while an answer is on its way. */
  onStop?: () => void;
}

export function Composer({ model, onAsk, onStop }: Props) {
  const [text, setText] = useState('');
  const question = text.trim();

  function submit() {
    if (question && !onStop) {
      onAsk(question);
      setText('');
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) {
      event.preventDefault();
      submit();
    }
  }

  return (
    <div className={styles.composer}>
      <div className={styles.box}>
        <Textarea
          aria-label="Question"
          placeholder="Ask a question, or say what to build"
          variant="unstyled"
          autoFocus
          autosize
          maxRows={8}
          flex={1}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <ActionIcon
          aria-label={onStop ? 'Stop' : 'Ask'}
          variant={onStop ? 'default' : 'filled'}
          color="brand"
          size={30}
          disabled={!onStop && !question}
          onClick={onStop ?? submit}
        >
          {onStop ? <Square size={11} fill="currentColor" /> : <ArrowUp size={16} />}
        </ActionIcon>
      </div>
      <Text c="dimmed" fz="xs" ta="center">
        {model.descriptions_only
          ? `Questions, names and descriptions go to ${model.model} at ${model.host}. Rows never do.`
          : `Questions, descriptions and the rows of its queries go to ${model.model} at ${model.host}.`}
      </Text>
    </div>
  );
}
