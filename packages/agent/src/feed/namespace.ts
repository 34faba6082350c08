import {
  type Change,
  type Cursor,
  type Delta,
  encodeMessage,
  encodeSnapshot,
  type Position,
  type Replica,
  takeSnapshot,
} from '@keyfall/sdk/internal';

/** Clients that connect together share one copy of the snapshot. */
const SHARE_SNAPSHOT_MS = 2000;

export type DeltaReader = (delta: Delta) => void;

const frames = new WeakMap<Delta, Buffer>();

/** All readers of a delta share one frame. */
export function encodeDelta(delta: Delta): Buffer {
  if (!frames.has(delta)) frames.set(delta, encodeMessage({ type: 'delta', ...delta }));
  return frames.get(delta)!;
}

let lastState = 0;

/** The agent's copy of one namespace. A reload makes a new one. */
export class Namespace {
  readonly name: string;
  /** The store's id and the namespace's. */
  readonly origin: string;
  readonly replica: Replica;
  readonly readers: Set<DeltaReader> = new Set();
  /** Told of each entry that expiry drops, which no delta reports until its row is deleted. */
  readonly expiryReaders: Set<(deletion: Change) => void> = new Set();
  position: Position;
  /** Whether it moves with the feed. If not, it stands still until a reload replaces it. */
  isFollowing = false;
  /** When the primary last confirmed that this was current, or 0. */
  confirmedAt = 0;
  /** Counts the deltas applied. */
  changeCount = 0;
  /** Differs for every namespace, and whenever an answer may have changed. */
  state: number = ++lastState;
  /** When an entry last expired whose row may still need deleting, or 0. */
  expiredAt = 0;
  /** The latest expiry time of any entry that this copy has dropped by its own clock, or 0. */
  expiredThrough = 0;
  private shared: { revision: number; snapshot: Uint8Array[]; deltas: Buffer[] } | undefined;

  constructor(name: string, origin: string, position: Position, replica: Replica) {
    this.name = name;
    this.origin = origin;
    this.position = position;
    this.replica = replica;
  }

  get cursor(): Cursor {
    return { origin: this.origin, revision: this.position.revision, revisionId: this.position.revisionId };
  }

  apply(delta: Delta): void {
    for (const change of delta.changes) this.replica.apply(change, delta);
    this.position = { revision: delta.revision, revisionId: delta.revisionId };
    this.changeCount++;
    this.state = ++lastState;
    this.shared?.deltas.push(encodeDelta(delta));
    for (const read of this.readers) read(delta);
  }

  /** Drops what has expired. The rows may outlast it, during an outage for long. */
  withoutExpired(now: number): this {
    const { replica } = this;
    for (
      let entry = replica.nextToExpire();
      entry !== 0 && replica.records.expiryOf(entry) <= now;
      entry = replica.nextToExpire()
    ) {
      this.expiredThrough = Math.max(this.expiredThrough, replica.records.expiryOf(entry));
      const address = replica.addressOf(entry);
      replica.apply(address, this.position);
      this.state = ++lastState;
      for (const read of this.expiryReaders) read(address);
      this.expiredAt = now;
    }
    return this;
  }

  /** The frames that bring a reader to the present, by way of no revision older than it has seen. */
  framesFromScratch(seenRevision: number): { snapshot: readonly Uint8Array[]; deltas: readonly Buffer[] } {
    const { revision } = this.position;
    if (!this.shared || this.shared.revision < Math.min(seenRevision, revision)) {
      const shared = {
        revision,
        snapshot: encodeSnapshot(this.cursor, takeSnapshot(this.replica)),
        deltas: [],
      };
      this.shared = shared;
      setTimeout(() => {
        if (this.shared === shared) this.shared = undefined;
      }, SHARE_SNAPSHOT_MS).unref();
    }
    return this.shared;
  }
}

export function originOf(storeId: string, namespaceId: string): string {
  return `${storeId}/${namespaceId}`;
}
