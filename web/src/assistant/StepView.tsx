import { Button, Text } from '@mantine/core';
import { Check, SquareTerminal, TriangleAlert } from 'lucide-react';
import { Link } from 'react-router-dom';
import { withQuery } from '@/api/client';
import type { ChatStep, Rows } from '@/api/types';
import { CodeEditor } from '@/code/CodeEditor';
import { ExportMenu } from '@/grid/ExportMenu';
import { Grid, gridHeight } from '@/grid/Grid';
import { Warnings } from '@/runs/Warnings';
import { plural } from '@/ui/format';
import { IconTile } from '@/ui/IconTile';
import styles from './Assistant.module.css';

const rowsInSight = 8;

function Sql({ sql }: { sql: string }) {
  return (
    <div className={styles.sql}>
      <CodeEditor
        label="SQL"
        size="expression"
        readOnly
        value={sql}
        vocabulary={{}}
        onChange={() => undefined}
      />
    </div>
  );
}

function QueryCard({ sql, rows }: { sql: string; rows: Rows }) {
  const count = rows.rows.length;
  const height = gridHeight(Math.min(count, rowsInSight + 0.5));
  return (
    <div className={styles.card} role="group" aria-label="Query">
      <div className={styles.cardHead}>
        <IconTile icon={SquareTerminal} tone="violet" size={20} />
        <b>Query</b>
        <Text c="dimmed" flex={1}>
          {rows.truncated && 'the first '}
          {plural(count, 'row')}
        </Text>
        <Button component={Link} to={withQuery('/sql-scripts/new', { sql })}>
          Open in the editor
        </Button>
        <ExportMenu route="/query/export" body={{ sql }} name="query" />
      </div>
      <Sql sql={sql} />
      <Warnings band warnings={rows.warnings} />
      {count > 0 && (
        <div className={styles.rows} style={{ height }}>
          <Grid label="Result" rows={rows} />
        </div>
      )}
    </div>
  );
}

/** One call that the model made. A failed one is folded, as the model usually mends it. */
export function StepView({ step: { title, subject, sql, result, error } }: { step: ChatStep }) {
  if (sql && result) {
    return <QueryCard sql={sql} rows={result as Rows} />;
  }
  if (!error) {
    return (
      <div className={styles.step}>
        <Check size={13} /> {title} <span>{subject}</span>
      </div>
    );
  }
  return (
    <details className={styles.failed}>
      <summary className={styles.step}>
        <TriangleAlert size={13} color="var(--warn)" /> {title} <span>{error}</span>
      </summary>
      <div className={styles.card}>
        {sql && <Sql sql={sql} />}
        <p>{error}</p>
      </div>
    </details>
  );
}
