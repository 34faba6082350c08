import type { Change, Position } from '../model/entries.ts';
import { decodeValue, type Json } from '../model/values.ts';
import { type Arena, wordsFor } from '../trie/arena.ts';
import type { EntryIndex, Test } from '../trie/layout.ts';
import type { Memory, Section } from '../trie/memory.ts';

/*
 * directory   [ length, free index, 0 ] then each entry's record, or the next free index
 * record      key id, stamp                                      32 bits each
 *             JSON bytes << 8 | path length << 1 | has extras
 *             path                                               32 bits a test
 *             expires at, based on                               48 bits each, only with extras
 *             JSON                                               UTF-8
 * stamp       [ references, revision id, revision (2 words) ]    shared by the records of one write
 */
const FREE = 1;
const FIRST_ENTRY = 3;
const KEY = 0;
const STAMP = 1;
const SIZES = 2;
const HEADER_WORDS = 3;
const EXTRAS_WORDS = 3;
const REFERENCES = 0;
const REVISION_ID = 1;
const REVISION = 2;
const STAMP_WORDS = 4;
const WIDE = 6;
const PAGE_BITS = 8;
const PAGE_SIZE = 1 << PAGE_BITS;

/** What hangs off an entry's index. A value stays bytes until somebody reads it. */
export class Records {
  /** By entry index, in pages, so that entries which nobody reads take no room here. */
  private readonly decoded: ((Json | undefined)[] | undefined)[];
  private readonly directory: Section;
  private readonly arena: Arena;
  private readonly data: Section;
  /** Stamps that a new record may share, by the low bits of their revision. */
  private recentStamps = new Int32Array(1);

  constructor(memory: Memory, arena: Arena) {
    this.directory = memory.claim(FIRST_ENTRY);
    // A snapshot may name a stamp here, which this code would not keep up to date.
    this.directory.words[FIRST_ENTRY - 1] = 0;
    this.arena = arena;
    this.data = arena.section;
    this.decoded = new Array((this.directory.length >> PAGE_BITS) + 1).fill(undefined);
  }

  /** More than any entry's index. */
  get indexLimit(): number {
    return this.directory.length;
  }

  /** How many indexes are in use or free. */
  get indexCount(): number {
    return this.directory.length - FIRST_ENTRY;
  }

  /** Lets records share stamps though they come mixed from about this many revisions. */
  expectRevisions(count: number): void {
    this.recentStamps = new Int32Array(2 ** (32 - Math.clz32(count)));
  }

  add(keyId: number, path: readonly Test[], change: Change, json: string, position: Position): EntryIndex {
    const { expiresAt = 0, basedOn = 0 } = change;
    const hasExtras = expiresAt !== 0 || basedOn !== 0;
    const jsonLength = Buffer.byteLength(json);
    const jsonWord = HEADER_WORDS + path.length + (hasExtras ? EXTRAS_WORDS : 0);
    const stamp = this.retainStamp(position);
    const record = this.arena.allocate(jsonWord + wordsFor(jsonLength));
    const { words, bytes } = this.data;
    words[record + KEY] = keyId;
    words[record + STAMP] = stamp;
    words[record + SIZES] = (jsonLength << 8) | (path.length << 1) | Number(hasExtras);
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
    if (entry >> PAGE_BITS === this.decoded.length) this.decoded.push(undefined);
    return entry;
  }

  remove(entry: EntryIndex): void {
    const record = this.recordOf(entry);
    this.releaseStamp(this.data.words[record + STAMP]!);
    this.arena.free(record, this.jsonWordOf(record) + wordsFor(this.jsonLengthOf(record)) - record);
    this.directory.words[entry] = this.directory.words[FREE]!;
    this.directory.words[FREE] = entry;
    const page = this.decoded[entry >> PAGE_BITS];
    if (page) page[entry & (PAGE_SIZE - 1)] = undefined;
  }

  valueAt(entry: EntryIndex): Json {
    const value = this.decoded[entry >> PAGE_BITS]?.[entry & (PAGE_SIZE - 1)];
    return value !== undefined ? value : this.decode(entry);
  }

  jsonOf(entry: EntryIndex): string {
    const record = this.recordOf(entry);
    const start = 4 * this.jsonWordOf(record);
    return this.data.bytes.toString('utf8', start, start + this.jsonLengthOf(record));
  }

  jsonBytesOf(entry: EntryIndex): number {
    return this.jsonLengthOf(this.recordOf(entry));
  }

  keyIdOf(entry: EntryIndex): number {
    return this.data.words[this.recordOf(entry) + KEY]!;
  }

  positionOf(entry: EntryIndex): Position {
    const stamp = this.data.words[this.recordOf(entry) + STAMP]!;
    return { revision: this.revisionOf(stamp), revisionId: this.revisionIdOf(stamp) };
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
    // An array that only ever held numbers would unbox them, and each read would allocate.
    this.decoded[entry >> PAGE_BITS] ??= new Array(PAGE_SIZE).fill(undefined);
    this.decoded[entry >> PAGE_BITS]![entry & (PAGE_SIZE - 1)] = value;
    return value;
  }

  private retainStamp({ revision, revisionId }: Position): number {
    const slot = revision & (this.recentStamps.length - 1);
    let stamp = this.recentStamps[slot]!;
    if (stamp === 0 || this.revisionIdOf(stamp) !== revisionId || this.revisionOf(stamp) !== revision) {
      stamp = this.arena.allocate(STAMP_WORDS);
      this.data.words[stamp + REFERENCES] = 0;
      this.data.words[stamp + REVISION_ID] = revisionId;
      this.data.words[stamp + REVISION] = revision;
      this.data.words[stamp + REVISION + 1] = revision / 2 ** 32;
      this.recentStamps[slot] = stamp;
    }
    this.data.words[stamp + REFERENCES]!++;
    return stamp;
  }

  private releaseStamp(stamp: number): void {
    if (--this.data.words[stamp + REFERENCES]! > 0) return;
    const slot = this.revisionOf(stamp) & (this.recentStamps.length - 1);
    if (this.recentStamps[slot] === stamp) this.recentStamps[slot] = 0;
    this.arena.free(stamp, STAMP_WORDS);
  }

  private revisionOf(stamp: number): number {
    const { words } = this.data;
    return (words[stamp + REVISION]! >>> 0) + words[stamp + REVISION + 1]! * 2 ** 32;
  }

  private revisionIdOf(stamp: number): number {
    return this.data.words[stamp + REVISION_ID]! >>> 0;
  }

  private recordOf(entry: EntryIndex): number {
    return this.directory.words[entry]!;
  }

  private pathEndOf(record: number): number {
    return record + HEADER_WORDS + ((this.data.words[record + SIZES]! & 0xff) >> 1);
  }

  private hasExtras(record: number): boolean {
    return (this.data.words[record + SIZES]! & 1) === 1;
  }

  private jsonWordOf(record: number): number {
    return this.pathEndOf(record) + (this.hasExtras(record) ? EXTRAS_WORDS : 0);
  }

  private jsonLengthOf(record: number): number {
    return this.data.words[record + SIZES]! >>> 8;
  }

  private extraOf(entry: EntryIndex, offset: number): number {
    const record = this.recordOf(entry);
    return this.hasExtras(record) ? this.data.bytes.readUIntLE(4 * this.pathEndOf(record) + offset, WIDE) : 0;
  }
}
