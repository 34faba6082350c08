// Compiles JSON Schemas and checks values against them, in bounded time. It runs in a worker thread.
import { createContext, Script } from 'node:vm';
import { isPlainObject, KeyfallError, quote, toKeyfallError } from '@keyfall/sdk/internal';
import { Ajv, type AnySchema, type Options, type SchemaValidateFunction, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { RE2JS } from 're2js';

/** After this, a value is checked again with regular expressions that cannot backtrack. */
const PATIENCE_MS = 100;
const LIMIT_MS = 5000;

type Value = readonly [key: string, json: string];

/** One schema, for the keys under one glob. */
export class Validator {
  private readonly glob: string;
  private readonly json: string;
  private validate: ValidateFunction;
  private isLinear = false;

  constructor(glob: string, json: string) {
    this.glob = glob;
    this.json = json;
    this.validate = this.compile();
  }

  /** Throws `SCHEMA_VIOLATION` for the first value that does not fit, or that cannot be judged in time. */
  check(values: readonly Value[]): void {
    let next = 0;
    const checkRest = (): void => {
      for (; next < values.length; next++) this.checkOne(values[next]!);
    };
    // Starting a timer for each value would cost more than most checks do.
    for (let first = next; !endsWithin(this.isLinear ? LIMIT_MS : PATIENCE_MS, checkRest); first = next) {
      if (next > first) continue;
      if (this.isLinear) {
        throw new KeyfallError(
          'SCHEMA_VIOLATION',
          `The value of ${quote(values[next]![0])} could not be checked against the schema for ${quote(this.glob)} within ${LIMIT_MS / 1000} seconds. Simplify the schema, above all a pattern with a look-around or a back-reference, or shorten the value.`,
        );
      }
      this.isLinear = true;
      this.validate = this.compile();
    }
  }

  private checkOne([key, json]: Value): void {
    if (this.fits(JSON.parse(json))) return;
    const { instancePath, message } = this.validate.errors![0]!;
    const part = instancePath ? `its ${quote(instancePath)}` : 'it';
    throw new KeyfallError(
      'SCHEMA_VIOLATION',
      `The value of ${quote(key)} does not fit the schema for ${quote(this.glob)}: ${part} ${message}. Correct the value, or change the schema.`,
    );
  }

  private fits(value: unknown): boolean {
    try {
      return this.validate(value);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new KeyfallError(
        'SCHEMA_VIOLATION',
        `The schema for ${quote(this.glob)} refers to itself without end, so no value can be checked. Correct its $ref.`,
      );
    }
  }

  private compile(): ValidateFunction {
    try {
      const schema: AnySchema = JSON.parse(this.json);
      const isDraft7 = typeof schema === 'object' && String(schema?.$schema).includes('draft-07');
      // Strict about unknown keywords, since a misspelt one would check nothing.
      const options: Options = { strict: false, strictSchema: true, logger: false, ownProperties: true };
      if (this.isLinear) options.code = { regExp: Object.assign(linearRegExp, { code: 'linearRegExp' }) };
      const ajv = isDraft7 ? new Ajv(options) : new Ajv2020(options);
      formats.default(ajv);
      ajv.removeKeyword('uniqueItems');
      ajv.addKeyword({
        keyword: 'uniqueItems',
        type: 'array',
        schemaType: 'boolean',
        validate: hasUniqueItems,
      });
      ajv.removeKeyword('multipleOf');
      ajv.addKeyword({
        keyword: 'multipleOf',
        type: 'number',
        schemaType: 'number',
        validate: isMultipleOf,
        errors: false,
        error: { message: ({ schema: step }) => `must be multiple of ${step}` },
      });
      let validate!: ValidateFunction;
      const compile = (): void => {
        validate = ajv.compile(schema);
      };
      if (!endsWithin(4 * LIMIT_MS, compile)) throw new Error('it takes too long to compile');
      if ('$async' in validate) throw new Error('$async is not supported');
      return validate;
    } catch (error) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `The schema for ${quote(this.glob)} is not a usable JSON Schema: ${toKeyfallError(error).message}.`,
      );
    }
  }
}

const callWork = new Script('work()');
const workContext = createContext({ work: undefined });

/** A script's timeout is the only way to interrupt a regular expression without ending its thread. */
function endsWithin(timeout: number, work: () => void): boolean {
  workContext.work = work;
  try {
    callWork.runInContext(workContext, { timeout });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  } finally {
    workContext.work = undefined;
  }
}

/** RE2 takes time in proportion to the text. It is slower on ordinary patterns, and lacks look-arounds and back-references. */
function linearRegExp(pattern: string, flags: string): { test(text: string): boolean } {
  const native = new RegExp(pattern, flags);
  try {
    const linear = RE2JS.compile(RE2JS.translateRegExp(native));
    // Ajv tells a schema's patterns apart by their text.
    return Object.assign({ test: (text: string) => linear.test(text) }, { toString: () => String(native) });
  } catch {
    return native;
  }
}

/** Ajv's own compares each item with every other. */
const hasUniqueItems: SchemaValidateFunction = (isWanted: boolean, items: unknown[]) => {
  const seen = new Map<string, number>();
  for (const [index, item] of (isWanted ? items : []).entries()) {
    const text = JSON.stringify(item, typeof item === 'object' ? withSortedNames : undefined);
    if (seen.has(text)) {
      const message = `must NOT have duplicate items (items ## ${seen.get(text)} and ${index} are identical)`;
      hasUniqueItems.errors = [{ message }];
      return false;
    }
    seen.set(text, index);
  }
  return true;
};

/** In decimals, as people write numbers. Ajv's own divides in binary, where 19.99 is no multiple of 0.01. */
function isMultipleOf(step: number, value: number): boolean {
  const [dividend, divisor] = [toDecimal(value), toDecimal(step)];
  const scale = (from: Decimal, to: Decimal): bigint =>
    from.digits * 10n ** BigInt(Math.max(0, from.exponent - to.exponent));
  return scale(dividend, divisor) % scale(divisor, dividend) === 0n;
}

interface Decimal {
  digits: bigint;
  exponent: number;
}

function toDecimal(number: number): Decimal {
  const [, whole, fraction, exponent] = /^-?(\d)\.?(\d*)e(.+)$/.exec(number.toExponential())!;
  return { digits: BigInt(whole! + fraction), exponent: Number(exponent) - fraction!.length };
}

function withSortedNames(_name: string, value: unknown): unknown {
  return isPlainObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}
