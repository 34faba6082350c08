import { KeyfallError } from '../model/errors.ts';

/** Keeps every byte offset a small integer. */
export const MAX_SECTION_WORDS: number = 2 ** 29 - 1;

/** A growable array of 32-bit words. Word 0 counts the words in use, so the array is its own snapshot. */
export class Section {
  words: Int32Array<ArrayBuffer>;
  bytes: Buffer<ArrayBuffer>;

  constructor(words: Int32Array<ArrayBuffer> = Int32Array.of(1)) {
    this.words = words;
    this.bytes = Buffer.from(words.buffer);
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
      const words = new Int32Array(Math.min(MAX_SECTION_WORDS, length + (length >> 1) + 16));
      words.set(this.words.subarray(0, this.length));
      this.adopt(words);
    }
    this.words[0] = length;
  }

  adopt(words: Int32Array<ArrayBuffer>): void {
    this.words = words;
    this.bytes = Buffer.from(words.buffer);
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
}
