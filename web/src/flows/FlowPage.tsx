import { ReactFlowProvider } from '@xyflow/react';
import { useState } from 'react';
import type { Flow } from '@/api/types';
import { ItemPage } from '@/items/ItemPage';
import { SaveButton } from '@/items/SaveButton';
import { useItem } from '@/items/useItem';
import { RunButton } from '@/runs/RunButton';
import { RunPanel } from '@/runs/RunPanel';
import { Loaded } from '@/ui/Loaded';
import { ErrorNotice } from '@/ui/Notice';
import { Across, SidePanel } from '@/ui/Page';
import { Split } from '@/ui/Split';
import { Tag } from '@/ui/Tag';
import { Canvas } from './Canvas';
import { FlowForm } from './FlowForm';
import { Palette } from './Palette';
import { StepForm } from './StepForm';
import { StepResults } from './StepResults';
import { useFlowEditor } from './useFlowEditor';
import { useShortcuts } from './useShortcuts';

function FlowEditing({ flow }: { flow: Flow }) {
  const editor = useFlowEditor(flow);
  useShortcuts(editor);
  const step = editor.selected.length === 1 ? editor.selected[0] : undefined;
  // A run takes the place of the rows until another step is selected.
  const [run, setRun] = useState<{ id: number; beside?: string }>();
  if (run && step && step.id !== run.beside) {
    setRun(undefined);
  }
  const showRun = (id: number) => setRun({ id, beside: step?.id });

  return (
    <ItemPage
      item={flow}
      tags={editor.isUnfinished && <Tag>Unfinished</Tag>}
      actions={
        <>
          <SaveButton editor={editor} quiet />
          {editor.steps.length > 0 && (
            <RunButton
              item={flow}
              verb="Run"
              editor={editor}
              publish={!editor.steps.some(({ op }) => op === 'output')}
              onLaunched={showRun}
            />
          )}
        </>
      }
    >
      <ErrorNotice band error={editor.fault ?? editor.check.error} />
      <Across>
        <Split
          name="flow"
          initial={52}
          above={
            <Across>
              {editor.mayEdit && <Palette editor={editor} />}
              <ReactFlowProvider>
                <Canvas editor={editor} />
              </ReactFlowProvider>
            </Across>
          }
          below={
            run ? (
              <RunPanel id={run.id} onClose={() => setRun(undefined)} />
            ) : (
              <StepResults editor={editor} step={step} />
            )
          }
        />
        <SidePanel key={step?.id} label="Settings">
          {step ? (
            <StepForm editor={editor} step={step} onLaunched={showRun} />
          ) : (
            <FlowForm editor={editor} />
          )}
        </SidePanel>
      </Across>
    </ItemPage>
  );
}

export default function FlowPage() {
  return (
    <Loaded query={useItem('flow').query}>
      {(flow) => <FlowEditing key={flow.id} flow={flow} />}
    </Loaded>
  );
}
