// Reading a namespace in steps, while deltas and expiry change it between them.
import type { Change, Delta, Glob, Replica, Steps } from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { Pace } from '../system/pace.ts';

/** However often the namespace changes, `visitEntries` collects its entries at most this often. */
const MAX_COLLECTIONS = 64;
const STEP_GROWTH = 4;

/** Visits the keys under a glob in order. Each step resumes by a key's text, in the replica of that moment. */
export function* visitKeys(
  namespace: Namespace,
  glob: Glob,
  visit: (key: string, keyId: number) => void,
): Steps<void> {
  const pace = new Pace();
  for (let last: string | undefined; ; yield) {
    const after = last;
    const take = (key: string, keyId: number): boolean => {
      visit(key, keyId);
      if (pace.isDue()) last = key;
      return last === after;
    };
    namespace.replica.scanKeys(glob, take, after);
    if (last === after) return;
  }
}

/**
 * Visits the entries that `collect` finds, until `visit` returns false. Those that are written meanwhile may be
 * left out. It stays with the replica that it began in, since an entry's index means nothing in another.
 */
export function* visitEntries(
  namespace: Namespace,
  collect: (replica: Replica) => number[],
  visit: (replica: Replica, entry: number) => boolean,
  pace: Pace = new Pace(),
): Steps<void> {
  const { replica } = namespace;
  let entries = collect(replica);
  const share = entries.length / MAX_COLLECTIONS;
  for (let index = 0, owed = 0; index < entries.length; ) {
    if (!visit(replica, entries[index++]!)) return;
    if (index < owed || !pace.isDue()) continue;
    const { state } = namespace;
    yield;
    if (state === namespace.state) continue;
    // A change may have freed an index, which must then not be read.
    entries = thoseAmong(entries.slice(index), collect(replica));
    index = 0;
    owed = share;
  }
}

function thoseAmong(entries: number[], stored: number[]): number[] {
  const isStored = new Uint8Array(stored.reduce((highest, entry) => Math.max(highest, entry), 0) + 1);
  for (const entry of stored) isStored[entry] = 1;
  return entries.filter((entry) => isStored[entry] === 1);
}

/** Keeps a namespace's changes, expiries included, from when it is made until they are drained. */
export class ChangeQueue {
  private readonly namespace: Namespace;
  private readonly onDelta: (delta: Pick<Delta, 'changes'>) => void;
  private readonly onExpiry: (address: Change) => void;
  private waiting: Change[][] = [];

  constructor(namespace: Namespace, onChange?: () => void) {
    this.namespace = namespace;
    this.onDelta = ({ changes }) => {
      this.waiting.push(changes);
      onChange?.();
    };
    this.onExpiry = (address) => this.onDelta({ changes: [address] });
    namespace.readers.add(this.onDelta);
    namespace.expiryReaders.add(this.onExpiry);
  }

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  /**
   * Visits the changes in order, and ends in a step in which none is left. Each time that more have come in
   * meanwhile it takes longer steps, so that no rate of writes can keep it from ending.
   */
  *drain(visit: (change: Change) => void): Steps<void> {
    for (let perStep = 1; !this.isEmpty; perStep *= STEP_GROWTH) {
      const round = this.waiting.slice();
      let count = 0;
      for (const changes of round) {
        for (const change of changes) {
          visit(change);
          if (++count % perStep === 0) yield;
        }
      }
      this.waiting = this.waiting.slice(round.length);
    }
  }

  close(): void {
    this.namespace.readers.delete(this.onDelta);
    this.namespace.expiryReaders.delete(this.onExpiry);
  }
}
