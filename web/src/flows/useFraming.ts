/** Where a canvas looks: the flow editor's, and the Data map's. */
import { type Node, useReactFlow, useStoreApi } from '@xyflow/react';
import { clamp } from '@mantine/hooks';
import { useLayoutEffect, useRef } from 'react';

const margin = { x: 20, y: 52 };
/** Below this zoom the cards' names cannot be read. */
const legible = 0.75;

/** For showing everything, however small that makes it. */
export const fitting = { maxZoom: 1, padding: { x: `${margin.x}px`, y: `${margin.y}px` } } as const;

type Card = Pick<Node, 'position' | 'width' | 'height'>;

/** Where some cards start and end along an axis. */
function span(cards: Card[], axis: 'x' | 'y') {
  const start = Math.min(...cards.map(({ position }) => position[axis]));
  const end = Math.max(
    ...cards.map((card) => card.position[axis] + ((axis === 'x' ? card.width : card.height) ?? 0)),
  );
  return { start, end, length: end - start };
}

/** Gives a function that shows all the cards if they are legible so, and else those at `focus`. */
export function useFraming() {
  const store = useStoreApi();
  const { setViewport } = useReactFlow();
  return (cards: Card[], focus: Card[] = []) => {
    const box = store.getState().domNode?.getBoundingClientRect();
    if (!box || cards.length === 0) {
      return;
    }
    const room = { x: box.width - 2 * margin.x, y: box.height - 2 * margin.y };
    const zoom = clamp(
      Math.min(room.x / span(cards, 'x').length, room.y / span(cards, 'y').length),
      legible,
      1,
    );

    function shift(axis: 'x' | 'y') {
      const all = span(cards, axis);
      const wanted = focus.length > 0 ? span(focus, axis) : all;
      const seen = room[axis] / zoom;
      const start =
        all.length <= seen
          ? all.start - (seen - all.length) / 2
          : clamp(wanted.start - Math.max(seen - wanted.length, 0) / 2, all.start, all.end - seen);
      return margin[axis] - start * zoom;
    }
    void setViewport({ x: shift('x'), y: shift('y'), zoom });
  };
}

/** Frames the cards once the canvas is ready, and again whenever `scene` changes. */
export function useScene(scene: string, cards: Card[], focus?: Card[]) {
  const frame = useFraming();
  const { viewportInitialized } = useReactFlow();
  const framed = useRef<string>(null);
  useLayoutEffect(() => {
    if (viewportInitialized && framed.current !== scene) {
      framed.current = scene;
      frame(cards, focus);
    }
  });
}
