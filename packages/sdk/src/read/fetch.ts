import type { Entry } from '../model/entries.ts';
import type { Glob } from '../model/glob.ts';
import { formatPattern, type Slots } from '../model/patterns.ts';
import type { Replica } from '../replica/replica.ts';
import type { EntryIndex } from '../trie/layout.ts';
import { Context } from './context.ts';
import { matchingEntries } from './ranking.ts';
import { entriesNaming } from './where.ts';

export function fetchEntries(replica: Replica, glob: Glob, resolver?: unknown, where?: Slots): Entry[] {
  const query =
    resolver === undefined ? undefined : new Context(replica.domains).read(resolver).bind(replica);
  const entries: Entry[] = [];
  replica.scanKeys(glob, (key, keyId) => {
    const matching = query && matchingEntries(replica, keyId, query, 0);
    const naming = where && new Set(entriesNaming(replica, keyId, where));
    const found =
      matching?.filter((entry) => naming?.has(entry) ?? true) ??
      (naming ? [...naming] : replica.entriesOf(keyId));
    for (const entry of inListOrder(replica, key, found)) entries.push(entry);
    return true;
  });
  return entries;
}

/** One key's entries. The trie's own order depends on ids, which differ from replica to replica. */
export function inListOrder(replica: Replica, key: string, entries: EntryIndex[]): Entry[] {
  return entries.map((entry) => replica.publicEntry(entry, key)).sort(compareWithinKey);
}

/** The same order, for a caller that needs no values. */
export function sortWithinKey(replica: Replica, key: string, entries: EntryIndex[]): EntryIndex[] {
  if (entries.length < 2) return entries;
  return entries
    .map((entry) => {
      const { slots, changeSet } = replica.addressOf(entry, key);
      return { entry, pattern: formatPattern(slots, replica.domains), changeSet };
    })
    .sort(compareWithinKey)
    .map(({ entry }) => entry);
}

type Place = { pattern: string; changeSet?: string | undefined };

export function compareWithinKey(a: Place, b: Place): number {
  if (a.pattern !== b.pattern) return a.pattern < b.pattern ? -1 : 1;
  return (a.changeSet ?? '') < (b.changeSet ?? '') ? -1 : 1;
}
