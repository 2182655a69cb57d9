/** How each kind of step looks. Its title, help and fields come from the server. */
import {
  ArrowDownUp,
  ArrowRightFromLine,
  Blend,
  Box,
  Calculator,
  Columns3,
  CopyMinus,
  Dices,
  Eraser,
  Funnel,
  Layers,
  ListEnd,
  type LucideIcon,
  PaintBucket,
  Regex,
  Replace,
  Rows3,
  Scissors,
  Shapes,
  Sigma,
  Sparkles,
  SquareTerminal,
  SquareX,
  Table2,
  TableProperties,
  TextCursorInput,
} from 'lucide-react';
import type { Draft } from '@/api/types';
import { asDraft, asList, asText, isDraft } from '@/forms/drafts';
import type { Tone } from '@/ui/Tag';

interface Family {
  title: string;
  tone: Tone;
  icons: Record<string, LucideIcon>;
}

/** Takes any step that no other family lists. */
const reshaping: Family = {
  title: 'Combine',
  tone: 'violet',
  icons: {
    join: Blend,
    union: Layers,
    group_by: Sigma,
    pivot: TableProperties,
    unpivot: Rows3,
    sql: SquareTerminal,
  },
};

export const families: Family[] = [
  { title: 'In and out', tone: 'good', icons: { source: Table2, output: ArrowRightFromLine } },
  reshaping,
  {
    title: 'Rows',
    tone: 'warn',
    icons: {
      filter: Funnel,
      sort: ArrowDownUp,
      unique: CopyMinus,
      drop_nulls: Eraser,
      limit: ListEnd,
      sample: Dices,
    },
  },
  {
    title: 'Columns',
    tone: 'accent',
    icons: {
      compute: Calculator,
      select: Columns3,
      drop: SquareX,
      rename: TextCursorInput,
      cast: Shapes,
      fill_null: PaintBucket,
      clean: Sparkles,
      split: Scissors,
      extract: Regex,
      replace: Replace,
    },
  },
];

export const familyOfOp = (op: string) => families.find(({ icons }) => op in icons) ?? reshaping;

export function lookOfOp(op: string) {
  const { tone, icons } = familyOfOp(op);
  return { tone, icon: icons[op] ?? Box };
}

const inputLimits: Record<string, number> = { source: 0, join: 2, union: Infinity, sql: Infinity };

export const mostInputs = (op: string) => inputLimits[op] ?? 1;

function nameIn(element: unknown): string {
  return asText(
    isDraft(element) ? (element.name ?? element.column ?? element.from ?? element.left) : element,
  );
}

/** The gist of a step's settings, for its card. */
export function gistOf(step: Draft): string {
  const to = asDraft(step.to);
  const place = step.datasource ?? step.table ?? to.datasource ?? to.table ?? to.view ?? to.path;
  if (typeof place === 'string') {
    const name = place.slice(place.lastIndexOf('/') + 1);
    return name === step.id ? '' : name;
  }
  const gist =
    step.where ??
    step.column ??
    step.by ??
    step.columns ??
    step.keys ??
    step.rows ??
    step.fraction ??
    to.recipients;
  return asList(gist).map(nameIn).filter(Boolean).join(', ');
}
