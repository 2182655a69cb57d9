import { Select } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useComputed } from '@/api/hooks';
import type { CompiledFlow } from '@/api/types';
import { CodeEditor } from '@/code/CodeEditor';
import { asText } from '@/forms/drafts';
import { ResultBar } from '@/grid/ResultBar';
import { Loaded } from '@/ui/Loaded';
import { type Step, upstream } from './graph';
import type { FlowEditor } from './useFlowEditor';

/** No connection's path is this, since each is in a folder. */
const duckdb = 'DuckDB';

interface Props {
  editor: FlowEditor;
  step?: Step;
  /** What goes at the end of its bar. */
  children: ReactNode;
}

/** What an engine is given for the selected step, or else for each output. */
export function FlowSql({ editor, step, children }: Props) {
  const { draft, check } = editor;
  const own = [draft.production_engine, draft.engine].map(asText).filter(Boolean);
  const engines = [...new Set([...own, duckdb])];
  const [chosen, choose] = useState<string | null>(null);
  const engine = engines.find((each) => each === chosen) ?? engines[0];
  const plan = check.data?.plan;
  const nodes = plan && step ? upstream(plan.nodes, step.id) : plan?.nodes;
  const compiled = useComputed<CompiledFlow>(
    '/flows/compile',
    nodes?.length
      ? { ...plan, nodes, node: step?.id, engine: engine === duckdb ? undefined : engine }
      : null,
  );
  return (
    <>
      <ResultBar title={step ? `SQL of ${step.id}` : 'SQL of the flow'} busy={compiled.isFetching}>
        {engines.length > 1 && (
          <Select
            aria-label="SQL for"
            size="xs"
            data={engines}
            value={engine}
            onChange={choose}
            allowDeselect={false}
          />
        )}
        {children}
      </ResultBar>
      {nodes?.length ? (
        <Loaded query={compiled}>
          {({ statements }) => (
            <CodeEditor
              label="The flow's SQL"
              size="page"
              readOnly
              value={statements.map(({ node, sql }) => `-- ${node}\n${sql};`).join('\n\n')}
              onChange={() => undefined}
              vocabulary={{}}
            />
          )}
        </Loaded>
      ) : null}
    </>
  );
}
