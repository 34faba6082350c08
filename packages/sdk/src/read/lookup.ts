import { kindOf } from '../model/checks.ts';
import { KeyfallError } from '../model/errors.ts';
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
  const root = replica.rootOf(keyId);
  if (root <= 0) return 0 - root;
  const entry = bestMatch(replica.nodes.words, root, query);
  return entry !== NO_ENTRY || query.ignored === 0 ? entry : resolveIgnoring(replica, keyId, query);
}

function resolveIgnoring(replica: Replica, keyId: number, query: Query): EntryIndex {
  const { best, isTied } = secondTry(replica, keyId, query);
  return best && !isTied ? best.entry : NO_ENTRY;
}

/** Single look-ups in one replica. It reuses its working space, so that they allocate nothing. */
export class Lookup {
  readonly replica: Replica;
  private readonly query: Query;
  /** Taken while a resolver runs, because that resolver may itself call `get`. */
  private idleContext: Context | undefined;

  constructor(replica: Replica) {
    this.replica = replica;
    this.query = new Query(replica.paths.blankLanes);
    this.idleContext = new Context(replica.domains);
  }

  find(key: string, resolver: unknown): EntryIndex {
    const { replica } = this;
    const context = this.idleContext ?? new Context(replica.domains);
    this.idleContext = undefined;
    context.read(resolver);
    this.idleContext = context;
    return resolve(replica, keyIdOf(replica, key), context.bind(replica.paths, this.query));
  }
}
