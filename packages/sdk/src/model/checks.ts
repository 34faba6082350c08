import { type ErrorCode, KeyfallError } from './errors.ts';
import { checkSize, LIMITS } from './limits.ts';

/** Shows user text in a message: quoted, with control characters escaped, and cut when long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

/** Names what a caller passed without showing it, since it may be a secret. */
export function kindOf(value: unknown): string {
  if (value === undefined || value === null || Number.isNaN(value)) return String(value);
  if (value === '') return 'an empty string';
  const kind = typeof value === 'object' && !isPlainObject(value) ? value.constructor?.name : typeof value;
  return `${/^[aeiou]/i.test(kind) ? 'an' : 'a'} ${kind}`;
}

/** Also true of object literals from another realm, which test runners create. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Accepts the text that Postgres stores unchanged. */
export function checkText(what: string, text: unknown, maxBytes: number, code: ErrorCode): string {
  if (typeof text !== 'string' || text === '') {
    throw new KeyfallError(code, `${what} must be a non-empty string, but it is ${kindOf(text)}.`);
  }
  checkSize(what, text, maxBytes);
  if (text.includes('\0') || !text.isWellFormed()) {
    throw new KeyfallError(code, `${what} ${quote(text)} holds a NUL or half a surrogate pair. Remove it.`);
  }
  return text;
}

export function checkKey(key: unknown): string {
  return checkText('The key', key, LIMITS.keyBytes, 'INVALID_KEY');
}

export function checkChangeSet(name: unknown): string {
  return checkText("The change set's name", name, LIMITS.nameBytes, 'INVALID_ARGUMENT');
}

export function checkActor(actor: unknown): string {
  return checkText('The actor', actor, LIMITS.nameBytes, 'INVALID_ARGUMENT');
}

export function checkNote(what: string, note: unknown): string | undefined {
  return note === undefined || note === ''
    ? note
    : checkText(what, note, LIMITS.noteBytes, 'INVALID_ARGUMENT');
}

export function checkNamespace(name: unknown): string {
  if (typeof name === 'string' && /^[A-Za-z0-9_][\w.-]{0,62}$/.test(name)) return name;
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    `A namespace's name is up to 63 letters, digits, "_", "-" and ".", but this is ${typeof name === 'string' ? quote(name) : kindOf(name)}.`,
  );
}

export function checkFlag(name: string, flag: unknown): boolean {
  if (flag === undefined || typeof flag === 'boolean') return flag === true;
  throw new KeyfallError('INVALID_ARGUMENT', `${name} must be true or false, but it is ${kindOf(flag)}.`);
}

export function checkCount(name: string, count: unknown, max: number = Number.MAX_SAFE_INTEGER): number {
  if (typeof count === 'number' && count >= 1 && count <= max) return count;
  const given = typeof count === 'number' ? count : kindOf(count);
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    `${name} must be a number from 1 to ${max}, but it is ${given}.`,
  );
}

/** A misspelt option would otherwise be dropped, and the call would do something else. */
export function checkOptions(
  call: string,
  options: unknown,
  known: readonly string[],
): Record<string, unknown> {
  if (options === undefined) return {};
  const list = (): string => known.join(', ');
  if (!isPlainObject(options)) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `${call} takes an object of options (${list()}), not ${kindOf(options)}.`,
    );
  }
  for (const name in options) {
    if (!known.includes(name)) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `${call} has no option ${quote(name)}. It takes: ${list()}.`,
      );
    }
  }
  return options;
}
