import type { Domain } from '../model/domains.ts';
import {
  type Change,
  type Delta,
  type Entry,
  type EntryAddress,
  type Position,
  type StoredEntry,
  versionAt,
} from '../model/entries.ts';
import type { Glob } from '../model/glob.ts';
import { formatPattern } from '../model/patterns.ts';
import { runAtOnce, type Steps } from '../model/steps.ts';
import type { Translations } from '../model/translations.ts';
import { Arena } from '../trie/arena.ts';
import {
  CHANGE_SET_LANE,
  type EntryIndex,
  isStaged,
  NO_ENTRY,
  type Target,
  type Test,
} from '../trie/layout.ts';
import { Memory, type Section } from '../trie/memory.ts';
import { assign, copyTrie } from '../trie/patch.ts';
import { collect, type EdgeChoice, entryAt } from '../trie/walk.ts';
import { MAX_LISTED_ENTRIES, MatchLists } from './match-lists.ts';
import { Memos } from './memos.ts';
import { OrderedIds } from './ordered-ids.ts';
import { Paths } from './paths.ts';
import { Records } from './records.ts';
import { Room } from './room.ts';
import { Screens } from './screens.ts';
import { NO_ID, StringTable } from './string-table.ts';

const MIN_WASTE_TO_PACK = 0.02;
const EVERY_EDGE: EdgeChoice = () => 'all';
const LIVE_EDGES: EdgeChoice = (lane) => (lane === CHANGE_SET_LANE ? [] : 'all');

/** One namespace's entries, compiled. The agent, a connected service and `inMemory` each hold one. */
export class Replica {
  readonly domains: readonly Domain[];
  /** Set before the replica is used. Like the domains, it changes only by a reload. */
  translations: Translations | undefined = undefined;
  readonly memory: Memory;
  readonly keys: StringTable;
  /** Each key's trie, by key id. */
  readonly roots: Section;
  readonly nodes: Section;
  readonly paths: Paths;
  readonly records: Records;
  /** These three stand in front of the tries. Reads fill them, and they are no part of a snapshot. */
  readonly screens: Screens = new Screens();
  readonly lists: MatchLists = new MatchLists();
  readonly memos: Memos = new Memos(() => this.paths.startEdition());
  readonly room: Room;
  private readonly textArena: Arena;
  private readonly recordArena: Arena;
  private readonly nodeArena: Arena;
  private readonly stringTables: StringTable[];
  private readonly totals: Section;
  private readonly keyOrder: OrderedIds;
  private readonly expiryOrder: OrderedIds;
  private readonly stagedOrder: OrderedIds;
  /** While `entries` runs, the entries that went since it listed the present key's. */
  private discarded: Set<EntryIndex> | undefined;

  /** Without `given`, it is empty. */
  constructor(domains: readonly Domain[], given?: Memory) {
    const memory = given ?? new Memory();
    const texts = new Arena(memory);
    const keys = new StringTable(memory, texts);
    this.textArena = texts;
    this.recordArena = new Arena(memory);
    const records = new Records(memory, this.recordArena);
    this.domains = domains;
    this.memory = memory;
    this.keys = keys;
    this.records = records;
    this.roots = memory.claim(1);
    this.nodeArena = new Arena(memory);
    this.nodes = this.nodeArena.section;
    this.paths = new Paths(domains, memory, texts);
    this.lists.fit(this.paths.highestIds());
    this.totals = memory.claim(2);
    this.keyOrder = new OrderedIds(memory, (a, b) => keys.compare(a, b));
    this.expiryOrder = new OrderedIds(memory, (a, b) => records.expiryOf(a) - records.expiryOf(b) || a - b);
    this.stagedOrder = new OrderedIds(
      memory,
      (a, b) => records.lastTestOf(a) - records.lastTestOf(b) || a - b,
    );
    this.stringTables = [
      keys,
      ...[...this.paths.dictionaries, this.paths.changeSets].map(({ values }) => values),
    ];
    this.room = new Room(memory, this.recordArena.section, this.stringTables);
    for (const table of this.stringTables) table.sparesIndex = given !== undefined;
    if (!given) runAtOnce(this.addRelatives());
  }

  get entryCount(): number {
    return this.totals.words[1]!;
  }

  /** Roughly how many words fewer the same entries would take in a new replica. */
  get wastedWords(): number {
    const freeEntries = this.records.indexCount - this.entryCount;
    const freeKeys = this.keys.highestId - this.keys.count;
    // A free entry has a word in the directory, and a free key one among the roots.
    let words = freeEntries + freeKeys + this.keyOrder.wastedWords(freeKeys);
    words += this.expiryOrder.wastedWords(freeEntries) + this.stagedOrder.wastedWords(freeEntries);
    words += this.textArena.wastedWords + this.recordArena.wastedWords + this.nodeArena.wastedWords;
    for (const table of this.stringTables) words += table.wastedWords;
    return words;
  }

