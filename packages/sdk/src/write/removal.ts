import { EVERY_KEY } from '../model/glob.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, isStaged } from '../trie/layout.ts';
import type { Removal } from './operations.ts';

/** The entries that a removal would delete. */
export function entriesToRemove(
  replica: Replica,
  { glob = EVERY_KEY, slots, changeSet }: Removal,
): EntryIndex[] {
  if (changeSet !== undefined) return replica.entriesStagedIn(changeSet);
  if (slots === undefined) return replica.entriesUnder(glob);
  const wanted = replica.paths.find({ key: '', slots });
  const entries: EntryIndex[] = [];
  if (!wanted) return entries;
  replica.scanKeys(glob, (_key, keyId) => {
    for (const entry of replica.entriesOf(keyId, (_lane, depth) =>
      depth < wanted.length ? [wanted[depth]!] : 'all',
    )) {
      const path = replica.records.pathOf(entry);
      if (isStaged(path)) path.pop();
      if (path.length === wanted.length) entries.push(entry);
    }
    return true;
  });
  return entries;
}
