/** Reading and changing the incomplete objects that forms edit. */
import type { Draft } from '@/api/types';
import type { Shape } from './shapes';

export function isDraft(value: unknown): value is Draft {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value as an object, with a shorthand spelled out. */
export function asDraft(value: unknown, shape?: Shape): Draft {
  if (isDraft(value)) {
    return value;
  }
  return shape?.shorthand && value != null ? { [shape.shorthand]: value } : {};
}

export function asList(value: unknown): unknown[] {
  if (Array.isArray(value)) {
    return value;
  }
  return value == null ? [] : [value];
}

export function asText(value: unknown): string {
  if (typeof value === 'string') {
    return value;
  }
  return value == null ? '' : JSON.stringify(value);
}

/** A copy with one member set, or with undefined removed. */
export function withMember<T extends object>(draft: T, name: string, value: unknown): T {
  const entries = Object.entries({ ...draft, [name]: value });
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined)) as T;
}

/** The members of these names that are set. */
export function pick(source: object, names: string[]): Draft {
  return Object.fromEntries(
    Object.entries(source).filter(([name, value]) => names.includes(name) && value != null),
  );
}

/** The variant of a union that the draft has chosen, or any other shape itself. */
export function variantOf(shape: Shape, draft: Draft): Shape | undefined {
  const { tag } = shape;
  return tag ? shape.variants.find((variant) => variant.tagValue === draft[tag]) : shape;
}

/** Where a new object starts: its variant chosen, and room made for what it cannot do without. */
export function blankOf(shape: Shape, tagValue = shape.variants[0]?.tagValue): Draft {
  const blank: Draft = shape.tag ? { [shape.tag]: tagValue } : {};
  for (const field of variantOf(shape, blank)?.fields ?? []) {
    if (field.required && field.shape && field.count !== 'map') {
      blank[field.name] = field.count === 'list' ? [blankOf(field.shape)] : blankOf(field.shape);
    }
  }
  return blank;
}

/** The draft as another variant. It keeps what was entered in fields that mean the same in both. */
export function switchVariant(shape: Shape, draft: Draft, tagValue: string): Draft {
  const blank = blankOf(shape, tagValue);
  const before = variantOf(shape, draft)?.fields ?? [];
  const kept = (variantOf(shape, blank)?.fields ?? []).filter((field) =>
    before.some(
      (old) =>
        old.name === field.name &&
        old.editor === field.editor &&
        old.count === field.count &&
        old.fallback === field.fallback &&
        old.choices.join() === field.choices.join() &&
        old.types?.join() === field.types?.join(),
    ),
  );
  return {
    ...blank,
    ...pick(
      draft,
      kept.map((field) => field.name),
    ),
  };
}

/** Whether two JSON values are equal, whatever the order of their members. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((element, index) => isSame(element, b[index]));
  }
  if (isDraft(a) && isDraft(b)) {
    return Object.keys({ ...a, ...b }).every((name) => isSame(a[name], b[name]));
  }
  return a === b;
}

export function isWhole(shape: Shape, value: unknown): boolean {
  const draft = asDraft(value, shape);
  return (
    variantOf(shape, draft)?.fields.every(
      ({ name, required }) => !required || draft[name] != null,
    ) ?? false
  );
}

/** The draft without those of its objects that still lack a required field. */
export function wholeParts(shape: Shape, draft: Draft): Draft {
  return shape.fields.reduce((kept, { name, count, shape: inner }) => {
    const whole = asList(draft[name]).filter((part) => !inner || isWhole(inner, part));
    return whole.length > 0 ? { ...kept, [name]: count === 'list' ? whole : whole[0] } : kept;
  }, {});
}
