/** A flow as the editor holds it, and the changes that the canvas makes to it. */
import type { Draft, Flow } from '@/api/types';
import { asDraft, asList, asText, pick } from '@/forms/drafts';
import { arrange, freePlace, type Point, stride } from './layout';
import { mostInputs } from './ops';

export type Step = Draft & { id: string; op: string; inputs: string[]; position: Point };

/** The fields of a flow that the editor shows beside its steps. */
export const flowSettings = ['params', 'zone', 'engine', 'production_engine'] as const;
export type FlowDraft = { nodes: Step[] } & { [_ in (typeof flowSettings)[number]]?: unknown };

export interface Link {
  source: string;
  target: string;
}

/** Spells out the inputs and positions that a document may leave out. */
export function readSteps(nodes: unknown[]): Step[] {
  let previous: string[] = [];
  const steps = nodes.map((node) => {
    const step = asDraft(node) as Step;
    const inputs = step.op === 'source' ? [] : asList(step.inputs ?? previous).map(asText);
    previous = step.op === 'output' ? previous : [step.id];
    return { ...step, inputs };
  });
  return steps.every((step) => step.position) ? steps : arrange(steps);
}

export function readFlow(flow: Flow): FlowDraft {
  return { ...pick(flow, [...flowSettings]), nodes: readSteps(flow.nodes ?? []) };
}

export const findStep = (steps: Step[], id?: string) => steps.find((step) => step.id === id);

export function changeStep(steps: Step[], id: string, change: (step: Step) => Step): Step[] {
  return steps.map((step) => (step.id === id ? change(step) : step));
}

/** The step and all that it reads, directly or not. */
export function upstream<S extends Pick<Step, 'id' | 'inputs'>>(steps: S[], id: string): S[] {
  const inputs = new Map(steps.map((step) => [step.id, step.inputs]));
  const found = new Set([id]);
  for (const one of found) {
    inputs.get(one)?.forEach((input) => found.add(input));
  }
  return steps.filter((step) => found.has(step.id));
}

/** Whether the link is between steps that can have one, and closes no circle. */
export function mayLink(steps: Step[], { source, target }: Link): boolean {
  return (
    findStep(steps, source)?.op !== 'output' &&
    mostInputs(findStep(steps, target)?.op ?? 'source') > 0 &&
    !upstream(steps, source).some((step) => step.id === target)
  );
}

/** A step that has all the inputs it can take gives up its last one. */
export function link(steps: Step[], { source, target }: Link): Step[] {
  return changeStep(steps, target, (step) =>
    step.inputs.includes(source)
      ? step
      : { ...step, inputs: [...step.inputs.slice(0, mostInputs(step.op) - 1), source] },
  );
}

export function unlink(steps: Step[], { source, target }: Link): Step[] {
  return changeStep(steps, target, (step) => ({
    ...step,
    inputs: step.inputs.filter((input) => input !== source),
  }));
}

function redirect(step: Step, from: string, to: string[]): Step {
  return step.inputs.includes(from)
    ? { ...step, inputs: step.inputs.flatMap((input) => (input === from ? to : input)) }
    : step;
}

/** What read a removed step reads that step's first input instead. */
export function removeSteps(steps: Step[], ids: string[]): Step[] {
  return ids.reduce((left, id) => {
    const bridge = findStep(left, id)?.inputs.slice(0, 1) ?? [];
    return left.filter((step) => step.id !== id).map((step) => redirect(step, id, bridge));
  }, steps);
}

export function renameStep(steps: Step[], from: string, to: string): Step[] {
  return steps.map((step) => (step.id === from ? { ...step, id: to } : redirect(step, from, [to])));
}

/** SQL steps name their inputs as tables, so ids must differ by more than their case. */
export function freeId(taken: string[], wanted: string): string {
  const lowered = new Set(taken.map((id) => id.toLowerCase()));
  let id = wanted;
  for (let number = 2; lowered.has(id.toLowerCase()); number++) {
    id = `${wanted.replace(/_\d+$/, '')}_${number}`;
  }
  return id;
}

export const idsOf = (steps: Step[]) => steps.map((step) => step.id);

export interface Placing {
  inputs?: string[];
  /** Steps that read the new one in the place of its first input. */
  readers?: string[];
  position?: Point;
}

/** The new step is the last of those returned. */
export function addStep(steps: Step[], fields: Draft & { op: string }, placing: Placing): Step[] {
  const id = freeId(idsOf(steps), fields.op);
  const inputs = (placing.inputs ?? []).slice(0, mostInputs(fields.op));
  const input = findStep(steps, inputs[0]);
  const readers = input && fields.op !== 'output' ? (placing.readers ?? []) : [];
  const wanted = input ? { ...input.position, x: input.position.x + stride.x } : { x: 0, y: 0 };
  const position = placing.position ?? freePlace(steps, wanted);
  const added = [
    ...steps.map((step) =>
      input && readers.includes(step.id) ? redirect(step, input.id, [id]) : step,
    ),
    { ...fields, id, inputs, position },
  ];
  return readers.length > 0 ? arrange(added) : added;
}

/** Copies keep their links to each other, and to those of their inputs that this flow has. */
export function copiesOf(steps: Step[], copied: Step[]): Step[] {
  const taken = idsOf(steps);
  const ids = new Map(taken.map((id) => [id, id]));
  for (const { id } of copied) {
    const copy = freeId(taken, id);
    ids.set(id, copy);
    taken.push(copy);
  }
  const bottom = Math.max(-stride.y, ...steps.map((step) => step.position.y));
  const down = bottom + stride.y - Math.min(...copied.map((step) => step.position.y));
  return copied.map((step) => ({
    ...step,
    id: ids.get(step.id) ?? step.id,
    inputs: step.inputs.flatMap((input) => ids.get(input) ?? []),
    position: { x: step.position.x, y: step.position.y + down },
  }));
}
