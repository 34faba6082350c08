import type { Domain } from '../model/domains.ts';
import type { EntryAddress } from '../model/entries.ts';
import { slotOf } from '../model/patterns.ts';
import type { Arena } from '../trie/arena.ts';
import { CHANGE_SET_LANE, LANE_BITS, LANE_MASK, MARK_WORDS, type Marks, type Test } from '../trie/layout.ts';
import type { Memory } from '../trie/memory.ts';
import { Dictionary } from './dictionary.ts';
import { StringTable } from './string-table.ts';

/** Shared by all replicas, so that a view also notices when its replica is replaced. */
let lastEdition = 0;

const CHANGE_SETS: Domain = { name: 'change set', ignoreCase: false, parents: {} };

/** Translates between patterns and paths in the trie. */
export class Paths {
  /** In the order of the domains. */
  readonly dictionaries: Dictionary[] = [];
  readonly changeSets: Dictionary;
  /** A query's lanes when no value is given. */
  readonly blankLanes: number[] = [];
  /** Changes whenever a value gains or loses its id. Integers bound in another edition are void. */
  edition: number = ++lastEdition;
  private readonly domainIndexByLane: number[] = [];

  constructor(domains: readonly Domain[], memory: Memory, texts: Arena) {
    for (let index = domains.length - 1; index >= 0; index--) {
      const dictionary = new Dictionary(
        domains[index]!,
        new StringTable(memory, texts),
        this.blankLanes.length,
      );
      this.dictionaries.unshift(dictionary);
      for (let lane = dictionary.firstLane; lane <= dictionary.lastLane; lane++) {
        this.blankLanes.push(lane);
        this.domainIndexByLane.push(index);
      }
    }
    this.changeSets = new Dictionary(CHANGE_SETS, new StringTable(memory, texts), CHANGE_SET_LANE);
  }

  startEdition(): void {
    this.edition = ++lastEdition;
  }

  /** By lane. */
  highestIds(): number[] {
    return this.domainIndexByLane.map((index) => this.dictionaries[index]!.values.highestId);
  }

  /** Each path marks its test in the domain with the most values, which the fewest queries are likely to pass. */
  marksOf(paths: readonly Test[][]): Marks {
    const marks: Marks = [0, 0, 0, 0];
    const valueCount = (test: Test): number => this.dictionaryOf(test).values.count;
    for (const path of paths) {
      const rarest = path.reduce((best, test) => (valueCount(test) > valueCount(best) ? test : best));
      marks[this.domainIndexByLane[rarest & LANE_MASK]! % MARK_WORDS]! |= 1 << (rarest >> LANE_BITS);
    }
    return marks;
  }

  /** The address's path, or nothing if it has a value that no entry has. */
  find(address: EntryAddress): Test[] | undefined {
    const path = this.translate(address, (dictionary, value) => dictionary.testFor(value));
    return path.includes(0) ? undefined : path;
  }

  retain(address: EntryAddress): Test[] {
    return this.translate(address, (dictionary, value) => {
      const { count } = dictionary.values;
      const test = dictionary.retain(value);
      if (dictionary.values.count !== count) this.startEdition();
      return test;
    });
  }

  release(path: readonly Test[]): void {
    for (const test of path) {
      const dictionary = this.dictionaryOf(test);
      const { count } = dictionary.values;
      dictionary.release(test);
      if (dictionary.values.count !== count) this.startEdition();
    }
  }

  addressOf(key: string, path: readonly Test[]): EntryAddress {
    const slots: Record<string, string> = {};
    let changeSet: string | undefined;
    for (const test of path.toReversed()) {
      const dictionary = this.dictionaryOf(test);
      const value = dictionary.values.textOf(test >> LANE_BITS);
      if (dictionary === this.changeSets) changeSet = value;
      else slots[dictionary.domain.name] = value;
    }
    return { key, slots, changeSet };
  }

  dictionaryOf(test: Test): Dictionary {
    const lane = test & LANE_MASK;
    return lane === CHANGE_SET_LANE ? this.changeSets : this.dictionaries[this.domainIndexByLane[lane]!]!;
  }

  /** Whether a lane belongs to one of the domains, given as one bit each. */
  isLaneOf(lane: number, domainBits: number): boolean {
    return lane !== CHANGE_SET_LANE && (domainBits & (1 << this.domainIndexByLane[lane]!)) !== 0;
  }

  private translate(address: EntryAddress, testFor: (dictionary: Dictionary, value: string) => Test): Test[] {
    const path: Test[] = [];
    for (let index = this.dictionaries.length - 1; index >= 0; index--) {
      const dictionary = this.dictionaries[index]!;
      const value = slotOf(address.slots, dictionary.domain);
      if (value !== undefined) path.push(testFor(dictionary, value));
    }
    if (address.changeSet !== undefined) path.push(testFor(this.changeSets, address.changeSet));
    return path;
  }
}
