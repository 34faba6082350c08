import type { Memory, Section } from './memory.ts';

const EXACT_SIZES = 32;
const SIZE_CLASSES = EXACT_SIZES + 8 * 26;
const WASTED = 1;

/** Small blocks get their exact size, and larger ones round up by at most an eighth. */
function roundUp(size: number): number {
  if (size <= EXACT_SIZES) return size;
  const step = 1 << (28 - Math.clz32(size));
  return (size + step - 1) & -step;
}

function freeListOf(rounded: number): number {
  if (rounded <= EXACT_SIZES) return rounded;
  const shift = 28 - Math.clz32(rounded);
  return EXACT_SIZES + (shift - 2) * 8 + ((rounded >> shift) & 7);
}

/**
 * Hands out blocks of at least two words. A freed block is wiped, so that no snapshot shows what it
 * held, and is the next one given out in its size class.
 *
 *     [ length | wasted words | head of the free list of each class from 2 | blocks ... ]
 */
export class Arena {
  readonly section: Section;

  constructor(memory: Memory) {
    this.section = memory.claim(1 + SIZE_CLASSES);
  }

  /** The words in free blocks, and those that `noteWaste` was told of. */
  get wastedWords(): number {
    return this.section.words[WASTED]!;
  }

  noteWaste(words: number): void {
    this.section.words[WASTED]! += words;
  }

  /** The block's contents are arbitrary. */
  allocate(size: number): number {
    const rounded = roundUp(size);
    const list = freeListOf(rounded);
    const { words, length } = this.section;
    const reused = words[list]!;
    if (reused !== 0) {
      words[list] = words[reused]!;
      this.noteWaste(-rounded);
      return reused;
    }
    this.section.extendTo(length + rounded);
    return length;
  }

  free(block: number, size: number): void {
    const rounded = roundUp(size);
    const list = freeListOf(rounded);
    const { words } = this.section;
    // For a few words, a loop is quicker than the call (`core` benchmarks).
    if (size > EXACT_SIZES) words.fill(0, block, block + size);
    else for (let at = block; at < block + size; at++) words[at] = 0;
    this.noteWaste(rounded);
    words[block] = words[list]!;
    words[list] = block;
  }
}

export function wordsFor(bytes: number): number {
  return (bytes + 3) >> 2;
}
