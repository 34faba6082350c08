import { kindOf } from '../model/checks.ts';
import { KeyfallError } from '../model/errors.ts';
import type { Dictionary } from '../replica/dictionary.ts';
import { UNLISTED } from '../replica/match-lists.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, NO_ENTRY, Query } from '../trie/layout.ts';
import { bestMatch } from '../trie/walk.ts';
import { Context } from './context.ts';
import { secondTry } from './ranking.ts';

export function keyIdOf(replica: Replica, key: string): number {
  if (typeof key !== 'string') throw notAKey(key);
  return replica.keys.find(key);
}

function notAKey(key: unknown): KeyfallError {
  return new KeyfallError('INVALID_KEY', `A key is a string, but this is ${kindOf(key)}.`);
}

/** The entry that the rule picks. */
export function resolve(replica: Replica, keyId: number, query: Query): EntryIndex {
  const listed = replica.lists.match(keyId, query.signature);
  if (listed === UNLISTED) replica.list(keyId);
  const entry = listed < 0 || query.changeSetCount > 0 ? walk(replica, keyId, query) : listed;
  return entry !== NO_ENTRY || query.ignored === 0 ? entry : resolveIgnoring(replica, keyId, query);
}

function walk(replica: Replica, keyId: number, query: Query): EntryIndex {
  const root = replica.rootOf(keyId);
  return root <= 0 ? 0 - root : bestMatch(replica.nodes.words, root, query);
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
  private readonly plainContext: Context;
  /** Taken while a resolver runs, because that resolver may itself call `get`. */
  private idleContext: Context | undefined;

  constructor(replica: Replica) {
    const { dictionaries, blankLanes } = replica.paths;
    this.replica = replica;
    this.isCompact = blankLanes.length === dictionaries.length && dictionaries.length <= 4;
    [this.first, this.second, this.third, this.fourth] = dictionaries;
    this.query = new Query(blankLanes);
    this.plainContext = new Context(replica.domains);
    this.idleContext = new Context(replica.domains);
  }

  /**
   * The usual case is written out, which makes it a third faster (`lookup` benchmarks): the values stay in
   * registers, and V8 reads a property quickly from a place in the code that sees only one name.
   */
  find(key: string, resolver: unknown): EntryIndex {
    const source = resolver as Record<string, unknown>;
    if (!this.isCompact || source?.constructor !== Object || source.getDomainValue !== undefined) {
      return this.findInGeneral(key, resolver);
    }
    const { first, second, third, fourth, replica } = this;
    const a = first && source[first.name];
    const b = second && source[second.name];
    const c = third && source[third.name];
    const d = fourth && source[fourth.name];
    const { lists } = replica;
    let signature = 0;
    if (first) signature |= lists.field(first.lastLane, first.idOf(a));
    if (second) signature |= lists.field(second.lastLane, second.idOf(b));
    if (third) signature |= lists.field(third.lastLane, third.idOf(c));
    if (fourth) signature |= lists.field(fourth.lastLane, fourth.idOf(d));
    const keyId = keyIdOf(replica, key);
    const entry = lists.match(keyId, signature);
    return entry >= 0 ? entry : this.findUnlisted(keyId, a, b, c, d);
  }

  private findUnlisted(keyId: number, a: unknown, b: unknown, c: unknown, d: unknown): EntryIndex {
    const { values } = this.plainContext;
    values[0] = a;
    values[1] = b;
    values[2] = c;
    values[3] = d;
    return resolve(this.replica, keyId, this.plainContext.bind(this.replica, this.query));
  }

  private findInGeneral(key: string, resolver: unknown): EntryIndex {
    const { replica } = this;
    const context = this.idleContext ?? new Context(replica.domains);
    this.idleContext = undefined;
    context.read(resolver);
    this.idleContext = context;
    return resolve(replica, keyIdOf(replica, key), context.bind(replica, this.query));
  }
}
