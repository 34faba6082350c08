import { isPlainObject, kindOf, quote } from './checks.ts';
import { KeyfallError } from './errors.ts';
import { checkSize, LIMITS } from './limits.ts';

export type Json = null | boolean | number | string | readonly Json[] | { readonly [name: string]: Json };

/** Turns a value into the JSON that is stored, refusing whatever would not come back the same. */
export function encodeValue(key: string, value: unknown): string {
  if (typeof value !== 'string') new ValueCheck(key).visit(value);
  const json = JSON.stringify(value);
  if (json.length * 3 > LIMITS.valueBytes) {
    checkSize(`The value of ${quote(key)}`, json, LIMITS.valueBytes, SPLIT_IT);
  }
  return json;
}

export function decodeValue(json: string): Json {
  return deepFreeze(JSON.parse(json));
}

const SPLIT_IT = 'Split it over several keys.';

function deepFreeze(value: Json): Json {
  if (typeof value !== 'object' || value === null) return value;
  for (const member of Object.values(value)) deepFreeze(member);
  return Object.freeze(value);
}

class ValueCheck {
  private readonly key: string;
  private readonly path: (string | number)[] = [];
  private members = 0;

  constructor(key: string) {
    this.key = key;
  }

  visit(value: unknown): void {
    // Counting stops a huge value early, and one whose shared parts multiply.
    if (++this.members > LIMITS.valueBytes) this.exceed(`is larger than the limit of 1 MiB. ${SPLIT_IT}`);
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return;
    if (Number.isFinite(value)) return;
    if (this.path.length >= LIMITS.valueDepth && typeof value === 'object') {
      this.exceed(`is nested more than ${LIMITS.valueDepth} deep, or contains itself. Flatten it.`);
    }
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) this.visitMember(index, value[index]);
    } else if (isPlainObject(value)) {
      for (const name of Object.keys(value)) this.visitMember(name, value[name]);
    } else {
      const found = typeof value === 'number' ? String(value) : kindOf(value);
      const where = this.path.length > 0 ? `holds ${found} at ${quote(this.path.join('.'))}` : `is ${found}`;
      throw new KeyfallError(
        'INVALID_VALUE',
        `The value of ${quote(this.key)} ${where}, which JSON cannot keep. Use strings, finite numbers, booleans, null, arrays and plain objects.`,
      );
    }
  }

  private visitMember(name: string | number, member: unknown): void {
    this.path.push(name);
    this.visit(member);
    this.path.pop();
  }

  private exceed(problem: string): never {
    throw new KeyfallError('LIMIT_EXCEEDED', `The value of ${quote(this.key)} ${problem}`);
  }
}
