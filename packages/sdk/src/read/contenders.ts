import type { Replica } from '../replica/replica.ts';
import {
  CHANGE_SET_LANE,
  END,
  type EntryIndex,
  laneOfEdge,
  NO_ENTRY,
  type Query,
  type Target,
} from '../trie/layout.ts';
import { forEachInTable, tableGet } from '../trie/table.ts';

/** Two patterns of one rank are enough to show a tie. */
const MAX_PATTERNS = 2;

/**
 * Of the entries that match once ignored domains are left open, those of the first two patterns that rank best.
 * An ignored domain may have 100,000 values, so the walk ranks by lanes alone and reads no entry's record.
 */
export function contenders(replica: Replica, keyId: number, query: Query): EntryIndex[] {
  const { words } = replica.nodes;
  const active = [...new Set(query.changeSetTests.slice(0, query.changeSetCount))];
  /** The lanes on the way here that are not ignored. */
  const rank: number[] = [];
  let bestRank: number[] = [];
  let best: EntryIndex[] = [];
  let patterns = 0;

  /** Whether the pattern that ends here is among the best so far. It drops those that it outranks. */
  const admits = (): boolean => {
    let index = 0;
    while (index < rank.length && rank[index] === bestRank[index]) index++;
    const own = index < rank.length ? rank[index]! : CHANGE_SET_LANE;
    const other = index < bestRank.length ? bestRank[index]! : CHANGE_SET_LANE;
    if (own < other) [bestRank, best, patterns] = [[...rank], [], 0];
    return own <= other && patterns++ < MAX_PATTERNS;
  };

  const visit = (target: Target, isRoot: boolean): void => {
    if (target < 0 && admits()) best.push(-target);
    if (target <= 0) return;
    let staged: EntryIndex[] | undefined;
    let at = target;
    for (; words[at] !== END; at += 2) {
      const test = words[at]!;
      const next = words[at + 1]!;
      const lane = laneOfEdge(test);
      if (lane === CHANGE_SET_LANE) {
        staged = active.map((each) => 0 - tableGet(words, next, each)).filter((entry) => entry !== NO_ENTRY);
      } else if (!replica.paths.isLaneOf(lane, query.ignored)) {
        rank.push(lane);
        if (test < 0) visit(tableGet(words, next, query.lanes[lane]!), false);
        else if (test === query.lanes[lane]) visit(next, false);
        rank.pop();
      } else if (!isRoot) {
        if (test < 0) forEachInTable(words, next, (slot) => visit(words[slot + 1]!, false));
        else visit(next, false);
      }
    }
    const live = words[at + 1]!;
    if ((live === NO_ENTRY && !staged?.length) || !admits()) return;
    best.push(...(staged ?? []), ...(live === NO_ENTRY ? [] : [live]));
  };

  visit(replica.rootOf(keyId), true);
  return best;
}
