import { Arena } from '../trie/arena.ts';
import { type EntryIndex, LANE_BITS, LANE_MASK, NO_ENTRY, type Test } from '../trie/layout.ts';
import { Memory, type Section } from '../trie/memory.ts';
import { NO_ID } from './string-table.ts';

/*
 * A walk mispredicts a branch or two, and that is most of its time. So the first read of a narrow
 * key unfolds its trie into a list that tests a whole pattern with one comparison (`lookup` and
 * `catalog` benchmarks). Lists are no part of a snapshot, and a change to a key drops its list.
 *
 *   signature   one word with a field of bits for each lane's value id
 *   list        [ mask, signature, entry ] ...    in order of precedence
 *               [ 0, 0, entry or 0 ]              the default, which always matches
 *
 * Where many patterns have only the last lane, as translations have only a language, the list ends
 * with [ 0, 0, -size ] and an entry for each id of that lane.
 */
const ROW = 3;
const MAX_ROWS = 24;
const MIN_INDEXED_PATTERNS = 8;
const MAX_INDEXED_BITS = 8;
/** A key with more entries than this cannot have a list. */
export const MAX_LISTED_ENTRIES: number = MAX_ROWS + 2 ** MAX_INDEXED_BITS;

/** What `match` returns when the list must first be built, and when the trie must be walked. */
export const UNLISTED = -1;
export const UNLISTABLE = -2;

export interface ListedPattern {
  path: Test[];
  entry: EntryIndex;
}

export class MatchLists {
  /** By lane. The last lane has the lowest bits. */
  private widths: number[] = [];
  private shifts: number[] = [];
  private lastLaneMask = 0;
  private arena!: Arena;
  private lists!: Section;
  /** By key id: where its list starts, 0 if it has none yet, or `UNLISTABLE`. */
  private starts!: Section;

  /** Gives each lane the bits that its highest id needs, as far as they go round. Says whether that voided all lists. */
  fit(highestIds: readonly number[]): boolean {
    const widths = highestIds.map((id) => 32 - Math.clz32(id));
    for (let excess = widths.reduce((sum, width) => sum + width, 0) - 32; excess > 0; excess--) {
      widths[widths.indexOf(Math.max(...widths))]!--;
    }
    if (this.arena && widths.every((width, lane) => width === this.widths[lane])) return false;
    const memory = new Memory();
    this.widths = widths;
    this.shifts = widths.map((_, lane) => widths.slice(lane + 1).reduce((sum, width) => sum + width, 0));
    this.lastLaneMask = (1 << (widths.at(-1) ?? 0)) - 1;
    this.arena = new Arena(memory);
    this.lists = this.arena.section;
    this.starts = memory.claim(1);
    return true;
  }

  /** An id too wide for its field counts as none, since no listed pattern has it. */
  field(lane: number, id: number): number {
    return id >> this.widths[lane]! === 0 ? id << this.shifts[lane]! : 0;
  }

  signatureOf(lanes: readonly Test[]): number {
    let signature = 0;
    for (let lane = 0; lane < lanes.length; lane++) signature |= this.field(lane, lanes[lane]! >> LANE_BITS);
    return signature;
  }

  /** The best live entry, or `NO_ENTRY`, `UNLISTED` or `UNLISTABLE`. */
  match(keyId: number, signature: number): number {
    if (keyId === NO_ID) return NO_ENTRY;
    const starts = this.starts.words;
    const start = keyId < starts.length ? starts[keyId]! : 0;
    if (start <= 0) return start === 0 ? UNLISTED : UNLISTABLE;
    const { words } = this.lists;
    let row = start;
    while ((signature & words[row]!) !== words[row + 1]) row += ROW;
    const entry = words[row + 2]!;
    return entry >= 0 ? entry : words[row + ROW + (signature & this.lastLaneMask)]!;
  }

  /** Takes a key's live patterns in order of precedence, or nothing if they are too many. */
  build(keyId: number, patterns: readonly ListedPattern[] | undefined): void {
    const list = patterns && this.unfold(patterns);
    const start = list ? this.arena.allocate(list.length) : UNLISTABLE;
    if (list) this.lists.words.set(list, start);
    this.starts.extendTo(keyId + 1);
    this.starts.words[keyId] = start;
  }

  drop(keyId: number): void {
    if (keyId >= this.starts.length) return;
    const start = this.starts.words[keyId]!;
    this.starts.words[keyId] = 0;
    if (start <= 0) return;
    const { words } = this.lists;
    let last = start;
    while (words[last] !== 0) last += ROW;
    this.arena.free(start, last + ROW - start + Math.max(0, -words[last + 2]!));
  }

  private unfold(patterns: readonly ListedPattern[]): number[] | undefined {
    const rows: number[] = [];
    let fallback = NO_ENTRY;
    let lastLaneRows = 0;
    for (const { path, entry } of patterns) {
      let mask = 0;
      let signature = 0;
      for (const test of path) {
        const width = this.widths[test & LANE_MASK]!;
        const shift = this.shifts[test & LANE_MASK]!;
        if ((test >> LANE_BITS) >> width !== 0) return undefined;
        mask |= ((1 << width) - 1) << shift;
        signature |= (test >> LANE_BITS) << shift;
      }
      if (mask === 0) fallback = entry;
      else rows.push(mask, signature, entry);
      if (mask !== 0 && mask === this.lastLaneMask) lastLaneRows++;
    }
    const isIndexed = lastLaneRows >= MIN_INDEXED_PATTERNS && this.lastLaneMask < 2 ** MAX_INDEXED_BITS;
    // Patterns with only the last lane rank lowest, so they are the last rows.
    const indexed = isIndexed ? rows.splice(-ROW * lastLaneRows) : undefined;
    if (rows.length > ROW * MAX_ROWS) return undefined;
    rows.push(0, 0, indexed ? -(this.lastLaneMask + 1) : fallback);
    if (!indexed) return rows;
    const byId = new Array<EntryIndex>(this.lastLaneMask + 1).fill(fallback);
    for (let row = 0; row < indexed.length; row += ROW) byId[indexed[row + 1]!] = indexed[row + 2]!;
    return rows.concat(byId);
  }
}
