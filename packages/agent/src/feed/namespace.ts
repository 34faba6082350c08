import {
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

/** Takes each delta as a finished frame, which all readers share. */
export type DeltaReader = (frame: Buffer) => void;

export function encodeDelta(delta: Delta): Buffer {
  return encodeMessage({ type: 'delta', ...delta });
}

/** The agent's copy of one namespace. A reload makes a new one. */
export class Namespace {
  readonly name: string;
  /** The store's id and the namespace's. */
  readonly origin: string;
  readonly replica: Replica;
  readonly readers: Set<DeltaReader> = new Set();
  position: Position;
  /** Whether it moves with the feed. If not, it stands still until a reload replaces it. */
  isFollowing = false;
  /** When the primary last confirmed that this was current, or 0. */
  confirmedAt = 0;
  /** Counts the deltas applied. */
  changeCount = 0;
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
    if (this.readers.size === 0 && !this.shared) return;
    const frame = encodeDelta(delta);
    this.shared?.deltas.push(frame);
    for (const read of this.readers) read(frame);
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
