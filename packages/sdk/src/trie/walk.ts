import {
  CHANGE_SET_LANE,
  END,
  type EntryIndex,
  LANE_MASK,
  laneOfEdge,
  NO_ENTRY,
  type Query,
  type Target,
  type Test,
} from './layout.ts';
import { forEachInTable, tableGet } from './table.ts';

/** The best match under a node. Edges stand in order of precedence, so that is the first one. */
export function bestMatch(words: Int32Array, node: number, query: Query): EntryIndex {
  const { lanes } = query;
  for (let at = node; ; at += 2) {
    const test = words[at]!;
    let target: Target;
    if (test > 0) {
      if (lanes[test & LANE_MASK] !== test) continue;
      target = words[at + 1]!;
    } else if (test === END) {
      return words[at + 1]!;
    } else if (test === ~CHANGE_SET_LANE) {
      target = firstActive(words, words[at + 1]!, query);
    } else {
      target = tableGet(words, words[at + 1]!, lanes[~test]!);
    }
    if (target < 0) return -target;
    if (target === 0) continue;
    const entry = bestMatch(words, target, query);
    if (entry !== NO_ENTRY) return entry;
  }
}

function firstActive(words: Int32Array, table: number, query: Query): Target {
  let best: Target = 0;
  let bestName = '';
  for (let index = 0; index < query.changeSetCount; index++) {
    const target = tableGet(words, table, query.changeSetTests[index]!);
    const name = query.changeSetNames[index]!;
    if (target !== 0 && (best === 0 || name < bestName)) {
      best = target;
      bestName = name;
    }
  }
  return best;
}

export function childOf(words: Int32Array, node: Target, test: Test): Target {
  if (node <= 0) return 0;
  for (let at = node; words[at] !== END; at += 2) {
    if (words[at] === test) return words[at + 1]!;
    if (words[at] === ~(test & LANE_MASK)) return tableGet(words, words[at + 1]!, test);
  }
  return 0;
}

/** The entry whose path is exactly this one. */
export function entryAt(words: Int32Array, root: Target, path: readonly Test[]): EntryIndex {
  let target = root;
  for (const test of path) target = childOf(words, target, test);
  if (target <= 0) return 0 - target;
  while (words[target] !== END) target += 2;
  return words[target + 1]!;
}

/** Which edges to follow in a lane: those with these tests, or all. */
export type EdgeChoice = (lane: number, depth: number) => readonly Test[] | 'all';

/** Lists the entries that the chosen edges reach. Of two that can match one query, the better comes first. */
export function collect(words: Int32Array, root: Target, choose: EdgeChoice): EntryIndex[] {
  const entries: EntryIndex[] = [];
  const visit = (target: Target, depth: number): void => {
    if (target < 0) entries.push(-target);
    if (target <= 0) return;
    let at = target;
    for (; words[at] !== END; at += 2) {
      const test = words[at]!;
      const next = words[at + 1]!;
      const chosen = choose(laneOfEdge(test), depth);
      if (test > 0) {
        if (chosen === 'all' || chosen.includes(test)) visit(next, depth + 1);
      } else if (chosen === 'all') {
        forEachInTable(words, next, (slot) => visit(words[slot + 1]!, depth + 1));
      } else {
        for (const wanted of chosen) visit(tableGet(words, next, wanted), depth + 1);
      }
    }
    if (words[at + 1] !== NO_ENTRY) entries.push(words[at + 1]!);
  };
  visit(root, 0);
  return entries;
}
