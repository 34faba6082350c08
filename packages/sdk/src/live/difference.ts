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

/** Records, by key, how two replicas differ under a glob. */
export function* compareReplicas(
  old: Replica,
  current: Replica,
  glob: Glob,
  found: Map<string, Transition[]>,
): Steps<void> {
  for (const key of keysOf(current, glob)) yield* compareKey(old, current, key, found);
  for (const key of keysOf(old, glob)) {
    if (current.keys.peek(key) === 0) yield* compareKey(old, current, key, found);
    else yield;
  }
}

export function* compareKey(
  old: Replica,
  current: Replica,
  key: string,
  found: Map<string, Transition[]>,
): Steps<void> {
  const transitions: Transition[] = [];
  const matched = new Set<EntryIndex>();
  // Entries may expire between the steps, but none is added, so the id goes to no other key.
  const oldKeyId = old.keys.peek(key);
  const knownDomains = new Set(old.domains.map(({ name }) => name));
  for (const entry of current.entriesOf(current.keys.peek(key))) {
    const address = current.addressOf(entry, key);
    const counterpart = Object.keys(address.slots).every((name) => knownDomains.has(name))
      ? old.find(address, oldKeyId)
      : NO_ENTRY;
    matched.add(counterpart);
    if (contentOf(old, counterpart) !== contentOf(current, entry)) {
      transitions.push({
        before: entryOrNothing(old, counterpart, key),
        after: current.publicEntry(entry, key),
      });
    }
    yield;
  }
  // Listed only now, because entries may have expired between the steps.
  for (const entry of old.entriesOf(oldKeyId)) {
    if (!matched.has(entry)) transitions.push({ before: old.publicEntry(entry, key), after: undefined });
  }
  yield;
  if (transitions.length > 0) found.set(key, transitions);
  else found.delete(key);
}

/** Reads a few keys at a time, so that the replica may change in between. */
function* keysOf(replica: Replica, glob: Glob): Generator<string> {
  for (let after: string | undefined; ; ) {
    const keys: string[] = [];
    replica.scanKeys(glob, (key) => keys.push(key) < KEYS_PER_STEP, after);
    yield* keys;
    if (keys.length < KEYS_PER_STEP) return;
    after = keys.at(-1);
  }
}
