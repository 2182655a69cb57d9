import { clamp, useElementSize } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useState } from 'react';
import type { Column, Rows } from '@/api/types';
import { formatCount } from '@/ui/format';
import { type Cursor, moveCursor } from './cursor';
import styles from './Grid.module.css';
import { Cell, ColumnHead, ResizeHandle } from './parts';
import { useTallScroll } from './useTallScroll';
import { cellText, familyOf, widthOf } from './values';

const rowHeight = 28;
const plainHeadHeight = 46;

/** The room in which a grid with no summaries shows this many rows. */
export const gridHeight = (rows: number) => plainHeadHeight + rows * rowHeight;

export interface GridProps {
  label: string;
  /** The columns, and the first rows or all of them. */
  rows: Rows;
  /** For a result that is fetched in pages: its length, its rows, and which of them are in view. */
  total?: number;
  rowAt?: (index: number) => unknown[] | undefined;
  onShow?: (first: number, last: number) => void;
  /** A column's name, in place of the plain one. */
  head?: (column: Column) => ReactNode;
  /** What stands under a column's name. */
  summary?: (column: Column) => ReactNode;
  /** The name of a column to scroll to, whenever that changes. */
  reveal?: string;
  /** Newer rows are on their way. */
  stale?: boolean;
}

/** Users' data. Only the cells in view exist, so the result may be of any length and width. */
export function Grid({
  label,
  rows,
  total = rows.rows.length,
  rowAt,
  onShow,
  head,
  summary,
  reveal,
  stale,
}: GridProps) {
  const { columns } = rows;
  const id = useId();
  const { ref, height: viewport, width: viewportWidth } = useElementSize<HTMLDivElement>();
  const headHeight = summary ? 112 : plainHeadHeight;
  const gutter = formatCount(total).length * 7 + 24;
  const { top, elementHeight, scrollTo, onScroll } = useTallScroll(
    ref,
    headHeight + total * rowHeight,
    viewport,
  );
  const [cursor, setCursor] = useState<Cursor>();
  const [resized, setResized] = useState(new Map<string, number>());

  const least = summary ? 156 : 110;
  const widths = useMemo(() => {
    const sample = rows.rows.slice(0, 100);
    return rows.columns.map(
      (column, index) =>
        resized.get(column.name) ??
        widthOf(
          column,
          sample.map((row) => row[index]),
          least,
        ),
    );
  }, [rows, resized, least]);
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => ref.current,
    estimateSize: (index) => widths[index] ?? least,
    paddingStart: gutter,
    scrollPaddingStart: gutter,
    overscan: 2,
  });
  useEffect(() => across.measure(), [across, widths]);

  const revealed = columns.findIndex(({ name }) => name === reveal);
  const isMeasured = viewportWidth > 0;
  useEffect(() => {
    if (revealed >= 0 && isMeasured) {
      across.scrollToIndex(revealed);
    }
  }, [across, revealed, isMeasured]);

  const bodyHeight = Math.max(viewport - headHeight, 0);
  const first = Math.floor(top / rowHeight);
  const last = Math.min(Math.ceil((top + bodyHeight) / rowHeight), total) - 1;
  useEffect(() => onShow?.(first, last), [onShow, first, last]);
  const rowOf = rowAt ?? ((index: number) => rows.rows[index]);

  function onKeyDown(event: KeyboardEvent) {
    const from = cursor ?? { row: first - 1, column: 0 };
    const to = moveCursor(from, event, Math.floor(bodyHeight / rowHeight));
    if (to && event.target === event.currentTarget && total > 0) {
      event.preventDefault();
      const row = clamp(to.row, 0, total - 1);
      const column = clamp(to.column, 0, columns.length - 1);
      setCursor({ row, column });
      scrollTo(clamp(top, (row + 1) * rowHeight - bodyHeight, row * rowHeight));
      across.scrollToIndex(column);
    }
  }

  const shown = across.getVirtualItems();
  const indexes = Array.from({ length: Math.max(last - first + 1, 0) }, (_, at) => first + at);
  const isCursorShown =
    cursor && indexes.includes(cursor.row) && shown.some(({ index }) => index === cursor.column);
  return (
    <div
      ref={ref}
      className={styles.grid}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-busy={stale}
      aria-rowcount={total + 1}
      aria-colcount={columns.length + 1}
      aria-activedescendant={isCursorShown ? id : undefined}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onCopy={(event) => {
        if (cursor && getSelection()?.isCollapsed) {
          event.preventDefault();
          event.clipboardData.setData(
            'text/plain',
            cellText(rowOf(cursor.row)?.[cursor.column] ?? ''),
          );
        }
      }}
    >
      <div style={{ height: elementHeight, width: Math.max(across.getTotalSize(), viewportWidth) }}>
        <div className={styles.window} style={{ height: Math.min(viewport, elementHeight) }}>
          <div role="row" aria-rowindex={1} className={styles.heads} style={{ height: headHeight }}>
            <div
              role="columnheader"
              aria-label="Row"
              className={styles.number}
              style={{ width: gutter }}
            />
            {shown.map(({ index, start, size }) => {
              const column = columns[index];
              return (
                column && (
                  <div
                    key={index}
                    role="columnheader"
                    aria-colindex={index + 2}
                    className={styles.head}
                    style={{ left: start, width: size }}
                  >
                    {head?.(column) ?? <ColumnHead column={column} />}
                    {summary?.(column)}
                    <ResizeHandle
                      onResize={(width) => setResized(new Map(resized).set(column.name, width))}
                    />
                  </div>
                )
              );
            })}
          </div>
          {indexes.map((row) => (
            <div
              key={row}
              role="row"
              aria-rowindex={row + 2}
              className={styles.row}
              style={{ top: headHeight + row * rowHeight - top, height: rowHeight }}
            >
              <div role="rowheader" className={styles.number} style={{ width: gutter }}>
                {formatCount(row + 1)}
              </div>
              {shown.map(({ index, start, size }) => (
                <Cell
                  key={index}
                  cursorId={cursor?.row === row && cursor.column === index ? id : undefined}
                  column={index}
                  value={rowOf(row)?.[index]}
                  isNumber={familyOf(columns[index]?.type ?? '') === 'number'}
                  left={start}
                  width={size}
                  onPoint={() => setCursor({ row, column: index })}
                />
              ))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
