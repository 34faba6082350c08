import { kindOf } from '../model/checks.ts';
import { KeyfallError } from '../model/errors.ts';
import type { Json } from '../model/values.ts';
import type { Dictionary } from '../replica/dictionary.ts';
import { UNLISTED } from '../replica/match-lists.ts';
import type { Replica } from '../replica/replica.ts';
import { NO_ID } from '../replica/string-table.ts';
import { CHANGE_SET_LANE, type EntryIndex, NO_ENTRY, Query } from '../trie/layout.ts';
import { bestMatch } from '../trie/walk.ts';
import { Context } from './context.ts';
import { isIgnore } from './domain-resolver.ts';
import { secondTry } from './ranking.ts';

export function keyIdOf(replica: Replica, key: string): number {
  if (typeof key !== 'string') throw notAKey(key);
  return replica.keys.find(key);
}

function notAKey(key: unknown): KeyfallError {
  return new KeyfallError('INVALID_KEY', `A key is a string, but this is ${kindOf(key)}.`);
}

/** The entry that the rule picks. It leaves nothing behind, so it suits a sweep over many keys. */
export function resolve(replica: Replica, keyId: number, query: Query): EntryIndex {
  const root = replica.rootOf(keyId);
  const entry = root <= 0 ? 0 - root : bestMatch(replica.nodes.words, root, query);
  return entry !== NO_ENTRY || query.ignored === 0 ? entry : resolveIgnoring(replica, keyId, query);
}

/** The value that the rule picks. A key's first read unfolds it, which makes the later ones quicker. */
export function resolveValue(replica: Replica, keyId: number, query: Query): Json | undefined {
  const { lists } = replica;
  const listed = lists.match(keyId, lists.signatureOf(query.lanes));
  if (listed === UNLISTED) replica.unfold(keyId);
  const isFinal = query.changeSetCount === 0 && (listed > 0 || (listed === NO_ENTRY && query.ignored === 0));
  return valueOrNothing(replica, isFinal ? listed : resolve(replica, keyId, query));
}

export function valueOrNothing({ records }: Replica, entry: EntryIndex): Json | undefined {
  return entry === NO_ENTRY ? undefined : records.valueAt(entry);
}

/** A key that has only staged entries does not exist yet for those who have not asked for a preview. */
export function hasLiveEntry(replica: Replica, key: string): boolean {
  const keyId = keyIdOf(replica, key);
  if (keyId === NO_ID) return false;
  const changeSets = replica.paths.changeSets.values;
  if (changeSets.count === 0) return true;
  // More entries than are staged in the whole namespace include a live one, which spares a wide key the walk.
  let unexplained = replica.keys.referencesTo(keyId);
  if (unexplained > changeSets.count) {
    changeSets.forEachId((id) => {
      unexplained -= changeSets.referencesTo(id);
    });
    if (unexplained > 0) return true;
  }
  return replica.entriesOf(keyId, (lane) => (lane === CHANGE_SET_LANE ? [] : 'all')).length > 0;
}

function resolveIgnoring(replica: Replica, keyId: number, query: Query): EntryIndex {
  const { best, isTied } = secondTry(replica, keyId, query);
  return best && !isTied ? best.entry : NO_ENTRY;
}

/** Single look-ups in one replica. It reuses its working space, so that they allocate nothing. */
export class Lookup {
  readonly replica: Replica;
  /** Whether there are at most four domains, none with parents. */
  private readonly isCompact: boolean;
  private readonly first: Dictionary | undefined;
  private readonly second: Dictionary | undefined;
  private readonly third: Dictionary | undefined;
  private readonly fourth: Dictionary | undefined;
  private readonly query: Query;
  /** Taken while a resolver runs, because that resolver may itself call `get`. */
  private idleContext: Context | undefined;

  constructor(replica: Replica) {
    const { dictionaries, blankLanes } = replica.paths;
    this.replica = replica;
    this.isCompact = blankLanes.length === dictionaries.length && dictionaries.length <= 4;
    [this.first, this.second, this.third, this.fourth] = dictionaries;
    this.query = new Query(blankLanes);
    this.idleContext = new Context(replica.domains);
  }

  /**
   * The best match's value. The usual case is written out, which makes it a third faster (`lookup` benchmarks):
   * the values stay in registers, and V8 reads a property quickly from a place in the code that sees only one name.
   */
  read(key: string, resolver: unknown): Json | undefined {
    const source = resolver as Record<string, unknown>;
    const { first, second, third, fourth, replica } = this;
    if (!this.isCompact || source?.constructor !== Object || source.getDomainValue !== undefined)
      return this.readInGeneral(key, resolver);
    const a = first && source[first.name];
    const b = second && source[second.name];
    const c = third && source[third.name];
    const d = fourth && source[fourth.name];
    // The key goes first, so that its cache misses pass while the values are looked up.
    const keyId = keyIdOf(replica, key);
    const idA = first ? first.idOf(a) : NO_ID;
    const idB = second ? second.idOf(b) : NO_ID;
    const idC = third ? third.idOf(c) : NO_ID;
    const idD = fourth ? fourth.idOf(d) : NO_ID;
    const screened = replica.screens.pass(keyId, 1 << idA, 1 << idB, 1 << idC, 1 << idD);
    if (screened !== undefined) return screened;
    const value = this.match(keyId, idA, idB, idC, idD);
    return value !== undefined ? value : this.matchIgnoring(keyId, a, b, c, d);
  }

  find(key: string, resolver: unknown): EntryIndex {
    const query = this.bind(resolver);
    return resolve(this.replica, keyIdOf(this.replica, key), query);
  }

  private readInGeneral(key: string, resolver: unknown): Json | undefined {
    const { replica } = this;
    const query = this.bind(resolver);
    const keyId = keyIdOf(replica, key);
    const { marks, changeSetCount } = query;
    const screened =
      changeSetCount === 0 ? replica.screens.pass(keyId, marks[0], marks[1], marks[2], marks[3]) : undefined;
    return screened !== undefined ? screened : resolveValue(replica, keyId, query);
  }

  private bind(resolver: unknown): Query {
    const context = this.idleContext ?? new Context(this.replica.domains);
    this.idleContext = undefined;
    context.read(resolver);
    this.idleContext = context;
    return context.bind(this.replica, this.query);
  }

  private match(keyId: number, idA: number, idB: number, idC: number, idD: number): Json | undefined {
    const { first, second, third, fourth, replica, query } = this;
    const { lanes } = query;
    if (first) first.bind(idA, lanes);
    if (second) second.bind(idB, lanes);
    if (third) third.bind(idC, lanes);
    if (fourth) fourth.bind(idD, lanes);
    query.ignored = 0;
    query.changeSetCount = 0;
    return resolveValue(replica, keyId, query);
  }

  /** The second try, after `match` has bound the query and found nothing. */
  private matchIgnoring(keyId: number, a: unknown, b: unknown, c: unknown, d: unknown): Json | undefined {
    const { replica, query } = this;
    query.ignored =
      (isIgnore(a) ? 1 : 0) | (isIgnore(b) ? 2 : 0) | (isIgnore(c) ? 4 : 0) | (isIgnore(d) ? 8 : 0);
    return query.ignored === 0 ? undefined : valueOrNothing(replica, resolveIgnoring(replica, keyId, query));
  }
}
