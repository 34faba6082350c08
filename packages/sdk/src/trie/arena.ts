import type { Memory, Section } from './memory.ts';

const EXACT_SIZES = 32;
const SIZE_CLASSES = EXACT_SIZES + 8 * 26;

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

function sizeOfClass(list: number): number {
  const rank = list - EXACT_SIZES;
  return rank <= 0 ? list : (8 + (rank & 7)) << (2 + (rank >> 3));
}

/**
 * Hands out blocks of words. A freed block is the next one given out in its size class, so dead
 * space is reused at once and nothing ever needs compacting.
 *
 *     [ length | head of each class's free list | blocks ... ]
 */
export class Arena {
  readonly section: Section;

  constructor(memory: Memory) {
    this.section = memory.claim(1 + SIZE_CLASSES);
  }

  /** The block's contents are arbitrary. */
  allocate(size: number): number {
    const rounded = roundUp(size);
    const list = freeListOf(rounded);
    const { words, length } = this.section;
    const reused = words[list]!;
    if (reused !== 0) {
      words[list] = words[reused]!;
      return reused;
    }
    this.section.extendTo(length + rounded);
    return length;
  }

  /** The share of the arena that lies in free blocks. It visits each of them. */
  measureWaste(): number {
    const { words, length } = this.section;
    let free = 0;
    for (let list = 1; list <= SIZE_CLASSES; list++) {
      for (let block = words[list]!; block !== 0; block = words[block]!) free += sizeOfClass(list);
    }
    return free / length;
  }

  free(block: number, size: number): void {
    const list = freeListOf(roundUp(size));
    const { words } = this.section;
    words[block] = words[list]!;
    words[list] = block;
  }
}

export function wordsFor(bytes: number): number {
  return (bytes + 3) >> 2;
}