  /** The one way in which a replica changes. */
  apply(change: Change, position: Position): void {
    if (change.json === undefined) {
      const entry = this.find(change);
      if (entry !== NO_ENTRY) this.remove(entry);
      return;
    }
    const keyId = this.keys.retain(change.key);
    if (this.keys.referencesTo(keyId) === 1) {
      this.roots.extendTo(keyId + 1);
      this.keyOrder.add(keyId);
    }
    const { edition } = this.paths;
    const path = this.paths.retain(change);
    if (this.paths.edition !== edition && this.lists.fit(this.paths.highestIds())) this.memos.clear();
    this.dropShortcuts(keyId);
    const root = this.rootOf(keyId);
    const replaced = entryAt(this.nodes.words, root, path);
    // Freed first, so that a value of the same size takes the old one's place.
    if (replaced !== NO_ENTRY) this.discard(replaced, keyId, path);
    const entry = this.records.add(keyId, path, change, change.json, position);
    if (entry !== replaced) this.roots.words[keyId] = assign(this.nodeArena, root, path, entry);
    this.totals.words[1]!++;
    if (change.expiresAt !== undefined) this.expiryOrder.add(entry);
    if (change.changeSet !== undefined) this.stagedOrder.add(entry);
  }

  /** For a replica that nobody reads yet, as is `packInSteps`. */
  *applyInSteps(changes: readonly Change[], position: Position): Steps<void> {
    for (const change of changes) {
      const one = [change];
      if (!this.room.suffices(one)) yield* this.room.make(one);
      yield this.apply(change, position);
    }
  }

  pack(): void {
    runAtOnce(this.packInSteps());
  }

  /**
   * Ends the filling of a replica. It gives back spare room, and lays the tries out afresh if they have
   * many gaps, as entries that arrive out of the order of keys leave.
   */
  *packInSteps(): Steps<void> {
    if (this.nodeArena.wastedWords >= MIN_WASTE_TO_PACK * this.nodes.length) {
      // The copy is smaller than the original, so with this room it never has to move.
      const packed = new Arena(new Memory([new Int32Array(this.nodes.length)]));
      for (let keyId = 1; keyId < this.roots.length; keyId++) {
        this.roots.words[keyId] = copyTrie(this.nodes.words, this.rootOf(keyId), packed);
        yield;
      }
      this.nodes.adopt(packed.section.words);
    }
    for (const section of this.memory.sections) yield* section.finish();
  }

  /** A second replica with the same bytes. This one must not change between the steps. */
  *clone(): Steps<Replica> {
    const clone = new Replica(this.domains, yield* this.memory.copy());
    clone.translations = this.translations;
    return clone;
  }

  /** A clone that has this delta too, and room for another like it. */
  *cloneWith(delta: Delta): Steps<Replica> {
    const clone = yield* this.clone();
    yield* clone.applyInSteps(delta.changes, delta);
    yield* clone.room.make(delta.changes);
    return clone;
  }

  /** A new replica with these entries. Its domains must include this one's. */
  copyOf(entries: readonly EntryIndex[], domains: readonly Domain[] = this.domains): Replica {
    return runAtOnce(this.copyInSteps(entries, domains));
  }

  /** Each entry must exist at the moment when it is taken from `entries`. */
  *copyInSteps(entries: Iterable<EntryIndex>, domains: readonly Domain[] = this.domains): Steps<Replica> {
    const copy = new Replica(domains, new Memory());
    copy.translations = this.translations;
    yield* copy.addRelatives();
    copy.records.expectRevisions(this.entryCount);
    for (const entry of entries) {
      const stored = this.storedEntry(entry);
      yield* copy.applyInSteps([stored], stored);
    }
    copy.records.expectRevisions(0);
    yield* copy.packInSteps();
    return copy;
  }

  /** Unfolds a key's trie into its match list and its screen. */
  unfold(keyId: number): void {
    const isNarrow = this.keys.referencesTo(keyId) <= MAX_LISTED_ENTRIES;
    const patterns = isNarrow
      ? this.entriesOf(keyId, LIVE_EDGES).map((entry) => ({ entry, path: this.records.pathOf(entry) }))
      : undefined;
    this.lists.build(keyId, patterns);
    const last = patterns?.at(-1);
    if (last?.path.length !== 0) return;
    const marks = this.paths.marksOf(patterns!.slice(0, -1).map(({ path }) => path));
    this.screens.set(keyId, marks, this.records.valueAt(last.entry));
  }

  rootOf(keyId: number): Target {
    return keyId === NO_ID ? 0 : this.roots.words[keyId]!;
  }

  find(address: EntryAddress, keyId: number = this.keys.peek(address.key)): EntryIndex {
    const path = this.paths.find(address);
    return path ? entryAt(this.nodes.words, this.rootOf(keyId), path) : NO_ENTRY;
  }

  entriesOf(keyId: number, choose: EdgeChoice = EVERY_EDGE): EntryIndex[] {
    return collect(this.nodes.words, this.rootOf(keyId), choose);
  }

