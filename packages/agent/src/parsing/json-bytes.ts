// JSON of any size, read from its bytes in steps that can be interrupted.
import { isUtf8 } from 'node:buffer';
import { KeyfallError, LIMITS, parseInSteps, type Steps } from '@keyfall/sdk/internal';
import { isExact, parseJson, startOf } from './json.ts';

/** Room for the deepest value inside any envelope. */
const MAX_DEPTH = 100;
/** A single string or number cannot be parsed in steps. This is a value of 1 MiB with every character escaped. */
const MAX_TOKEN_BYTES = 7 * LIMITS.valueBytes;
/** The parser that can say where a fault is cannot be interrupted, and takes about 10 ms over this much. */
const MAX_LOCATED_BYTES = 2 ** 17;
const STEP_BYTES = 2 ** 16;
/** JavaScript keeps every number of up to 15 digits, unless it has an exponent. */
const MAX_SAFE_DIGITS = 15;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

const [OTHER, QUOTE, OPEN, CLOSE, COMMA, DIGIT, EXPONENT] = [0, 1, 2, 3, 4, 5, 6];
const KINDS = new Uint8Array(256).fill(OTHER);
for (const [kind, characters] of ['', '"', '[{', ']}', ',', '0123456789.+-', 'eE'].entries())
  for (const byte of Buffer.from(characters)) KINDS[byte] = kind;
const BACKSLASH = 0x5c;

/** What to do with a number that JavaScript would round: refuse the JSON, or give the number's digits as a string. */
export type InexactNumbers = 'refuse' | 'as text';

/** Throws `INVALID_FILE` for what is not JSON, and `LIMIT_EXCEEDED`. `name` is such as "The body". */
export function* parseJsonBytes(given: Buffer, name: string, inexact: InexactNumbers): Steps<unknown> {
  const hasMark = given[0] === BYTE_ORDER_MARK[0] && given.subarray(0, 3).equals(BYTE_ORDER_MARK);
  const bytes = hasMark ? given.subarray(3) : given;
  if (!isUtf8(bytes)) throw new KeyfallError('INVALID_FILE', `${name} is not valid UTF-8.`);
  const scanner = new Scanner(bytes, name);
  while (scanner.step()) {
    if (inexact === 'refuse' && scanner.inexact.length > 0) break;
    yield;
  }
  const [rounded] = scanner.inexact;
  if (rounded && inexact === 'refuse') {
    const problem = `has a number at byte ${rounded.start} that JavaScript would round. Put it in double quotes to keep it as text.`;
    refuse(bytes, name, problem);
  }
  let value: unknown;
  try {
    value = yield* parseInSteps(bytes);
  } catch {
    refuse(bytes, name, 'is not valid JSON. Correct it.');
  }
  // Only valid JSON gets its numbers quoted, since the quotes could hide a fault.
  return rounded ? yield* parseInSteps(yield* withQuotes(bytes, scanner.inexact)) : value;
}

function refuse(bytes: Buffer, name: string, problem: string): never {
  if (bytes.length <= MAX_LOCATED_BYTES) parseJson(bytes.toString(), startOf(name));
  throw new KeyfallError('INVALID_FILE', `${name} ${problem}`);
}

interface Span {
  start: number;
  end: number;
}

function* withQuotes(bytes: Buffer, spans: readonly Span[]): Steps<Buffer> {
  let text = '';
  let at = 0;
  for (const { start, end } of spans) {
    text += `${bytes.toString('utf8', at, start)}"${bytes.toString('utf8', start, end)}"`;
    at = end;
    yield;
  }
  return Buffer.from(text + bytes.toString('utf8', at));
}

/** Checks the limits and finds the inexact numbers. It leaves the syntax to the parser. */
class Scanner {
  readonly inexact: Span[] = [];
  private readonly bytes: Buffer;
  private readonly name: string;
  private at = 0;
  private depth = 0;
  private isInString = false;
  /** Where the last comma or bracket is. */
  private punctuatedAt = 0;

  constructor(bytes: Buffer, name: string) {
    this.bytes = bytes;
    this.name = name;
  }

  /** Returns whether there is more to scan. */
  step(): boolean {
    const { bytes } = this;
    const end = Math.min(bytes.length, this.at + STEP_BYTES);
    let { at, isInString } = this;
    for (; at < end; at++) {
      const byte = bytes[at]!;
      const kind = KINDS[byte];
      if (kind === QUOTE) isInString = !isInString;
      else if (isInString) at += byte === BACKSLASH ? 1 : 0;
      else if (kind === DIGIT) at = this.passNumber(at) - 1;
      else if (kind !== OTHER && kind !== EXPONENT) this.punctuate(at, kind!);
    }
    this.at = at;
    this.isInString = isInString;
    this.checkToken(at);
    return at < bytes.length;
  }

  private punctuate(at: number, kind: number): void {
    this.punctuatedAt = at;
    if (kind === COMMA) return;
    this.depth += kind === CLOSE ? -1 : 1;
    if (kind === OPEN && this.depth > MAX_DEPTH)
      throw new KeyfallError(
        'LIMIT_EXCEEDED',
        `${this.name} is nested more than ${MAX_DEPTH} deep. Flatten it.`,
      );
  }

  /** Returns where the number ends. */
  private passNumber(start: number): number {
    const { bytes } = this;
    const limit = Math.min(bytes.length, start + MAX_TOKEN_BYTES + 1);
    let end = start;
    let hasExponent = false;
    for (; end < limit && KINDS[bytes[end]!]! >= DIGIT; end++)
      hasExponent ||= KINDS[bytes[end]!] === EXPONENT;
    if (!hasExponent && end - start <= MAX_SAFE_DIGITS) return end;
    this.checkToken(end);
    const written = bytes.toString('latin1', start, end);
    const value = Number(written);
    if (!Number.isNaN(value) && !isExact(written, value)) this.inexact.push({ start, end });
    return end;
  }

  private checkToken(at: number): void {
    if (at - this.punctuatedAt <= MAX_TOKEN_BYTES) return;
    throw new KeyfallError(
      'LIMIT_EXCEEDED',
      `${this.name} has a member of over 7 MiB after byte ${this.punctuatedAt}, and a value may have 1 MiB. Split it over several keys.`,
    );
  }
}
