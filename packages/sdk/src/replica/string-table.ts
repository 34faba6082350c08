import { LIMITS } from '../model/limits.ts';
import { runAtOnce, type Steps } from '../model/steps.ts';
import { type Arena, wordsFor } from '../trie/arena.ts';
import { type Memory, Section } from '../trie/memory.ts';

/*
 * rows      [ length, count, free id, - ] then for each id [ hash, next in bucket, text, references ]
 * buckets   [ length ] then the first id of each bucket
 * text      a block of the shared arena: [ byte length, UTF-8 ... ]
 */
const ROW = 4;
const COUNT = 1;
const FREE = 2;
const HASH = 0;
const NEXT = 1;
const TEXT = 2;
const REFERENCES = 3;

/** A table this small is indexed whole on arrival, so that a miss needs no second look. */
const INDEX_AT_ONCE = 4096;
/** Growing the index past this would stall the event loop for over 10 ms. */
const MAX_INDEXED = 170_000;
/** Growing it up to here takes a few milliseconds at most. */
const MAX_INDEXED_QUICKLY = 40_000;
/** Hashing more strings than this into new buckets takes over a millisecond or two. */
const MAX_REHASHED_AT_ONCE = 2 ** 16;

export const NO_ID = 0;

function hashOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash ^ (hash >>> 15);
}

/** UTF-16 sorts the characters that start with these two bytes after those of four bytes. */
function weightOf(byte: number): number {
  return byte === 0xee || byte === 0xef ? byte + 8 : byte;
}

/**
 * Gives strings small ids, and takes an id back when its last reference goes. The table is flat, so
 * it loads without work. `index` is in front of it and learns each string on first use, because an
 * object without a prototype is the fastest string look-up that V8 has.
 */
export class StringTable {
  readonly index: Record<string, number> = Object.create(null);
  /** Whether a string that `index` lacks is surely absent. */
  isFullyIndexed: boolean;
  /** Set for a table that is filled beside running code. Only reads then make a large index grow. */
  sparesIndex = false;
  private indexed = 0;
  /** Word 1 onwards has a bit for each id that is in `index`. */
  private readonly indexedIds = new Section();
  private readonly rows: Section;
  private readonly buckets: Section;
  private readonly texts: Arena;

  constructor(memory: Memory, texts: Arena) {
    this.rows = memory.claim(ROW);
    this.buckets = memory.claim(1 + 8);
    this.texts = texts;
    this.isFullyIndexed = this.count <= INDEX_AT_ONCE;
    if (this.isFullyIndexed) this.forEachId((id) => this.remember(this.textOf(id), id));
  }

  get count(): number {
    return this.rows.words[COUNT]!;
  }

  /** It never falls. */
  get highestId(): number {
    return this.rows.length / ROW - 1;
  }

  /** What the ids that are free take, in rows and buckets. */
  get wastedWords(): number {
    return (this.highestId - this.count) * ROW + Math.max(0, this.bucketCount - 2 * this.count - 8);
  }

  /** Whether adding this many strings is quick. */
  hasRoomFor(added: number): boolean {
    return this.count <= MAX_REHASHED_AT_ONCE || this.count + added <= this.bucketCount;
  }

  /** Nobody may read the table between the steps. */
  *makeRoomFor(added: number): Steps<void> {
    if (!this.hasRoomFor(added)) yield* this.growBuckets();
  }

  find(text: string): number {
    const id = this.index[text];
    return id !== undefined ? id : this.learn(text);
  }

  /**
   * Like `find`, for a sweep over many strings. That would stall while `index` grew, and even asking
   * `index` for a string adds it to a table of V8's own, which grows in one piece too.
   */
  peek(text: string): number {
    return this.isFullyIndexed ? (this.index[text] ?? NO_ID) : this.probe(text);
  }

  /** Adds a reference, and the string if it is new. */
  retain(text: string): number {
    const id = (this.isIndexSpared ? this.peek(text) : this.find(text)) || this.add(text);
    this.rows.words[id * ROW + REFERENCES]!++;
    return id;
  }

  referencesTo(id: number): number {
    return this.rows.words[id * ROW + REFERENCES]!;
  }

  release(id: number): void {
    const rows = this.rows.words;
    const row = id * ROW;
    if (--rows[row + REFERENCES]! > 0) return;

    const buckets = this.buckets.words;
    const bucket = this.bucketOf(rows[row + HASH]!);
    if (buckets[bucket] === id) {
      buckets[bucket] = rows[row + NEXT]!;
    } else {
      let link = buckets[bucket]! * ROW + NEXT;
      while (rows[link] !== id) link = rows[link]! * ROW + NEXT;
      rows[link] = rows[row + NEXT]!;
    }
    this.forget(id);
    const block = rows[row + TEXT]!;
    this.texts.free(block, 1 + wordsFor(this.texts.section.words[block]!));
    // A hash would let a guess at the string be checked.
    rows[row + HASH] = 0;
    rows[row + NEXT] = rows[FREE]!;
    rows[FREE] = id;
    rows[COUNT]!--;
  }

