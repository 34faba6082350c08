import { createRequire } from 'node:module';
import {
  covers,
  type Glob,
  type Json,
  KeyfallError,
  parseGlob,
  quote,
  toKeyfallError,
} from '@keyfall/sdk/internal';
import type { AnySchema, ValidateFunction } from 'ajv';

/** A namespace's value schemas. A value must satisfy every schema whose glob covers its key. */
export class ValueSchemas {
  private readonly rules: { text: string; glob: Glob; validate: ValidateFunction }[];

  /** Takes JSON text by glob. */
  constructor(schemas: Record<string, string>) {
    this.rules = Object.entries(schemas).map(([text, json]) => ({
      text,
      glob: parseGlob(text),
      validate: compile(text, json),
    }));
  }

  check(key: string, json: string | undefined): void {
    if (json === undefined) return;
    let value: Json | undefined;
    for (const { text, glob, validate } of this.rules) {
      if (!covers(glob, key)) continue;
      value ??= JSON.parse(json);
      if (validate(value)) continue;
      const { instancePath, message } = validate.errors![0]!;
      const part = instancePath ? `its ${quote(instancePath)}` : 'it';
      throw new KeyfallError(
        'SCHEMA_VIOLATION',
        `The value of ${quote(key)} does not fit the schema for ${quote(text)}: ${part} ${message}. Correct the value, or change the schema.`,
      );
    }
  }
}

const compiled = new WeakMap<Record<string, string>, ValueSchemas>();

export function schemasOf(entry: { schemas: Record<string, string> } | undefined): ValueSchemas {
  if (!entry) return new ValueSchemas({});
  if (!compiled.has(entry.schemas)) compiled.set(entry.schemas, new ValueSchemas(entry.schemas));
  return compiled.get(entry.schemas)!;
}

/** Ajv takes a while to load, and most namespaces have no schema. */
const load = createRequire(import.meta.url);

function compile(glob: string, json: string): ValidateFunction {
  try {
    const schema: AnySchema = JSON.parse(json);
    const isDraft7 = typeof schema === 'object' && String(schema?.$schema).includes('draft-07');
    const { default: Ajv } = load(isDraft7 ? 'ajv' : 'ajv/dist/2020.js') as {
      default: typeof import('ajv').Ajv;
    };
    // Strict about unknown keywords, since a misspelt one would check nothing.
    const ajv = new Ajv({ strict: false, strictSchema: true, logger: false, ownProperties: true });
    load('ajv-formats')(ajv);
    const validate = ajv.compile(schema);
    if ('$async' in validate) throw new Error('$async is not supported');
    return validate;
  } catch (error) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `The schema for ${quote(glob)} is not a usable JSON Schema: ${toKeyfallError(error).message}.`,
    );
  }
}