  /** Visits the keys that a glob covers in order, past `after` if given, until `visit` returns false. */
  scanKeys(glob: Glob, visit: (key: string, keyId: number) => boolean, after?: string): void {
    if (!glob.isPrefix) {
      const keyId = this.keys.find(glob.text);
      if (keyId !== NO_ID && after === undefined) visit(glob.text, keyId);
      return;
    }
    // No key holds a NUL, so nothing lies between `after` and this.
    const start = Buffer.from(after === undefined ? glob.text : `${after}\0`);
    this.keyOrder.scan(
      (keyId) => this.keys.compareWith(keyId, start, 0, start.length) < 0,
      (keyId) => {
        const key = this.keys.textOf(keyId);
        return key.startsWith(glob.text) && visit(key, keyId);
      },
    );
  }

  /** Each entry that stays as it is during the iteration, and perhaps some of the others. One iteration at a time. */
  *entries(): Generator<EntryIndex> {
    const discarded = new Set<EntryIndex>();
    this.discarded = discarded;
    try {
      for (let keyId = 1; keyId < this.roots.length; keyId++) {
        if (discarded.size > 0) discarded.clear();
        for (const entry of this.entriesOf(keyId)) if (!discarded.has(entry)) yield entry;
      }
    } finally {
      this.discarded = undefined;
    }
  }

  entriesUnder(glob: Glob): EntryIndex[] {
    const entries: EntryIndex[] = [];
    this.scanKeys(glob, (_key, keyId) => {
      for (const entry of this.entriesOf(keyId)) entries.push(entry);
      return true;
    });
    return entries;
  }

  entriesStagedIn(changeSet: string): EntryIndex[] {
    const test = this.paths.changeSets.testFor(changeSet);
    const entries: EntryIndex[] = [];
    this.stagedOrder.scan(
      (entry) => this.records.lastTestOf(entry) < test,
      (entry) => this.records.lastTestOf(entry) === test && entries.push(entry) > 0,
    );
    return entries;
  }

  changeSetSizes(): { name: string; entries: number }[] {
    const { values } = this.paths.changeSets;
    const sizes: { name: string; entries: number }[] = [];
    values.forEachId((id) => sizes.push({ name: values.textOf(id), entries: values.referencesTo(id) }));
    return sizes.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The entry that expires first, if any expires. */
  nextToExpire(): EntryIndex {
    return this.expiryOrder.first();
  }

  addressOf(entry: EntryIndex, key: string = this.keys.textOf(this.records.keyIdOf(entry))): EntryAddress {
    return this.paths.addressOf(key, this.records.pathOf(entry));
  }

  storedEntry(entry: EntryIndex): StoredEntry {
    return {
      ...this.addressOf(entry),
      ...this.records.positionOf(entry),
      json: this.records.jsonOf(entry),
      expiresAt: this.records.expiryOf(entry) || undefined,
      basedOn: this.records.basisOf(entry) || undefined,
    };
  }

  publicEntry(entry: EntryIndex, knownKey?: string): Entry {
    const { key, slots, changeSet } = this.addressOf(entry, knownKey);
    const result: Entry = {
      key,
      pattern: formatPattern(slots, this.domains),
      value: this.records.valueAt(entry),
      version: versionAt(this.records.positionOf(entry)),
    };
    const expiresAt = this.records.expiryOf(entry);
    if (changeSet !== undefined) result.changeSet = changeSet;
    if (expiresAt !== 0) result.expiresAt = new Date(expiresAt);
    return result;
  }

  private *addRelatives(): Steps<void> {
    for (const dictionary of this.paths.dictionaries) yield* dictionary.addRelatives();
    this.lists.fit(this.paths.highestIds());
  }

  private remove(entry: EntryIndex): void {
    const keyId = this.records.keyIdOf(entry);
    const path = this.records.pathOf(entry);
    this.roots.words[keyId] = assign(this.nodeArena, this.rootOf(keyId), path, NO_ENTRY);
    this.dropShortcuts(keyId);
    this.discard(entry, keyId, path);
  }

  private dropShortcuts(keyId: number): void {
    this.screens.drop(keyId);
    this.lists.drop(keyId);
    this.memos.drop(keyId);
  }

  /** Frees what an entry held, but leaves the trie to the caller. */
  private discard(entry: EntryIndex, keyId: number, path: readonly Test[]): void {
    if (this.records.expiryOf(entry) !== 0) this.expiryOrder.remove(entry);
    if (isStaged(path)) this.stagedOrder.remove(entry);
    if (this.keys.referencesTo(keyId) === 1) this.keyOrder.remove(keyId);
    this.keys.release(keyId);
    this.paths.release(path);
    this.records.remove(entry);
    this.discarded?.add(entry);
    this.totals.words[1]!--;
  }
}

export function entryOrNothing(replica: Replica, entry: EntryIndex, key?: string): Entry | undefined {
  return entry === NO_ENTRY ? undefined : replica.publicEntry(entry, key);
}
