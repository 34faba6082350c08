// Builds a long JSON list or object that shows one revision, in steps between which the namespace changes.
import type { EntryAddress, Steps } from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { SortedTexts } from '../system/sorted-texts.ts';
import { ChangeQueue } from './scans.ts';

const PIECE_CHARACTERS = 2 ** 16;

/** The members of an answer, as JSON text. Each has a name, and they are in the order of their names. */
export interface Members {
  /** Visits each member in order, as it is at the time of the visit. */
  scan(visit: (name: string, member: string) => void): Steps<void>;
  /** The one member that a change at this address may change, if there is one. */
  nameOf(address: EntryAddress): string | undefined;
  /** The member as it is now, if it is in the answer. */
  read(name: string): string | undefined;
}

/** A run of members. It holds no string for each of them, since a million would slow the garbage collector. */
interface Piece {
  /** Each member, followed by a comma. */
  bytes: Buffer;
  /** The members' names and their lengths in characters, as the JSON of two lists. */
  index: string;
  lastName: string;
}

/** What a sweep found. Together, the pieces and the patches are the members at one revision. */
export interface Swept {
  pieces: Piece[];
  /** By name, the members that changed during the sweep. */
  patches: Map<string, string | undefined>;
  patchedNames: SortedTexts;
}

class PieceWriter {
  bytes = 0;
  private readonly pieces: Piece[] = [];
  private names: string[] = [];
  private lengths: number[] = [];
  private text = '';

  add(name: string, member: string): void {
    this.names.push(name);
    this.lengths.push(member.length);
    this.text += `${member},`;
    if (this.text.length >= PIECE_CHARACTERS) this.flush();
  }

  addPiece(piece: Piece): void {
    this.flush().push(piece);
  }

  flush(): Piece[] {
    const { names, lengths } = this;
    if (names.length === 0) return this.pieces;
    const bytes = Buffer.from(this.text);
    this.pieces.push({ bytes, index: JSON.stringify([names, lengths]), lastName: names.at(-1)! });
    this.bytes += bytes.length;
    [this.names, this.lengths, this.text] = [[], [], ''];
    return this.pieces;
  }
}

/**
 * Scans the members, and then reads again those that have changed meanwhile. It ends in a step in which no
 * change is left, so what it found is the namespace as it is in that step. It gives up past `maxBytes`.
 */
export function* sweep(namespace: Namespace, members: Members, maxBytes: number): Steps<Swept | undefined> {
  const changes = new ChangeQueue(namespace);
  try {
    const writer = new PieceWriter();
    for (const _step of members.scan((name, member) => writer.add(name, member))) {
      if (writer.bytes > maxBytes) return undefined;
      yield;
    }
    const swept: Swept = { pieces: writer.flush(), patches: new Map(), patchedNames: new SortedTexts() };
    let patchedCharacters = 0;
    const draining = changes.drain((change) => {
      const name = members.nameOf(change);
      if (name === undefined) return;
      const member = members.read(name);
      patchedCharacters += (member?.length ?? 0) - (swept.patches.get(name)?.length ?? 0);
      swept.patches.set(name, member);
      swept.patchedNames.add(name);
    });
    for (const _step of draining) {
      if (patchedCharacters > maxBytes) return undefined;
      yield;
    }
    return swept;
  } finally {
    changes.close();
  }
}

/** The members with commas between them, inside an envelope. It no longer reads the namespace. */
export function* assemble(swept: Swept, [opening, closing]: readonly [string, string]): Steps<Buffer> {
  const parts = (yield* applyPatches(swept)).map(({ bytes }) => bytes);
  const last = parts.pop()?.subarray(0, -1) ?? Buffer.alloc(0);
  const all = [Buffer.from(opening), ...parts, last, Buffer.from(closing)];
  const whole = Buffer.allocUnsafe(all.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const part of all) {
    at += part.copy(whole, at);
    yield;
  }
  return whole;
}

function* applyPatches({ pieces, patches, patchedNames }: Swept): Steps<Piece[]> {
  const writer = new PieceWriter();
  const names = patchedNames.after();
  let next = names.next();
  const isDueBy = (name: string): boolean => !next.done && next.value <= name;
  const writeNext = (): void => {
    const member = patches.get(next.value!);
    if (member !== undefined) writer.add(next.value!, member);
    next = names.next();
  };
  for (const piece of pieces) {
    if (!isDueBy(piece.lastName)) {
      writer.addPiece(piece);
      continue;
    }
    for (const [name, member] of membersOf(piece)) {
      while (isDueBy(name)) yield writeNext();
      if (!patches.has(name)) writer.add(name, member);
    }
    yield;
  }
  while (!next.done) yield writeNext();
  return writer.flush();
}

function membersOf({ bytes, index }: Piece): [name: string, member: string][] {
  const [names, lengths] = JSON.parse(index) as [string[], number[]];
  const text = bytes.toString();
  let end = -1;
  return names.map((name, each) => {
    const start = end + 1;
    end = start + lengths[each]!;
    return [name, text.slice(start, end)];
  });
}
