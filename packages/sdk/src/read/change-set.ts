import type { Entry } from '../model/entries.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, NO_ENTRY } from '../trie/layout.ts';
import { compareWithinKey } from './fetch.ts';

export interface StagedChange {
  staged: Entry;
  live?: Entry;
  /** Whether the live entry has changed since this was staged, which stops publishing. */
  isInConflict: boolean;
}

/** The live entry that a staged one would replace, and whether it has changed since the staging. */
export function compareWithLive(
  replica: Replica,
  staged: EntryIndex,
): { live: EntryIndex; isInConflict: boolean } {
  const { records } = replica;
  const { key, slots } = replica.addressOf(staged);
  const live = replica.find({ key, slots }, records.keyIdOf(staged));
  const liveRevision = live === NO_ENTRY ? 0 : records.positionOf(live).revision;
  return { live, isInConflict: records.basisOf(staged) !== liveRevision };
}

/** A change set's entries by key, each beside the live one that it would replace. */
export function diffChangeSet(replica: Replica, name: string): StagedChange[] {
  return replica
    .entriesStagedIn(name)
    .map((entry) => {
      const { live, isInConflict } = compareWithLive(replica, entry);
      return {
        staged: replica.publicEntry(entry),
        ...(live !== NO_ENTRY && { live: replica.publicEntry(live) }),
        isInConflict,
      };
    })
    .sort(({ staged: a }, { staged: b }) =>
      a.key === b.key ? compareWithinKey(a, b) : a.key < b.key ? -1 : 1,
    );
}
