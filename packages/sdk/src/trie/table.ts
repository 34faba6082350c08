import type { Arena } from './arena.ts';
import type { Target, Test } from './layout.ts';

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

/** Sets or, with a target of 0, removes. Returns where the table now is, or 0 when it is empty and freed. */
export function tableSet(arena: Arena, table: number, test: Test, target: Target): number {
  const { words } = arena.section;
  const slot = slotFor(words, table, test);
  const count = words[table + 1]! + Number(target !== 0) - Number(words[slot] !== 0);
  words[table + 1] = count;
  if (target === 0) {
    vacate(words, table, slot);
  } else {
    words[slot] = test;
    words[slot + 1] = target;
  }
  if (count === 0) {
    arena.free(table, tableSize(words, table));
    return 0;
  }
  const bits = 32 - words[table]!;
  if (count * 8 > 5 << bits) return resize(arena, table, bits + 1);
  return count * 8 < 1 << bits ? resize(arena, table, bits - 1) : table;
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
