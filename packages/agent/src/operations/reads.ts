import {
  captureContext,
  type Entry,
  FRESH_FOR_MS,
  type Glob,
  inListOrder,
  KeyfallError,
  LIMITS,
  type Query,
  type Replica,
  resolve,
} from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import type { Services } from './services.ts';

/** The agent's copy, without what has expired. Only a namespace that it has not heard of costs a query. */
export function readable({ follower, loader }: Services, name: string): Namespace | Promise<Namespace> {
  const namespace = follower.namespaces.get(name);
  if (!namespace) return loader.current(name).then((loaded) => loaded.withoutExpired(follower.now()));
  return namespace.withoutExpired(follower.now());
}

/** The namespace with everything that this agent has committed, even if that made it reload. */
export async function settled({ follower, loader }: Services, name: string): Promise<void> {
  while (loader.needsLoading(name) && !loader.problemOf(name)) await follower.changed.next();
}

export function isLive({ loader }: Services, { name, confirmedAt }: Namespace): boolean {
  return !loader.problemOf(name) && Date.now() - confirmedAt < FRESH_FOR_MS;
}

export function queryOf(replica: Replica, resolver: unknown, changeSets?: readonly string[]): Query {
  return captureContext(replica, resolver, changeSets && { changeSets }).bind(replica);
}

/** Visits each key under a glob that has a match. It refuses once the answer would be too large to send. */
export function forEachAnswer(
  replica: Replica,
  glob: Glob,
  query: Query,
  visit: (key: string, json: string, entry: number) => void,
): void {
  let characters = 0;
  replica.scanKeys(glob, (key, keyId) => {
    const entry = resolve(replica, keyId, query);
    if (entry === 0) return true;
    const json = replica.records.jsonOf(entry);
    characters += key.length + json.length;
    if (characters > LIMITS.batchBytes)
      throw new KeyfallError('LIMIT_EXCEEDED', 'The answer would be over 64 MiB. Ask for a narrower glob.');
    visit(key, json, entry);
    return true;
  });
}

const PAGE_CHARACTERS = 4 * 2 ** 20;

/** Where a page of entries ends: at a key, after so many of its entries. */
export interface PageEnd {
  key: string;
  skip: number;
}

/** Stored entries in the order of `fetch`. */
export function pageOfEntries(
  replica: Replica,
  glob: Glob,
  limit: number,
  after?: PageEnd,
): { entries: Entry[]; next?: PageEnd } {
  const entries: Entry[] = [];
  let next: PageEnd | undefined;
  let characters = 0;
  const take = (key: string, keyId: number, skip = 0): boolean => {
    for (const [index, entry] of inListOrder(replica, key, replica.entriesOf(keyId)).entries()) {
      if (index < skip) continue;
      if (entries.length === limit || characters > PAGE_CHARACTERS) {
        next = { key, skip: index };
        return false;
      }
      characters += JSON.stringify(entry.value).length;
      entries.push(entry);
    }
    return true;
  };
  if (!after || take(after.key, replica.keys.find(after.key), after.skip))
    replica.scanKeys(glob, take, after?.key);
  return { entries, ...(next && { next }) };
}
