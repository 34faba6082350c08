import type { Arena } from './arena.ts';
import {
  CHANGE_SET_LANE,
  END,
  type EntryIndex,
  endOfNode,
  LANE_MASK,
  laneOfEdge,
  MAX_INLINE_EDGES,
  type Target,
  type Test,
} from './layout.ts';
import { createTable, forEachInTable, tableSet, tableSize } from './table.ts';
import { childOf } from './walk.ts';

/**
 * Puts an entry at the end of a path, or with `NO_ENTRY` removes the one there, and returns the new
 * root. Only the nodes on the path are touched, and a node is never wider than its lanes allow.
 */
export function assign(
  arena: Arena,
  root: Target,
  path: readonly Test[],
  entry: EntryIndex,
  depth = 0,
): Target {
  const { words } = arena.section;
  if (depth === path.length) {
    if (root <= 0) return 0 - entry;
    words[endOfNode(words, root) + 1] = entry;
    return root;
  }
  const test = path[depth]!;
  const child = childOf(words, root, test);
  const changed = assign(arena, child, path, entry, depth + 1);
  if (changed === child) return root;
  return setEdge(arena, root > 0 ? root : createNode(arena, 0 - root), test, changed);
}

function createNode(arena: Arena, entry: EntryIndex): number {
  const node = arena.allocate(2);
  arena.section.words[node] = END;
  arena.section.words[node + 1] = entry;
  return node;
}

function setEdge(arena: Arena, node: number, test: Test, target: Target): Target {
  const { words } = arena.section;
  const lane = test & LANE_MASK;
  let first = node;
  while (words[first] !== END && laneOfEdge(words[first]!) < lane) first += 2;

  if (words[first] === ~lane) {
    return retarget(arena, node, first, tableSet(arena, words[first + 1]!, test, target));
  }
  let after = first;
  for (; words[after] !== END && laneOfEdge(words[after]!) === lane; after += 2) {
    if (words[after] === test) return retarget(arena, node, after, target);
  }
  if (lane !== CHANGE_SET_LANE && after - first < 2 * MAX_INLINE_EDGES) {
    return splice(arena, node, after, after, test, target);
  }
  let table = tableSet(arena, createTable(arena), test, target);
  for (let at = first; at < after; at += 2) table = tableSet(arena, table, words[at]!, words[at + 1]!);
  return splice(arena, node, first, after, ~lane, table);
}

function retarget(arena: Arena, node: number, edge: number, target: Target): Target {
  if (target === 0) return splice(arena, node, edge, edge + 2, END, 0);
  arena.section.words[edge + 1] = target;
  return node;
}

/** Replaces the edges in [from, to) with one edge, or with none if its target is 0. */
function splice(arena: Arena, node: number, from: number, to: number, test: Test, target: Target): Target {
  const end = endOfNode(arena.section.words, to) + 2;
  const size = from - node + (target === 0 ? 0 : 2) + end - to;
  // A node without edges gives way to its own entry.
  const result = size === 2 ? 0 - arena.section.words[end - 1]! : arena.allocate(size);
  if (result > 0) {
    const { words } = arena.section;
    let write = result;
    for (let read = node; read < from; read++) words[write++] = words[read]!;
    if (target !== 0) {
      words[write++] = test;
      words[write++] = target;
    }
    for (let read = to; read < end; read++) words[write++] = words[read]!;
  }
  arena.free(node, end - node);
  return result;
}

/** Copies a trie into another arena, each node just before its children, so that a walk stays local. */
export function copyTrie(source: Int32Array, root: Target, arena: Arena): Target {
  if (root <= 0) return root;
  const copyBlock = (block: number, size: number): number => {
    const copy = arena.allocate(size);
    const { words } = arena.section;
    for (let offset = 0; offset < size; offset++) words[copy + offset] = source[block + offset]!;
    return copy;
  };
  const copyChild = (edge: number, moved: number): void => {
    const child = copyTrie(source, source[edge + 1]!, arena);
    arena.section.words[edge + moved + 1] = child;
  };
  const end = endOfNode(source, root);
  const node = copyBlock(root, end + 2 - root);
  for (let edge = root; edge < end; edge += 2) {
    if (source[edge]! > 0) {
      copyChild(edge, node - root);
      continue;
    }
    const table = source[edge + 1]!;
    const copy = copyBlock(table, tableSize(source, table));
    arena.section.words[edge + node - root + 1] = copy;
    forEachInTable(source, table, (slot) => copyChild(slot, copy - table));
  }
  return node;
}
