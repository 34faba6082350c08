import { EVERY_KEY } from '../model/glob.ts';
import { entriesNaming } from '../read/where.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, isStaged } from '../trie/layout.ts';
import type { Removal } from './operations.ts';

/** The entries that a removal would delete. */
export function entriesToRemove(
  replica: Replica,
  { glob = EVERY_KEY, slots, where, changeSet }: Removal,
): EntryIndex[] {
  if (changeSet !== undefined) return replica.entriesStagedIn(changeSet);
  const named = slots ?? where ?? {};
  const entries: EntryIndex[] = [];
  replica.scanKeys(glob, (_key, keyId) => {
    for (const entry of entriesNaming(replica, keyId, named)) {
      const path = replica.records.pathOf(entry);
      if (!slots || path.length - Number(isStaged(path)) === Object.keys(slots).length) entries.push(entry);
    }
    return true;
  });
  return entries;
}