  textOf(id: number): string {
    const block = this.rows.words[id * ROW + TEXT]!;
    const { words, bytes } = this.texts.section;
    return bytes.toString('utf8', 4 * block + 4, 4 * block + 4 + words[block]!);
  }

  /** Orders two strings as `<` does, without decoding them. */
  compare(a: number, b: number): number {
    const block = this.rows.words[b * ROW + TEXT]!;
    const { words, bytes } = this.texts.section;
    return this.compareWith(a, bytes, 4 * block + 4, words[block]!);
  }

  compareWith(id: number, other: Uint8Array, start: number, length: number): number {
    const block = this.rows.words[id * ROW + TEXT]!;
    const { words, bytes } = this.texts.section;
    const shared = Math.min(length, words[block]!);
    for (let offset = 0; offset < shared; offset++) {
      const own = bytes[4 * block + 4 + offset]!;
      if (own !== other[start + offset]) return weightOf(own) - weightOf(other[start + offset]!);
    }
    return words[block]! - length;
  }

  forEachId(visit: (id: number) => void): void {
    for (let id = 1; id * ROW < this.rows.length; id++) if (this.referencesTo(id) > 0) visit(id);
  }

  private get isIndexSpared(): boolean {
    return this.sparesIndex && this.indexed >= MAX_INDEXED_QUICKLY;
  }

  private get bucketCount(): number {
    return this.buckets.length - 1;
  }

  private learn(text: string): number {
    const id = this.probe(text);
    if (id !== NO_ID) this.remember(text, id);
    return id;
  }

  private probe(text: string): number {
    if (this.isFullyIndexed || text.length > LIMITS.keyBytes) return NO_ID;
    const hash = hashOf(text);
    const rows = this.rows.words;
    for (let id = this.buckets.words[this.bucketOf(hash)]!; id !== NO_ID; id = rows[id * ROW + NEXT]!) {
      if (rows[id * ROW + HASH] === hash && this.textOf(id) === text) return id;
    }
    return NO_ID;
  }

  private remember(text: string, id: number): void {
    if (this.indexed < MAX_INDEXED) {
      this.index[text] = id;
      this.indexed++;
      this.indexedIds.extendTo(2 + (id >> 5));
      this.indexedIds.words[1 + (id >> 5)]! |= 1 << id;
    } else {
      this.isFullyIndexed = false;
    }
  }

  private forget(id: number): void {
    const { words, length } = this.indexedIds;
    const word = 1 + (id >> 5);
    if (word >= length || (words[word]! & (1 << id)) === 0) return;
    words[word]! ^= 1 << id;
    this.indexed--;
    delete this.index[this.textOf(id)];
  }

  private add(text: string): number {
    const byteLength = Buffer.byteLength(text);
    const block = this.texts.allocate(1 + wordsFor(byteLength));
    this.texts.section.words[block] = byteLength;
    this.texts.section.bytes.write(text, 4 * block + 4);

    if (this.count >= this.bucketCount) runAtOnce(this.growBuckets());
    const reused = this.rows.words[FREE]!;
    const id = reused || this.rows.length / ROW;
    this.rows.extendTo((id + 1) * ROW);
    const rows = this.rows.words;
    if (reused) rows[FREE] = rows[id * ROW + NEXT]!;
    rows[id * ROW + HASH] = hashOf(text);
    rows[id * ROW + TEXT] = block;
    rows[COUNT]!++;
    this.link(id);
    if (this.isIndexSpared) this.isFullyIndexed = false;
    else this.remember(text, id);
    return id;
  }

  private bucketOf(hash: number): number {
    return 1 + (hash & (this.buckets.length - 2));
  }

  private link(id: number): void {
    const bucket = this.bucketOf(this.rows.words[id * ROW + HASH]!);
    this.rows.words[id * ROW + NEXT] = this.buckets.words[bucket]!;
    this.buckets.words[bucket] = id;
  }

  private *growBuckets(): Steps<void> {
    const words = new Int32Array(2 * this.buckets.length - 1);
    words[0] = words.length;
    this.buckets.adopt(words);
    for (let id = 1; id <= this.highestId; id++) {
      if (this.referencesTo(id) > 0) this.link(id);
      if (id % 1024 === 0) yield;
    }
  }
}
