import type { Entry } from '../model/entries.ts';
import type { Glob } from '../model/glob.ts';
import type { Replica } from '../replica/replica.ts';
import type { EntryIndex } from '../trie/layout.ts';
import { Context } from './context.ts';
import { matchingEntries } from './ranking.ts';

export function fetchEntries(replica: Replica, glob: Glob, resolver?: unknown): Entry[] {
  const query =
    resolver === undefined ? undefined : new Context(replica.domains).read(resolver).bind(replica);
  const entries: Entry[] = [];
  replica.scanKeys(glob, (key, keyId) => {
    const found = query ? matchingEntries(replica, keyId, query, 0) : replica.entriesOf(keyId);
    for (const entry of inListOrder(replica, key, found)) entries.push(entry);
    return true;
  });
  return entries;
}

/** One key's entries. The trie's own order depends on ids, which differ from replica to replica. */
export function inListOrder(replica: Replica, key: string, entries: EntryIndex[]): Entry[] {
  return entries.map((entry) => replica.publicEntry(entry, key)).sort(compareWithinKey);
}

export function compareWithinKey(a: Entry, b: Entry): number {
  if (a.pattern !== b.pattern) return a.pattern < b.pattern ? -1 : 1;
  return (a.changeSet ?? '') < (b.changeSet ?? '') ? -1 : 1;
}
