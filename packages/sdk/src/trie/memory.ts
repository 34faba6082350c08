import { KeyfallError } from '../model/errors.ts';
import type { Steps } from '../model/steps.ts';

/** Keeps every byte offset a small integer. */
export const MAX_SECTION_WORDS: number = 2 ** 29 - 1;

/** Copying this much takes well under a millisecond. */
const WORDS_PER_STEP = 2 ** 17;
/** A larger section takes too long to move in one piece. */
const MAX_WORDS_MOVED_AT_ONCE = 2 ** 19;

/** The room for a finished section. With a little to spare, the first deltas do not move it. */
export function roomFor(length: number): number {
  return Math.min(MAX_SECTION_WORDS, length + (length >> 6) + 64);
}

/** A growable array of 32-bit words. Word 0 counts the words in use, so the array is its own snapshot. */
export class Section {
  words: Int32Array<ArrayBuffer>;
  bytes: Buffer<ArrayBuffer>;
  /** While it is first filled, it grows by half, which is quick. Later it grows by an eighth, which wastes little. */
  private isFinished: boolean;

  constructor(loaded?: Int32Array<ArrayBuffer>) {
    this.words = loaded ?? Int32Array.of(1);
    this.bytes = Buffer.from(this.words.buffer);
    this.isFinished = loaded !== undefined;
  }

  get length(): number {
    return this.words[0]!;
  }

  /** New words are zero. This may replace `words` and `bytes`, so read them afterwards. */
  extendTo(length: number): void {
    if (length <= this.length) return;
    if (length > this.words.length) {
      if (length > MAX_SECTION_WORDS) {
        throw new KeyfallError('LIMIT_EXCEEDED', 'A namespace holds at most 2 GiB. Split it into several.');
      }
      const words = new Int32Array(this.roomToGrowTo(length));
      words.set(this.words.subarray(0, this.length));
      this.adopt(words);
    }
    this.words[0] = length;
  }

  adopt(words: Int32Array<ArrayBuffer>): void {
    this.words = words;
    this.bytes = Buffer.from(words.buffer);
  }

  get isLarge(): boolean {
    return this.length > MAX_WORDS_MOVED_AT_ONCE;
  }

  /** Whether adding this many words is quick. It never asks for more room than half of what growing gives. */
  hasRoomFor(added: number): boolean {
    const wanted = this.length + Math.min(added, this.length >> 4);
    return !this.isLarge || Math.min(MAX_SECTION_WORDS, wanted) <= this.words.length;
  }

  /** Like the other methods that take steps, it needs a section that does not change between them. */
  *makeRoomFor(added: number): Steps<void> {
    if (!this.hasRoomFor(added)) this.adopt(yield* this.copy(this.roomToGrowTo(this.length)));
  }

  /** Gives back the room that filling it left over. */
  *finish(): Steps<void> {
    this.isFinished = true;
    if (this.words.length > roomFor(this.length)) this.adopt(yield* this.copy(roomFor(this.length)));
  }

  *copy(room: number = this.words.length): Steps<Int32Array<ArrayBuffer>> {
    const { words, length } = this;
    const copy = new Int32Array(room);
    for (let start = 0; start < length; start += WORDS_PER_STEP)
      yield copy.set(words.subarray(start, Math.min(length, start + WORDS_PER_STEP)), start);
    return copy;
  }

  private roomToGrowTo(length: number): number {
    return Math.min(MAX_SECTION_WORDS, length + (length >> (this.isFinished ? 3 : 1)) + 16);
  }
}

/**
 * All of a replica's state. Its parts claim their sections in a fixed order, so loading a snapshot
 * is building the same parts over the sections that arrived.
 */
export class Memory {
  readonly sections: Section[];
  private claimed = 0;

  constructor(loaded: Int32Array<ArrayBuffer>[] = []) {
    this.sections = loaded.map((words) => new Section(words));
  }

  claim(headerWords: number): Section {
    if (this.claimed === this.sections.length) this.sections.push(new Section());
    const section = this.sections[this.claimed++]!;
    section.extendTo(headerWords);
    return section;
  }

  get wordCount(): number {
    let count = 0;
    for (const section of this.sections) count += section.length;
    return count;
  }

  *copy(): Steps<Memory> {
    const copies: Int32Array<ArrayBuffer>[] = [];
    for (const section of this.sections) copies.push(yield* section.copy());
    return new Memory(copies);
  }
}
