import '@xyflow/react/dist/base.css';

import {
  Background,
  type EdgeChange,
  type NodeChange,
  type OnConnectEnd,
  Panel,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import { Workflow } from 'lucide-react';
import { type DragEvent, useEffect, useRef, useState } from 'react';
import { Empty } from '@/ui/Empty';
import styles from './Canvas.module.css';
import { CanvasTools } from './CanvasTools';
import { cardsOf, edgesOf } from './cards';
import { link, mayLink } from './graph';
import { cardSize, type Point, rounded } from './layout';
import { draggedOp } from './Palette';
import { type Card, StepCard } from './StepCard';
import type { FlowEditor } from './useFlowEditor';
import { useFraming, useScene } from './useFraming';

const nodeTypes = { step: StepCard };

/** The id of the card or link under the pointer. */
function idUnder(event: Pick<MouseEvent, 'clientX' | 'clientY'>, part: 'node' | 'edge') {
  const element = document.elementFromPoint(event.clientX, event.clientY);
  return element?.closest(`.react-flow__${part}`)?.getAttribute('data-id') ?? undefined;
}

/** Brings a step that was just added into view. */
function useRevealing(cards: Card[]) {
  const { flowToScreenPosition } = useReactFlow();
  const show = useFraming();
  const frame = useRef<HTMLDivElement>(null);
  const count = useRef(cards.length);
  useEffect(() => {
    const added = cards.length > count.current ? cards.at(-1) : undefined;
    count.current = cards.length;
    const box = frame.current?.getBoundingClientRect();
    if (added && box) {
      const { x, y } = added.position;
      const near = flowToScreenPosition({ x: x - 8, y: y - 8 });
      const far = flowToScreenPosition({ x: x + cardSize.width + 8, y: y + cardSize.height + 8 });
      if (near.x < box.left || near.y < box.top || far.x > box.right || far.y > box.bottom) {
        show(cards, [added]);
      }
    }
  });
  return frame;
}

export function Canvas({ editor }: { editor: FlowEditor }) {
  const { steps, mayEdit, changeSteps } = editor;
  const { screenToFlowPosition } = useReactFlow();

  const [dragged, setDragged] = useState(new Map<string, Point>());
  const cards = cardsOf(editor, dragged);
  const frame = useRevealing(cards);
  useScene('opened', cards);
  const edges = edgesOf(editor);

  function onNodesChange(changes: NodeChange[]) {
    const moves = changes.filter((change) => change.type === 'position');
    const places = new Map(
      moves.flatMap(({ id, position }) => (position ? [[id, rounded(position)] as const] : [])),
    );
    if (moves.some((move) => move.dragging)) {
      setDragged(places);
    } else if (places.size > 0) {
      setDragged(new Map());
      changeSteps(
        (all) => all.map((step) => ({ ...step, position: places.get(step.id) ?? step.position })),
        'move',
      );
    }
    for (const { id, selected } of changes.filter((change) => change.type === 'select')) {
      editor.select((ids) => [...ids.filter((other) => other !== id), ...(selected ? [id] : [])]);
    }
  }

  function onEdgesChange(changes: EdgeChange[]) {
    const chosen = changes.find((change) => change.type === 'select' && change.selected);
    editor.selectLink(edges.find(({ id }) => chosen?.type === 'select' && id === chosen.id));
  }

  /** A link may be let go anywhere on a card, not only on its handle. */
  const onConnectEnd: OnConnectEnd = (event, { isValid, fromNode, fromHandle }) => {
    const other = 'clientX' in event ? idUnder(event, 'node') : undefined;
    if (!isValid && fromNode && other !== undefined) {
      const wanted =
        fromHandle?.type === 'source'
          ? { source: fromNode.id, target: other }
          : { source: other, target: fromNode.id };
      if (mayLink(steps, wanted)) {
        changeSteps((all) => link(all, wanted));
      }
    }
  };

  function onDrop(event: DragEvent) {
    const op = event.dataTransfer.getData(draggedOp);
    const card = steps.find((step) => step.id === idUnder(event, 'node') && step.op !== 'output');
    const edge = edges.find(({ id }) => id === idUnder(event, 'edge'));
    const { x, y } = screenToFlowPosition({ x: event.clientX, y: event.clientY });
    const position = rounded({ x: x - cardSize.width / 2, y: y - cardSize.height / 2 });
    if (op) {
      editor.add(
        op,
        card
          ? { inputs: [card.id] }
          : edge
            ? { inputs: [edge.source], readers: [edge.target] }
            : { position },
      );
    }
  }

  return (
    <div ref={frame} className={styles.canvas}>
      <ReactFlow
        aria-label="Canvas"
        nodes={cards}
        edges={edges}
        nodeTypes={nodeTypes}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onConnect={(wanted) => changeSteps((all) => link(all, wanted))}
        onConnectEnd={onConnectEnd}
        isValidConnection={(wanted) => mayLink(steps, wanted)}
        onDragOver={(event) =>
          event.dataTransfer.types.includes(draggedOp) && event.preventDefault()
        }
        onDrop={onDrop}
        nodesDraggable={mayEdit}
        nodesConnectable={mayEdit}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        connectionRadius={28}
        snapToGrid
        snapGrid={[4, 4]}
        minZoom={0.2}
        maxZoom={1.5}
        defaultViewport={{ x: 40, y: 64, zoom: 1 }}

        proOptions={{ hideAttribution: true }}
      >
        <Background gap={16} color="var(--line-strong)" />
        <Panel position="top-left" style={{ margin: 8 }}>
          <CanvasTools editor={editor} />
        </Panel>
      </ReactFlow>
      {steps.length === 0 && (
        <div className={styles.hint}>
          <Empty icon={Workflow} tone="accent" title="Start with a Source">
            Click a step to add it after the selected one, or drag it here.
          </Empty>
        </div>
      )}
    </div>
  );
}
