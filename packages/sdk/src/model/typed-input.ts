// How text that a person types becomes a value. The command line and the console share it, so it must run in a browser.
import { quote } from './checks.ts';
import type { Entry } from './entries.ts';
import { KeyfallError } from './errors.ts';
import { covers, parseGlob } from './glob.ts';
import { JSON_TYPES, type JsonType, jsonTypeOf, mayAccept } from './schema-types.ts';
import type { Json } from './values.ts';

type Sample = Pick<Entry, 'pattern' | 'value' | 'changeSet'>;

export interface InputPlace {
  key: string;
  /** In its stored form. */
  pattern: string;
  changeSet?: string | undefined;
  /** All of the namespace's, by glob. */
  schemas: Readonly<Record<string, Json>>;
  /** The key's, staged ones too. */
  entries: readonly Sample[];
}

interface Expectation {
  types: readonly JsonType[];
  source: 'its schema' | 'its default' | 'its entries';
}

const TYPE_WORDS: Record<JsonType, string> = {
  boolean: 'true or false',
  number: 'a number',
  array: 'a list in JSON, such as ["a", "b"]',
  object: 'an object in JSON, such as {"a": 1}',
  null: 'null',
  string: 'text',
};

/**
 * The JSON that the input stands for, by the type of the key's schemas or else of its entries. A number keeps its
 * digits, so that whoever parses it can refuse one that would be rounded. `hint` tells how to force another type.
 */
export function typedInputToJson(input: string, place: InputPlace, hint: string): string {
  const globs = Object.keys(place.schemas).filter((glob) => covers(parseGlob(glob), place.key));
  const schemas = globs.map((glob) => place.schemas[glob]!);
  const bySchemas = JSON_TYPES.filter((type) => schemas.every((schema) => mayAccept(schema, type)));
  if (bySchemas.length === 0) {
    const problem = `${quote(place.key)} takes no value: no type fits the schemas for ${globs.map(quote).join(' and ')}.`;
    throw new KeyfallError('SCHEMA_VIOLATION', `${problem} Change a schema.`);
  }
  const { types, source }: Expectation =
    bySchemas.length < JSON_TYPES.length ? { types: bySchemas, source: 'its schema' } : expectationOf(place);
  const parsed = parseOrNothing(input);
  const canBeJson = parsed !== undefined && typeof parsed !== 'string' && types.includes(jsonTypeOf(parsed));
  if (!types.includes('string')) {
    if (canBeJson) return input;
    const expected = types.map((type) => TYPE_WORDS[type]).join(', or ');
    const problem = `${quote(place.key)} takes ${expected}, going by ${source}, but this is ${quote(input)}.`;
    throw source === 'its schema'
      ? new KeyfallError('SCHEMA_VIOLATION', `${problem} Correct the value, or change the schema.`)
      : new KeyfallError('INVALID_VALUE', `${problem} ${hint}`);
  }
  const fits = (value: Json): boolean =>
    schemas.every((schema) => mayAccept(schema, jsonTypeOf(value), value));
  // Where text would do too, `1.10` and a number of twenty digits stay as they were typed.
  const losesNothing = typeof parsed === 'object' || String(parsed) === input;
  return canBeJson && fits(parsed) && (losesNothing || !fits(input)) ? input : JSON.stringify(input);
}

function expectationOf({ entries, pattern, changeSet }: InputPlace): Expectation {
  // As a preview of the change set sees them: its own entries first, then the live ones.
  const visible = [...new Set([changeSet, undefined])].flatMap((name) =>
    entries.filter((entry) => entry.changeSet === name),
  );
  const fallback = visible.find((entry) => entry.pattern === '*');
  if (fallback && fallback.value !== null) {
    // An entry may keep a type of its own, such as a number under the default "unlimited". Text may not, since
    // the text "false" under the default true is the very mistake to mend.
    const own = visible.find((entry) => entry.pattern === pattern && typeof entry.value !== 'string');
    return { types: typesOf(own ? [fallback, own] : [fallback]), source: 'its default' };
  }
  const types = typesOf(visible.length > 0 ? visible : entries);
  if (types.length === 0) return { types: ['string'], source: 'its entries' };
  // null stands in for a value of any type.
  return { types: types.every((type) => type === 'null') ? JSON_TYPES : types, source: 'its entries' };
}

function typesOf(entries: readonly Sample[]): JsonType[] {
  return JSON_TYPES.filter((type) => entries.some(({ value }) => jsonTypeOf(value) === type));
}

function parseOrNothing(input: string): Json | undefined {
  try {
    return JSON.parse(input);
  } catch {
    return undefined;
  }
}
