import type { Change, Position } from '../model/entries.ts';
import { decodeValue, type Json } from '../model/values.ts';
import { type Arena, wordsFor } from '../trie/arena.ts';
import type { EntryIndex, Test } from '../trie/layout.ts';
import type { Memory, Section } from '../trie/memory.ts';

/*
 * directory   [ length, free index ] then each entry's record, or the next free index
 * record      key id, JSON bytes, revision id      32 bits each
 *             revision                             48 bits
 *             path length, has extras               8 bits each
 *             path                                 32 bits a test
 *             expires at, based on                 48 bits each, only with extras
 *             JSON                                 UTF-8
 */
const FREE = 1;
const KEY_WORD = 0;
const JSON_LENGTH_WORD = 1;
const REVISION_ID_WORD = 2;
const REVISION_BYTE = 12;
const PATH_LENGTH_BYTE = 18;
const HAS_EXTRAS_BYTE = 19;
const HEADER_WORDS = 5;
const EXTRAS_WORDS = 3;
const WIDE = 6;

/** What hangs off an entry's index. A value stays bytes until somebody reads it. */
export class Records {
  /** By entry index. */
  readonly decoded: (Json | undefined)[];
  private readonly directory: Section;
  private readonly arena: Arena;
  private readonly data: Section;

  constructor(memory: Memory, arena: Arena) {
    this.directory = memory.claim(2);
    this.arena = arena;
    this.data = arena.section;
    this.decoded = new Array(this.directory.words.length);
    // An array that only ever held numbers would unbox them, and each read would allocate.
    this.decoded[0] = null;
  }

  add(keyId: number, path: readonly Test[], change: Change, json: string, position: Position): EntryIndex {
    const { expiresAt = 0, basedOn = 0 } = change;
    const hasExtras = expiresAt !== 0 || basedOn !== 0;
    const jsonLength = Buffer.byteLength(json);
    const jsonWord = HEADER_WORDS + path.length + (hasExtras ? EXTRAS_WORDS : 0);
    const record = this.arena.allocate(jsonWord + wordsFor(jsonLength));
    const { words, bytes } = this.data;
    words[record + KEY_WORD] = keyId;
    words[record + JSON_LENGTH_WORD] = jsonLength;
    words[record + REVISION_ID_WORD] = position.revisionId;
    bytes.writeUIntLE(position.revision, 4 * record + REVISION_BYTE, WIDE);
    bytes[4 * record + PATH_LENGTH_BYTE] = path.length;
    bytes[4 * record + HAS_EXTRAS_BYTE] = Number(hasExtras);
    for (let index = 0; index < path.length; index++) words[record + HEADER_WORDS + index] = path[index]!;
    if (hasExtras) {
      const extras = 4 * (record + HEADER_WORDS + path.length);
      bytes.writeUIntLE(expiresAt, extras, WIDE);
      bytes.writeUIntLE(basedOn, extras + WIDE, WIDE);
    }
    bytes.write(json, 4 * (record + jsonWord));

    const reused = this.directory.words[FREE]!;
    const entry = reused || this.directory.length;
    this.directory.extendTo(entry + 1);
    if (reused) this.directory.words[FREE] = this.directory.words[entry]!;
    this.directory.words[entry] = record;
    // Growing it without gaps keeps V8 from turning the array into a dictionary.
    while (this.decoded.length <= entry) this.decoded.push(undefined);
    return entry;
  }

  remove(entry: EntryIndex): void {
    const record = this.recordOf(entry);
    const end = this.jsonWordOf(record) + wordsFor(this.data.words[record + JSON_LENGTH_WORD]!);
    this.arena.free(record, end - record);
    this.directory.words[entry] = this.directory.words[FREE]!;
    this.directory.words[FREE] = entry;
    this.decoded[entry] = undefined;
  }

  valueAt(entry: EntryIndex): Json {
    const value = this.decoded[entry];
    return value !== undefined ? value : this.decode(entry);
  }

  jsonOf(entry: EntryIndex): string {
    const record = this.recordOf(entry);
    const start = 4 * this.jsonWordOf(record);
    return this.data.bytes.toString('utf8', start, start + this.data.words[record + JSON_LENGTH_WORD]!);
  }

  keyIdOf(entry: EntryIndex): number {
    return this.data.words[this.recordOf(entry) + KEY_WORD]!;
  }

  positionOf(entry: EntryIndex): Position {
    const record = this.recordOf(entry);
    return {
      revision: this.data.bytes.readUIntLE(4 * record + REVISION_BYTE, WIDE),
      revisionId: this.data.words[record + REVISION_ID_WORD]! >>> 0,
    };
  }

  pathOf(entry: EntryIndex): Test[] {
    const record = this.recordOf(entry);
    const path: Test[] = [];
    for (let at = record + HEADER_WORDS, end = this.pathEndOf(record); at < end; at++)
      path.push(this.data.words[at]!);
    return path;
  }

  /** Only for an entry whose path is not empty. */
  lastTestOf(entry: EntryIndex): Test {
    return this.data.words[this.pathEndOf(this.recordOf(entry)) - 1]!;
  }

  /** 0 for never. */
  expiryOf(entry: EntryIndex): number {
    return this.extraOf(entry, 0);
  }

  basisOf(entry: EntryIndex): number {
    return this.extraOf(entry, WIDE);
  }

  private decode(entry: EntryIndex): Json {
    const value = decodeValue(this.jsonOf(entry));
    this.decoded[entry] = value;
    return value;
  }

  private recordOf(entry: EntryIndex): number {
    return this.directory.words[entry]!;
  }

  private pathEndOf(record: number): number {
    return record + HEADER_WORDS + this.data.bytes[4 * record + PATH_LENGTH_BYTE]!;
  }

  private jsonWordOf(record: number): number {
    return this.pathEndOf(record) + this.data.bytes[4 * record + HAS_EXTRAS_BYTE]! * EXTRAS_WORDS;
  }

  private extraOf(entry: EntryIndex, offset: number): number {
    const record = this.recordOf(entry);
    if (this.data.bytes[4 * record + HAS_EXTRAS_BYTE] === 0) return 0;
    return this.data.bytes.readUIntLE(4 * this.pathEndOf(record) + offset, WIDE);
  }
}
