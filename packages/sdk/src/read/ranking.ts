import type { Replica } from '../replica/replica.ts';
import {
  CHANGE_SET_LANE,
  type EntryIndex,
  isStaged,
  LANE_MASK,
  type Query,
  type Test,
} from '../trie/layout.ts';
import { contenders } from './contenders.ts';

/** An entry that matches a query once its ignored domains are left open. */
export interface Candidate {
  entry: EntryIndex;
  /** The pattern's path, without the change set. */
  tests: Test[];
  /** The lanes of the slots that count in ranking, best first. */
  rank: number[];
  /** The change set's place among the active ones. A live entry comes after them all. */
  changeSetOrder: number;
}

/** The entries of a key that match. Ignored domains are left open, from `openFromDepth` slots into the pattern. */
export function matchingEntries(
  replica: Replica,
  keyId: number,
  query: Query,
  openFromDepth: number,
): EntryIndex[] {
  const active = [...new Set(query.changeSetTests.slice(0, query.changeSetCount))];
  return replica.entriesOf(keyId, (lane, depth) => {
    if (lane === CHANGE_SET_LANE) return active;
    return depth >= openFromDepth && replica.paths.isLaneOf(lane, query.ignored)
      ? 'all'
      : [query.lanes[lane]!];
  });
}

export function toCandidate(replica: Replica, entry: EntryIndex, query: Query): Candidate {
  const tests = replica.records.pathOf(entry);
  let changeSetOrder = query.changeSetCount;
  if (isStaged(tests)) {
    const name = query.changeSetNames[query.changeSetTests.indexOf(tests.pop()!)]!;
    changeSetOrder = query.changeSetNames.slice(0, query.changeSetCount).sort().indexOf(name);
  }
  const rank = tests
    .map((test) => test & LANE_MASK)
    .filter((lane) => !replica.paths.isLaneOf(lane, query.ignored));
  return { entry, tests, rank, changeSetOrder };
}

/** The first lane that only one of the two has. It decides in favour of the one that has it. */
export function decidingLane(a: Candidate, b: Candidate): number | undefined {
  for (let index = 0; index < Math.max(a.rank.length, b.rank.length); index++) {
    const lanes = [a.rank[index] ?? CHANGE_SET_LANE, b.rank[index] ?? CHANGE_SET_LANE];
    if (lanes[0] !== lanes[1]) return Math.min(...lanes);
  }
  return undefined;
}

export function samePattern(a: Candidate, b: Candidate): boolean {
  return a.tests.length === b.tests.length && a.tests.every((test, index) => test === b.tests[index]);
}

/**
 * The try that lets ignored domains match. It leaves out patterns whose rightmost slot is ignored, and
 * gives the best of the others, with whether a different pattern ranks the same.
 */
export function secondTry(
  replica: Replica,
  keyId: number,
  query: Query,
): { best?: Candidate; isTied: boolean } {
  let best: Candidate | undefined;
  let isTied = false;
  for (const entry of contenders(replica, keyId, query)) {
    const candidate = toCandidate(replica, entry, query);
    const lane = best && decidingLane(candidate, best);
    if (!best || (lane !== undefined && candidate.rank.includes(lane))) {
      best = candidate;
      isTied = false;
    } else if (lane === undefined) {
      if (!samePattern(candidate, best)) isTied = true;
      else if (candidate.changeSetOrder < best.changeSetOrder) best = candidate;
    }
  }
  return { best, isTied };
}
