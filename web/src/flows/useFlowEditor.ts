import { useEffect, useState } from 'react';
import { forgetComputed } from '@/api/cache';
import type { Draft, Flow } from '@/api/types';
import { blankOf } from '@/forms/drafts';
import { useShape } from '@/forms/shapes';
import { useItemEditor } from '@/items/useItemEditor';
import {
  addStep,
  copiesOf,
  findStep,
  idsOf,
  type Link,
  type Placing,
  readFlow,
  removeSteps,
  type Step,
  unlink,
} from './graph';
import { checkFlow, planOf, useFlowCheck } from './useFlowCheck';

/** What a new step starts with, beyond what its table requires. */
const starts: Record<string, Draft> = {
  join: { keys: [{}] },
  group_by: { aggregations: [{ func: 'sum' }] },
};

/** The state that the canvas, the form and the preview share. */
export function useFlowEditor(flow: Flow) {
  const shape = useShape('FlowNode');
  const editor = useItemEditor(flow, readFlow, async (draft) => {
    const { errors } = await checkFlow(planOf(flow.path, draft));
    return { unfinished: errors.length > 0 || null };
  });
  const steps = editor.draft.nodes;
  const check = useFlowCheck(planOf(flow.path, editor.draft));
  // A flow's mistake may have been in an input, which has changed since. A save takes the mark off.
  const isMended = Boolean(flow.unfinished) && check.data?.errors.length === 0;
  // The inputs may have other rows by the next visit.
  useEffect(() => () => forgetComputed('/flows/'), []);
  const [selectedIds, select] = useState<string[]>([]);
  const [selectedLink, selectLink] = useState<Link>();
  const selected = selectedIds.flatMap((id) => findStep(steps, id) ?? []);

  function changeSteps(change: (steps: Step[]) => Step[], topic?: string) {
    editor.change((draft) => ({ ...draft, nodes: change(draft.nodes) }), topic);
  }

  function show(next: Step[], ids: string[]) {
    changeSteps(() => next);
    select(ids);
    selectLink(undefined);
  }

  /** Unless told where, a step goes into the selected link, or after the selected steps. */
  function add(op: string, placing?: Placing, fields?: Draft) {
    const here = selectedLink
      ? { inputs: [selectedLink.source], readers: [selectedLink.target] }
      : { inputs: selected.flatMap((step) => (step.op === 'output' ? step.inputs : step.id)) };
    const next = addStep(
      steps,
      { ...blankOf(shape, op), ...starts[op], ...fields, op },
      placing ?? here,
    );
    show(next, idsOf(next.slice(-1)));
  }

  function paste(copied: Step[]) {
    const copies = copiesOf(steps, copied);
    show([...steps, ...copies], idsOf(copies));
  }

  function removeSelected() {
    if (selectedLink || selected.length > 0) {
      show(removeSteps(selectedLink ? unlink(steps, selectedLink) : steps, idsOf(selected)), []);
    }
  }

  return {
    ...editor,
    isDirty: editor.isDirty || isMended,
    save: isMended && editor.mayEdit ? editor.store : editor.save,
    isUnfinished: flow.unfinished && !isMended,
    flow,
    shape,
    steps,
    check,
    selected,
    select,
    selectedLink,
    selectLink,
    changeSteps,
    add,
    paste,
    removeSelected,
  };
}

export type FlowEditor = ReturnType<typeof useFlowEditor>;
