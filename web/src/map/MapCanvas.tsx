import '@xyflow/react/dist/base.css';

import { Background, Panel, ReactFlow, useReactFlow } from '@xyflow/react';
import { Scan, ZoomIn, ZoomOut } from 'lucide-react';
import { type MouseEvent, useMemo } from 'react';
import type { Lineage } from '@/api/types';
import canvas from '@/flows/Canvas.module.css';
import { fitting, useScene } from '@/flows/useFraming';
import { IconButton } from '@/ui/IconButton';
import { cardTypes } from './Cards';
import styles from './Map.module.css';
import { arrowsOf, type Card, isLit } from './picture';
import type { Pipeline } from './pipeline';

interface Props {
  lineage: Lineage;
  cards: Card[];
  selected: string[];
  pipeline?: Pipeline;
  /** When `key` changes, the folder, or else what is lit, is brought into view. */
  scene: { key: string; folder?: string };
  onSelect: (key?: string) => void;
  onToggle: (folder: string) => void;
}

export function MapCanvas(props: Props) {
  const { lineage, cards, selected, pipeline, scene, onSelect, onToggle } = props;
  const { fitView, zoomIn, zoomOut } = useReactFlow();
  const arrows = useMemo(() => arrowsOf(lineage, cards, pipeline), [lineage, cards, pipeline]);
  const shown = useMemo(
    () =>
      cards.map((card) => ({
        ...card,
        selected: selected.includes(card.id),
        className: pipeline && (isLit(card, pipeline) ? 'lit' : 'dim'),
      })),
    [cards, selected, pipeline],
  );

  const lit = shown.filter(({ type, className }) => type === 'node' && className === 'lit');
  const asked = shown.filter((card) =>
    scene.folder === undefined
      ? card.selected
      : card.type === 'folder' && card.data.folder === scene.folder,
  );
  useScene(scene.key, scene.folder === undefined && lit.length > 0 ? lit : shown, asked);

  function onCardClick({ target }: MouseEvent, card: Card) {
    if (card.type === 'node') {
      onSelect(card.id);
    } else if (target instanceof Element && target.closest('button')) {
      onToggle(card.data.folder);
    } else {
      onSelect();
    }
  }

  return (
    <div className={`${canvas.canvas} ${styles.map}`}>
      <ReactFlow
        aria-label="Data map"
        nodes={shown}
        edges={arrows}
        nodeTypes={cardTypes}
        onNodeClick={onCardClick}
        onPaneClick={() => onSelect()}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        elevateNodesOnSelect={false}
        zoomOnDoubleClick={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        onlyRenderVisibleElements={cards.length > 200}
        minZoom={0.05}
        maxZoom={1.5}

        proOptions={{ hideAttribution: true }}
      >
        <Background gap={16} color="var(--line)" />
        <Panel position="top-left" style={{ margin: 8 }} className={canvas.tools}>
          <IconButton icon={ZoomOut} label="Zoom out" onClick={() => void zoomOut()} />
          <IconButton icon={ZoomIn} label="Zoom in" onClick={() => void zoomIn()} />
          <IconButton
            icon={Scan}
            label="Show the whole map"
            onClick={() => void fitView({ ...fitting, nodes: shown })}
          />
        </Panel>
      </ReactFlow>
    </div>
  );
}
