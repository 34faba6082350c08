import type { Arena } from './arena.ts';
import { CHANGE_SET_LANE, LANE_MASK, MAX_INLINE_EDGES, type Target, type Test } from './layout.ts';

const HEADER = 2;
const MIN_BITS = 2;

/** Ids are dense, and the golden ratio spreads dense numbers with almost no collisions. */
function homeOf(test: Test, shift: number): number {
  return Math.imul(test >> 8, 0x9e3779b1) >>> shift;
}

/** The slot that holds the test, or else the empty one where it belongs. */
function slotFor(words: Int32Array, table: number, test: Test): number {
  const shift = words[table]!;
  for (let index = homeOf(test, shift); ; index = (index + 1) & (-1 >>> shift)) {
    const slot = table + HEADER + 2 * index;
    const found = words[slot];
    if (found === test || found === 0) return slot;
  }
}

export function tableGet(words: Int32Array, table: number, test: Test): Target {
  return words[slotFor(words, table, test) + 1]!;
}

export function tableSize(words: Int32Array, table: number): number {
  return HEADER + (2 << (32 - words[table]!));
}

export function forEachInTable(words: Int32Array, table: number, visit: (slot: number) => void): void {
  for (let slot = table + HEADER, end = table + tableSize(words, table); slot < end; slot += 2) {
    if (words[slot] !== 0) visit(slot);
  }
}

export function createTable(arena: Arena, bits: number = MIN_BITS): number {
  const size = HEADER + (2 << bits);
  const table = arena.allocate(size);
  arena.section.words.fill(0, table, table + size)[table] = 32 - bits;
  return table;
}

function isCrowded(count: number, bits: number): boolean {
  return count * 8 > 5 << bits;
}

/** How many more words a table takes than its edges would, had none ever been removed. */
function slackOf(count: number, bits: number, test: Test): number {
  if (count === 0) return 0;
  if (count <= MAX_INLINE_EDGES && (test & LANE_MASK) !== CHANGE_SET_LANE)
    return 2 + HEADER + (2 << bits) - 2 * count;
  let needed = bits;
  while (needed > MIN_BITS && !isCrowded(count, needed - 1)) needed--;
  return (2 << bits) - (2 << needed);
}

/** Sets or, with a target of 0, removes. Returns where the table now is, or 0 when it is empty and freed. */
export function tableSet(arena: Arena, table: number, test: Test, target: Target): number {
  const { words } = arena.section;
  const slot = slotFor(words, table, test);
  const oldCount = words[table + 1]!;
  const count = oldCount + Number(target !== 0) - Number(words[slot] !== 0);
  words[table + 1] = count;
  if (target === 0) {
    vacate(words, table, slot);
  } else {
    words[slot] = test;
    words[slot + 1] = target;
  }
  const oldBits = 32 - words[table]!;
  const bits = oldBits + Number(isCrowded(count, oldBits)) - Number(count * 8 < 1 << oldBits);
  arena.noteWaste(slackOf(count, bits, test) - slackOf(oldCount, oldBits, test));
  if (count > 0) return bits === oldBits ? table : resize(arena, table, bits);
  arena.free(table, tableSize(words, table));
  return 0;
}

/** Moves later edges back into the gap, so that no probe stops short and no tombstones pile up. */
function vacate(words: Int32Array, table: number, slot: number): void {
  const shift = words[table]!;
  const mask = -1 >>> shift;
  const first = table + HEADER;
  let gap = (slot - first) >> 1;
  for (let index = (gap + 1) & mask; words[first + 2 * index] !== 0; index = (index + 1) & mask) {
    const from = first + 2 * index;
    if (((index - homeOf(words[from]!, shift)) & mask) < ((index - gap) & mask)) continue;
    words.copyWithin(first + 2 * gap, from, from + 2);
    gap = index;
  }
  words[first + 2 * gap] = 0;
  words[first + 2 * gap + 1] = 0;
}

function resize(arena: Arena, table: number, bits: number): number {
  const resized = createTable(arena, bits);
  const { words } = arena.section;
  words[resized + 1] = words[table + 1]!;
  forEachInTable(words, table, (from) => {
    const to = slotFor(words, resized, words[from]!);
    words[to] = words[from]!;
    words[to + 1] = words[from + 1]!;
  });
  arena.free(table, tableSize(words, table));
  return resized;
}
