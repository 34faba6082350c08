import type { Slots } from '../model/patterns.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, LANE_MASK } from '../trie/layout.ts';

/** The entries of a key, staged ones too, whose patterns name each of these values, whatever else they name. */
export function entriesNaming(replica: Replica, keyId: number, where: Slots): EntryIndex[] {
  const wanted = replica.paths.find({ key: '', slots: where });
  if (!wanted) return [];
  // The walk passes over the other values of those domains. What leaves a domain open is dropped afterwards.
  const reached = replica.entriesOf(keyId, (lane) => {
    const test = wanted.find((each) => (each & LANE_MASK) === lane);
    return test === undefined ? 'all' : [test];
  });
  return reached.filter((entry) => {
    const path = replica.records.pathOf(entry);
    return wanted.every((test) => path.includes(test));
  });
}
