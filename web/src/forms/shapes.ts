/** The server's field tables, read back from its OpenAPI document. Forms are drawn from these. */
import { useSuspenseQuery } from '@tanstack/react-query';
import { api } from '@/api/client';
import type { Kind } from '@/api/types';

export interface Field {
  name: string;
  /** The name of the shape that it belongs to. */
  owner: string;
  help: string;
  count: 'one' | 'list' | 'map';
  required: boolean;
  fallback?: unknown;
  /** The field table's hint, or else what its type implies. forms/editors has one for each. */
  editor: string;
  /** For SQL: a whole query rather than an expression. */
  multiline: boolean;
  choices: string[];
  shape?: Shape;
  /** For a reference: the kind of item, and what is done with it. */
  kind?: string;
  /** For a reference to a connection: the types that will do, if not all. */
  types?: string[];
}

export interface Shape {
  title: string;
  help: string;
  fields: Field[];
  /** A scalar in the object's place is this field's value. */
  shorthand?: string;
  /** A union: the member `tag` picks one of `variants` by its `tagValue`. */
  tag?: string;
  variants: Shape[];
  tagValue?: string;
}

interface Schema {
  $ref?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  enum?: (string | null)[];
  readOnly?: boolean;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  discriminator?: { propertyName: string; mapping: Record<string, string> };
  'x-editor'?: string;
  'x-multiline'?: boolean;
  'x-kind'?: string;
  'x-role'?: string;
  'x-types'?: string[];
  'x-shorthand'?: string;
}

type Schemas = Record<string, Schema>;

function editorOf(schema: Schema): string {
  if (schema['x-role']) {
    return schema['x-role'] === 'writes' ? 'target' : 'reference';
  }
  if (schema.enum) {
    return 'choice';
  }
  if (typeof schema.type === 'string') {
    return schema.type;
  }
  return schema.type ? 'value' : 'any';
}

/** Shared fields come first in a table, which would put an address after how it is secured. */
function inFormOrder(declared: Field[]): Field[] {
  const isLast = ({ name }: Field) => ['tls', 'starttls', 'ca_cert'].includes(name);
  const fields = [...declared.filter((field) => !isLast(field)), ...declared.filter(isLast)];
  const port = fields.filter(({ name }) => name === 'port');
  return fields.flatMap((field) =>
    field.name === 'port' ? [] : field.name === 'host' ? [field, ...port] : field,
  );
}

function readField(
  schemas: Schemas,
  name: string,
  outer: Schema,
  required: boolean,
): Omit<Field, 'owner'> {
  const entry =
    typeof outer.additionalProperties === 'object' ? outer.additionalProperties : undefined;
  const schema = { ...outer, type: undefined, ...(outer.items ?? entry ?? outer) };
  const reference = schema.$ref ?? schema.anyOf?.find((option) => option.$ref)?.$ref;
  return {
    name,
    help: outer.description ?? '',
    count: outer.items ? 'list' : entry ? 'map' : 'one',
    required,
    fallback: outer.default,
    editor: schema['x-editor'] ?? (name === 'zone' ? 'zone' : editorOf(schema)),
    multiline: schema['x-multiline'] ?? false,
    choices: schema.enum?.filter((choice) => choice !== null) ?? [],
    shape: reference ? readShape(schemas, reference) : undefined,
    kind: schema['x-kind'],
    types: schema['x-types'],
  };
}

function readShape(schemas: Schemas, reference: string, tags: string[] = []): Shape {
  const name = reference.replace('#/components/schemas/', '');
  const schema = schemas[name];
  if (!schema) {
    throw new Error(`The server describes no ${name}. Reload the page.`);
  }
  const tag = schema.discriminator?.propertyName;
  return {
    title: schema.title ?? name,
    help: schema.description ?? '',
    shorthand: schema['x-shorthand'],
    fields: inFormOrder(
      Object.entries(schema.properties ?? {})
        .filter(([field, { readOnly }]) => !readOnly && !tags.includes(field))
        .map(([field, value]) => ({
          owner: name,
          ...readField(schemas, field, value, schema.required?.includes(field) ?? false),
        })),
    ),
    tag,
    variants: Object.entries(schema.discriminator?.mapping ?? {}).map(([tagValue, variant]) => ({
      ...readShape(schemas, variant, [...tags, 'kind', tag ?? '']),
      tagValue,
    })),
  };
}

const read = new Map<string, Shape>();

/** Suspends until the server's description has come. */
export function useShape(name: string): Shape {
  const { data } = useSuspenseQuery({
    queryKey: ['openapi'],
    queryFn: () => api.get<{ components: { schemas: Schemas } }>('/openapi.json'),
    staleTime: Infinity,
    gcTime: Infinity,
  });
  const shape = read.get(name) ?? readShape(data.components.schemas, name);
  read.set(name, shape);
  return shape;
}

/** The fields of one kind of item. */
export function useKindShape(kind: Kind): Shape {
  const { variants } = useShape('Item');
  return variants.find(({ tagValue }) => tagValue === kind) as Shape;
}

/** The fields that name and describe an item, which have a dialog of their own. */
export const naming = ['path', 'description', 'renamed_from'];
