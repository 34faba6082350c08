/*
 * Each key's patterns form a trie over lanes. A lane is one generation of one domain, and lanes are
 * numbered in order of precedence: the rightmost domain first, and a child before its parent. That
 * makes a parent just one more value to compare, and the first hit the best match.
 *
 * A pattern is a path of tests, one for each explicit slot. Wildcards take no room and no time.
 *
 *   test     value id << 8 | lane      matches when query.lanes[lane] equals it
 *   target   > 0 a node, < 0 an entry (negated), 0 nothing
 *   node     [ test, target ] ... [ END, entry or 0 ]       edges sorted by lane
 *   table    [ shift, count ] [ test, target ] ...          open addressing
 *
 * A lane with many edges has the one edge [ ~lane, table ] instead. A staged entry's path ends with
 * a test in the change-set lane, which always has a table, so ordinary reads skip it in one step.
 */

export const END = 0;
export const LANE_BITS = 8;
export const LANE_MASK: number = (1 << LANE_BITS) - 1;
export const CHANGE_SET_LANE: number = LANE_MASK;
export const MAX_VALUE_ID: number = 2 ** (31 - LANE_BITS) - 1;

/** Up to here, scanning a lane's edges beats hashing (`lookup` benchmarks). */
export const MAX_INLINE_EDGES = 8;

export type Test = number;
export type Target = number;
/** From 1. */
export type EntryIndex = number;
export const NO_ENTRY = 0;

/** A set of domain values, in which each is bit (value id % 32) of word (domain index % 4). */
export type Marks = [number, number, number, number];
export const MARK_WORDS = 4;

/** A resolver's values, as the integers of one replica. */
export class Query {
  /** The test that passes in each lane. */
  readonly lanes: number[];
  /** Its values, as screens see them. */
  readonly marks: Marks = [0, 0, 0, 0];
  /** One bit for each ignored domain. */
  ignored = 0;
  changeSetCount = 0;
  /** Only the first `changeSetCount` count, so that reusing a query allocates nothing. */
  readonly changeSetTests: Test[] = [];
  readonly changeSetNames: string[] = [];

  constructor(blankLanes: readonly number[]) {
    this.lanes = blankLanes.slice();
  }

  /** A test of 0 stands for a change set without entries. */
  activate(name: string, test: Test): void {
    if (test === 0) return;
    this.changeSetTests[this.changeSetCount] = test;
    this.changeSetNames[this.changeSetCount++] = name;
  }
}

export function laneOfEdge(test: Test): number {
  return test < 0 ? ~test : test & LANE_MASK;
}

export function endOfNode(words: Int32Array, node: number): number {
  let at = node;
  while (words[at] !== END) at += 2;
  return at;
}

export function isStaged(path: readonly Test[]): boolean {
  return path.length > 0 && (path[path.length - 1]! & LANE_MASK) === CHANGE_SET_LANE;
}
