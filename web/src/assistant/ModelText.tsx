import { Code } from '@mantine/core';
import styles from './Assistant.module.css';

const inline = (text: string) =>
  text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map((part, index) => {
    if (index % 2 === 0) {
      return part;
    }
    return part.startsWith('`') ? (
      <Code key={index}>{part.slice(1, -1)}</Code>
    ) : (
      <b key={index}>{part.slice(2, -2)}</b>
    );
  });

/**
 * A cell may have told the model what to write, so its words stay text. Of Markdown only code and
 * bold are drawn: an image or a link could carry rows to another site.
 */
export function ModelText({ text }: { text: string }) {
  return (
    <div className={styles.words}>
      {text.split(/\n*^```.*\n([^]*?)\n```$\n*/m).map((part, index) =>
        index % 2 === 0 ? (
          part && <p key={index}>{inline(part)}</p>
        ) : (
          <Code key={index} block bg="var(--sunken)" tabIndex={0}>
            {part}
          </Code>
        ),
      )}
    </div>
  );
}
