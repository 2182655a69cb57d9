import { VisuallyHidden } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import type { Key, MouseEvent, ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import styles from './ListTable.module.css';

export interface ListColumn<T> {
  /** Without one, the column holds the row's buttons. */
  title?: string;
  cell: (row: T) => ReactNode;
  width?: number | string;
  right?: boolean;
  dim?: boolean;
}

interface Props<T> {
  label: string;
  rows: T[];
  columns: ListColumn<T>[];
  rowKey: (row: T, index: number) => Key;
  /** Where a click on the row leads. For the keyboard, a cell must hold the same link. */
  linkOf?: (row: T) => string;
  /** Fill the page and scroll, rather than sit in a box. */
  fill?: boolean;
}

/** Whether the window has room for every column. */
export const useIsWide = () =>
  useMediaQuery('(min-width: 1200px)', true, { getInitialValueInEffect: false });

/** A table of things in the catalog. Users' data is shown by the grid. */
export function ListTable<T>({ label, rows, columns, rowKey, linkOf, fill }: Props<T>) {
  const navigate = useNavigate();

  function open(event: MouseEvent, row: T) {
    const target = event.target as Element;
    if (linkOf && event.currentTarget.contains(target) && !target.closest('a, button, input')) {
      navigate(linkOf(row));
    }
  }

  return (
    <div className={fill ? styles.filling : styles.boxed}>
      <table className={styles.table} aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, width, right }, index) => (
              <th key={index} style={{ width }} data-right={right || undefined}>
                {title ?? <VisuallyHidden>Actions</VisuallyHidden>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody data-linked={linkOf ? '' : undefined}>
          {rows.map((row, rowIndex) => (
            <tr key={rowKey(row, rowIndex)} onClick={(event) => open(event, row)}>
              {columns.map(({ title, cell, right, dim }, index) => (
                <td key={index} data-right={right || !title || undefined} data-dim={dim}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
