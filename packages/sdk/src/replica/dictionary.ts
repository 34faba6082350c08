import { type Domain, levelsOf, lineageOf, relativesOf } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import type { Steps } from '../model/steps.ts';
import { LANE_BITS, MAX_VALUE_ID, type Test } from '../trie/layout.ts';
import { NO_ID, type StringTable } from './string-table.ts';

/** Enough for the spellings that real traffic has, and all that other traffic can leave behind. */
const MAX_SPELLINGS = 1024;
const MAX_SPELLING_LENGTH = 64;

/** The values of one domain, and the lanes that they take. */
export class Dictionary {
  readonly domain: Domain;
  readonly name: string;
  readonly values: StringTable;
  readonly firstLane: number;
  /** The lane of values without a parent. */
  readonly lastLane: number;
  /** The values that `parents` names have the ids from 1 to this. */
  private readonly lastRelativeId: number;
  /** For each of those that has been used, the test that passes in each of the domain's lanes. */
  private readonly lineages: Map<number, Test[]> = new Map();
  /** Ids by what a query may say. With `ignoreCase` it spares each read a `toLowerCase()`. */
  private spellings: Record<string, number>;
  private spellingCount = 0;

  constructor(domain: Domain, values: StringTable, firstLane: number) {
    this.domain = domain;
    this.name = domain.name;
    this.values = values;
    this.firstLane = firstLane;
    this.lastLane = firstLane + levelsOf(domain) - 1;
    this.spellings = domain.ignoreCase ? Object.create(null) : values.index;
    this.lastRelativeId = relativesOf(domain).length;
  }

  /** For a table that is still empty. They are never released: a query's value needs an id to lead to its ancestors. */
  *addRelatives(): Steps<void> {
    for (const value of relativesOf(this.domain)) yield void this.values.retain(value);
  }

  /** The id of a query's value. */
  idOf(value: unknown): number {
    const id = typeof value === 'string' ? this.spellings[value] : undefined;
    return id !== undefined ? id : this.idOfOther(value);
  }

  /** Writes the tests that a query's value passes into this domain's lanes, and returns their marks. */
  bind(id: number, lanes: number[]): number {
    const lane = this.lastLane;
    lanes[lane] = (id << LANE_BITS) | lane;
    return lane === this.firstLane ? 1 << id : this.bindAncestors(id, lanes);
  }

  /** The test for a stored value, or 0 if no pattern has it. */
  testFor(value: string): Test {
    const id = this.values.peek(value);
    return id === NO_ID ? 0 : this.testOf(id);
  }

  retain(value: string): Test {
    const { count } = this.values;
    if (count >= MAX_VALUE_ID && this.values.find(value) === NO_ID) {
      throw new KeyfallError(
        'LIMIT_EXCEEDED',
        `The domain ${this.domain.name} has over ${MAX_VALUE_ID} values.`,
      );
    }
    const id = this.values.retain(value);
    if (this.values.count !== count) this.forgetSpellings();
    return this.testOf(id);
  }

  release(test: Test): void {
    const { count } = this.values;
    this.values.release(test >> LANE_BITS);
    if (this.values.count !== count) this.forgetSpellings();
  }

  private testOf(id: number): Test {
    return this.lineageFor(id)?.[0] ?? (id << LANE_BITS) | this.lastLane;
  }

  private lineageFor(id: number): Test[] | undefined {
    if (id === NO_ID || id > this.lastRelativeId) return undefined;
    return this.lineages.get(id) ?? this.learnLineage(id);
  }

  private learnLineage(id: number): Test[] {
    const { domain, values } = this;
    const lineage = lineageOf(domain, values.textOf(id)).map(
      (text, generation, { length }) =>
        (values.peek(text) << LANE_BITS) | (this.lastLane + 1 - length + generation),
    );
    this.lineages.set(id, lineage);
    return lineage;
  }

  private bindAncestors(id: number, lanes: number[]): number {
    for (let lane = this.firstLane; lane < this.lastLane; lane++) lanes[lane] = lane;
    const lineage = this.lineageFor(id);
    let marks = 1 << id;
    if (lineage === undefined) return marks;
    const ownLane = this.lastLane + 1 - lineage.length;
    for (let index = 0; index < lineage.length; index++) {
      lanes[ownLane + index] = lineage[index]!;
      marks |= 1 << (lineage[index]! >> LANE_BITS);
    }
    return marks;
  }

  /** Anything else that a request can hold, such as a repeated query parameter, counts as not given. */
  private idOfOther(value: unknown): number {
    if (typeof value === 'string') return this.lookUp(value);
    if (typeof value === 'number') return this.spellings[value] ?? this.lookUp(value);
    return typeof value === 'boolean' || typeof value === 'bigint' ? this.idOf(String(value)) : NO_ID;
  }

  private lookUp(value: string | number): number {
    if (!this.domain.ignoreCase) {
      return this.values.isFullyIndexed ? NO_ID : this.values.find(String(value));
    }
    const text = String(value);
    if (text.length > LIMITS.nameBytes) return NO_ID;
    const id = this.values.index[text] ?? this.values.find(text.toLowerCase());
    if (this.spellingCount < MAX_SPELLINGS && text.length <= MAX_SPELLING_LENGTH) {
      this.spellings[text] = id;
      this.spellingCount++;
    }
    return id;
  }

  private forgetSpellings(): void {
    if (this.spellingCount === 0) return;
    this.spellings = Object.create(null);
    this.spellingCount = 0;
  }
}
