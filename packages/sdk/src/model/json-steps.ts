import { rememberNames } from './members.ts';
import type { Steps } from './steps.ts';

/** Even as members of a large object, which are slow to add, this much takes about a millisecond. */
const PIECE_BYTES = 2 ** 14;
/** Only members larger than a piece count, and no valid message nests that many. */
const MAX_LARGE_DEPTH = 100;

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [
  ...Buffer.from('"\\,:[]{}'),
];

/**
 * Gives what `JSON.parse` gives for UTF-8 bytes, and throws a `SyntaxError` where that does, but can be
 * interrupted. It only finds the commas between members, and leaves runs of members to `JSON.parse`.
 */
export function* parseInSteps(bytes: Buffer, pieceBytes: number = PIECE_BYTES): Steps<unknown> {
  if (bytes.length <= pieceBytes) return JSON.parse(bytes.toString());
  const parser = new PieceParser(bytes, pieceBytes);
  const value = yield* parser.value(0);
  if (parser.peek() !== undefined) throw malformed();
  return value;
}

function malformed(): SyntaxError {
  return new SyntaxError('The JSON is malformed');
}

class PieceParser {
  private readonly bytes: Buffer;
  private readonly pieceBytes: number;
  private at = 0;

  constructor(bytes: Buffer, pieceBytes: number) {
    this.bytes = bytes;
    this.pieceBytes = pieceBytes;
  }

  /** Moves past white space, and returns the byte there. */
  peek(): number | undefined {
    for (; ; this.at++) {
      const byte = this.bytes[this.at];
      if (byte !== 0x20 && byte !== 0x0a && byte !== 0x0d && byte !== 0x09) return byte;
    }
  }

  *value(depth: number): Steps<unknown> {
    const open = this.peek();
    if (open !== OPEN_LIST && open !== OPEN_OBJECT) return this.scalar();
    if (depth > MAX_LARGE_DEPTH) throw new SyntaxError('The JSON is nested too deeply');
    const close = open === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    const container = open === OPEN_LIST ? [] : {};
    const names: string[] = [];
    this.at++;
    if (this.peek() !== close) {
      for (; ; this.at++) {
        yield* this.members(container, names, depth);
        yield;
        if (this.peek() !== COMMA) break;
      }
    }
    if (this.bytes[this.at++] !== close) throw malformed();
    if (open === OPEN_OBJECT) rememberNames(container, names);
    return container;
  }

  /** Adds as many members as fit in a piece, or else the one that is larger. */
  private *members(container: object, names: string[], depth: number): Steps<void> {
    this.peek();
    const end = this.endOfRun();
    if (end === this.at) throw malformed();
    if (end > 0) {
      const run = this.take(end);
      if (Array.isArray(container)) for (const member of JSON.parse(`[${run}]`)) container.push(member);
      else
        for (const [name, member] of Object.entries(JSON.parse(`{${run}}`)))
          put(container, names, name, member);
    } else if (Array.isArray(container)) {
      container.push(yield* this.value(depth + 1));
    } else {
      const name = this.scalar();
      if (typeof name !== 'string' || this.peek() !== COLON) throw malformed();
      this.at++;
      put(container, names, name, yield* this.value(depth + 1));
    }
  }

  /** The last comma or closing bracket of the present container within a piece's reach, or -1. */
  private endOfRun(): number {
    const { bytes } = this;
    const limit = Math.min(bytes.length, this.at + this.pieceBytes);
    let end = -1;
    for (let at = this.at, depth = 0; at < limit; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) at = this.closingQuote(at, limit);
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
      else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && depth-- === 0) return at;
      else if (byte === COMMA && depth === 0) end = at;
    }
    return end;
  }

  private closingQuote(opening: number, limit: number): number {
    const { bytes } = this;
    let at = opening + 1;
    while (at < limit && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
    return at;
  }

  private scalar(): unknown {
    const { bytes } = this;
    let end = this.at;
    if (bytes[end] === QUOTE) end = this.closingQuote(end, bytes.length) + 1;
    else while (end < bytes.length && ![COMMA, CLOSE_LIST, CLOSE_OBJECT].includes(bytes[end])) end++;
    return JSON.parse(this.take(end));
  }

  private take(end: number): string {
    const text = this.bytes.toString('utf8', this.at, end);
    this.at = end;
    return text;
  }
}

/** Assigning to `__proto__` would set the prototype, where `JSON.parse` makes a member. */
function put(owner: object, names: string[], name: string, value: unknown): void {
  if (!Object.hasOwn(owner, name)) names.push(name);
  Object.defineProperty(owner, name, { value, enumerable: true, writable: true, configurable: true });
}
