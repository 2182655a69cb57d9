import { Code } from '@mantine/core';
import type { ReactNode } from 'react';

/** A sentence of the server's, in which backticks mark code. MySQL's `a`.`b` stays as it is. */
export function withCode(text: string): ReactNode {
  return text.split(/(?<=^|[\s(])`([^`\n]+)`(?!\.`)/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <Code key={index} fz="0.92em" px={3} py={0} c="var(--text)">
        {part}
      </Code>
    ),
  );
}
