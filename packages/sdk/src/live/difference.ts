import type { EntryAddress } from '../model/entries.ts';
import type { Glob } from '../model/glob.ts';
import type { Steps } from '../model/steps.ts';
import { entryOrNothing, type Replica } from '../replica/replica.ts';
import { type EntryIndex, NO_ENTRY } from '../trie/layout.ts';
import type { Transition } from './hooks.ts';

const KEYS_PER_STEP = 256;

/** An entry's value and expiry, which are all that a hook cares about. */
export function contentOf({ records }: Replica, entry: EntryIndex): string | undefined {
  return entry === NO_ENTRY ? undefined : `${records.expiryOf(entry)} ${records.jsonOf(entry)}`;
}

/** Gathers how two replicas differ, each entry once. Neither may change meanwhile. */
export class Difference {
  readonly transitions: Transition[] = [];
  private readonly old: Replica;
  private readonly current: Replica;
  private readonly oldDomains: Set<string>;
  /** By entry index, 1 for those that have been compared. */
  private readonly seenOld: Uint8Array;
  private readonly seenCurrent: Uint8Array;

  constructor(old: Replica, current: Replica) {
    this.old = old;
    this.current = current;
    this.oldDomains = new Set(old.domains.map(({ name }) => name));
    this.seenOld = new Uint8Array(old.records.indexLimit);
    this.seenCurrent = new Uint8Array(current.records.indexLimit);
  }

  /** For replicas that have the same domains. */
  compareAt(address: EntryAddress): void {
    this.compare(this.old.find(address), this.current.find(address), address.key);
  }

  *compareUnder(glob: Glob): Steps<void> {
    const { old, current } = this;
    for (const [key, keyId] of keysOf(current, glob)) {
      const oldKeyId = old.keys.peek(key);
      for (const entry of current.entriesOf(keyId)) {
        const address = current.addressOf(entry, key);
        const isPossible = Object.keys(address.slots).every((name) => this.oldDomains.has(name));
        yield this.compare(isPossible ? old.find(address, oldKeyId) : NO_ENTRY, entry, key);
      }
    }
    // Each old entry that has a counterpart has been seen by now.
    for (const [key, keyId] of keysOf(old, glob))
      for (const entry of old.entriesOf(keyId)) yield this.compare(entry, NO_ENTRY, key);
    yield;
  }

  private compare(before: EntryIndex, after: EntryIndex, key: string): void {
    const { old, current, seenOld, seenCurrent } = this;
    if (before === NO_ENTRY ? seenCurrent[after] : seenOld[before]) return;
    seenOld[before] = 1;
    seenCurrent[after] = 1;
    if (contentOf(old, before) === contentOf(current, after)) return;
    this.transitions.push({
      before: entryOrNothing(old, before, key),
      after: entryOrNothing(current, after, key),
    });
  }
}

function* keysOf(replica: Replica, glob: Glob): Generator<[key: string, keyId: number]> {
  for (let after: string | undefined; ; ) {
    const keys: [string, number][] = [];
    replica.scanKeys(glob, (key, keyId) => keys.push([key, keyId]) < KEYS_PER_STEP, after);
    yield* keys;
    if (keys.length < KEYS_PER_STEP) return;
    after = keys.at(-1)![0];
  }
}
