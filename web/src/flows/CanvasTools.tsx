import { Divider } from '@mantine/core';
import { useReactFlow } from '@xyflow/react';
import { Network, Redo2, Scan, Undo2, ZoomIn, ZoomOut } from 'lucide-react';
import { IconButton } from '@/ui/IconButton';
import styles from './Canvas.module.css';
import { arrange } from './layout';
import type { FlowEditor } from './useFlowEditor';
import { fitting } from './useFraming';

export function CanvasTools({ editor }: { editor: FlowEditor }) {
  const { fitView, zoomIn, zoomOut } = useReactFlow();

  function tidy() {
    editor.changeSteps(arrange);
    void fitView(fitting);
  }

  return (
    <div className={styles.tools}>
      {editor.mayEdit && (
        <>
          <IconButton icon={Undo2} label="Undo" disabled={!editor.undo} onClick={editor.undo} />
          <IconButton icon={Redo2} label="Redo" disabled={!editor.redo} onClick={editor.redo} />
          <IconButton icon={Network} label="Arrange the steps" onClick={tidy} />
          <Divider orientation="vertical" m={5} color="var(--line)" />
        </>
      )}
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => void zoomOut()} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => void zoomIn()} />
      <IconButton icon={Scan} label="Show the whole flow" onClick={() => void fitView(fitting)} />
    </div>
  );
}
