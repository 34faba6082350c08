// What a JSON Schema says about the type of a value. It validates nothing: the agent does that with every write.
import { isPlainObject } from './checks.ts';
import type { Json } from './values.ts';

export const JSON_TYPES = ['boolean', 'number', 'array', 'object', 'null', 'string'] as const;

export type JsonType = (typeof JSON_TYPES)[number];

export function jsonTypeOf(value: Json): JsonType {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : (typeof value as JsonType);
}

/** Whether the schema may accept some value of this type or, if one is given, that value. In doubt it says yes. */
export function mayAccept(root: Json, type: JsonType, value?: Json): boolean {
  // References may form cycles, or reach one part by very many ways.
  const known = new Map<object, boolean>();
  const isListed = (member: Json): boolean =>
    jsonTypeOf(member) === type && (value === undefined || typeof value === 'object' || member === value);
  const isNamed = (name: unknown): boolean =>
    name === type ||
    (name === 'integer' && type === 'number' && (value === undefined || Number.isInteger(value)));

  function accepts(schema: unknown): boolean {
    if (!isPlainObject(schema)) return schema !== false;
    if (!known.has(schema)) known.set(schema, true).set(schema, judge(schema));
    return known.get(schema)!;
  }

  function judge(schema: Record<string, unknown>): boolean {
    const { $ref, allOf, anyOf, oneOf, enum: members } = schema;
    const names = [schema.type, schema.nullable === true && 'null'].flat();
    return (
      (schema.type === undefined || names.some(isNamed)) &&
      (schema.const === undefined || isListed(schema.const as Json)) &&
      (!Array.isArray(members) || members.some(isListed)) &&
      (!Array.isArray(allOf) || allOf.every(accepts)) &&
      [anyOf, oneOf].every((choices) => !Array.isArray(choices) || choices.some(accepts)) &&
      (schema.if === undefined || (accepts(schema.if) && accepts(schema.then)) || accepts(schema.else)) &&
      (typeof $ref !== 'string' || accepts(targetOf($ref, root)))
    );
  }

  return accepts(root);
}

/** Follows a JSON Pointer, an anchor or an `$id`, as written. A stored schema can refer to nothing outside itself. */
function targetOf(reference: string, root: Json): unknown {
  const [id, fragment = ''] = reference.split('#');
  const base = id ? findPart(root, ({ $id }) => $id === id) : root;
  if (fragment !== '' && !fragment.startsWith('/'))
    return findPart(base, ({ $anchor, $id }) => $anchor === fragment || $id === `#${fragment}`);
  return fragment
    .split('/')
    .slice(1)
    .map((name) => decodeURIComponent(name).replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<unknown>((part, name) => (part as Record<string, unknown> | undefined)?.[name], base);
}

function findPart(root: unknown, isWanted: (part: Record<string, unknown>) => boolean): unknown {
  const parts = [root];
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue;
    if (isWanted(part as Record<string, unknown>)) return part;
    for (const member of Object.values(part)) parts.push(member);
  }
  return undefined;
}
