import type { Entry } from '../model/entries.ts';
import type { Replica } from '../replica/replica.ts';
import { NO_ENTRY } from '../trie/layout.ts';
import { compareWithinKey } from './fetch.ts';

export interface StagedChange {
  staged: Entry;
  live?: Entry;
  /** Whether the live entry has changed since this was staged, which stops publishing. */
  isInConflict: boolean;
}

/** A change set's entries by key, each beside the live one that it would replace. */
export function diffChangeSet(replica: Replica, name: string): StagedChange[] {
  const { records } = replica;
  return replica
    .entriesStagedIn(name)
    .map((entry) => {
      const { key, slots } = replica.addressOf(entry);
      const live = replica.find({ key, slots });
      const isInConflict =
        records.basisOf(entry) !== (live === NO_ENTRY ? 0 : records.positionOf(live).revision);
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
