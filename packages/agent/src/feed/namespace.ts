import {
  type Change,
  type Cursor,
  copyReplica,
  costOf,
  type Delta,
  encodeDeltaInSteps,
  LiveReplica,
  nextDue,
  type Position,
  type Replica,
  runAtOnce,
  type Snapshot,
  type Steps,
} from '@keyfall/sdk/internal';

/** Clients that connect together share one copy of the snapshot, as long as nothing changes. */
const SHARE_SNAPSHOT_MS = 2000;
/** A delta that costs less is encoded and applied in one go. */
const MAX_COST_AT_ONCE = 500;
/** One that costs more is applied to a clone, in slices (`stalls` benchmarks). */
const MAX_COST_IN_PLACE = 5000;

export type DeltaReader = (delta: Delta) => void;

const frames = new WeakMap<Delta, Uint8Array[]>();

/** All readers of a delta share the parts of one frame. */
export function encodeDelta(delta: Delta): Uint8Array[] {
  return frames.get(delta) ?? runAtOnce(prepareDelta(delta));
}

/** Makes `encodeDelta` quick. */
export function* prepareDelta(delta: Delta): Steps<Uint8Array[]> {
  const parts = yield* encodeDeltaInSteps(delta);
  frames.set(delta, parts);
  return parts;
}

let lastState = 0;

/** The agent's copy of one namespace. A reload makes a new one, as does a revision too large for a delta. */
export class Namespace extends LiveReplica {
  readonly name: string;
  /** The store's id and the namespace's. */
  readonly origin: string;
  readonly readers: Set<DeltaReader> = new Set();
  /** Told of each entry that expiry drops, which no delta reports until its row is deleted. */
  readonly expiryReaders: Set<(deletion: Change) => void> = new Set();
  position: Position;
  /**
   * - `following`: it moves with the feed.
   * - `behind`: it reads the log by itself, so that a large revision holds up no other namespace.
   * - `stopped`: it stands still until a reload replaces it.
   * - `incomplete`: likewise, and it has dropped entries that are alive by the database's clock.
   */
  phase: 'following' | 'behind' | 'stopped' | 'incomplete' = 'stopped';
  /** When the primary last confirmed that this was current, on the steady clock, or 0. */
  confirmedAt = 0;
  /** Counts the deltas applied and the replicas swapped in. */
  changeCount = 0;
  /** Differs for every namespace, and whenever an answer or an id may have changed. */
  state: number = ++lastState;
  /** When an entry last expired whose row may still need deleting, or 0. */
  expiredAt = 0;
  /** The time that `withoutExpired` was last given. */
  private expiresBy = 0;
  private nextExpiryRound: NodeJS.Immediate | undefined;
  private shared: Snapshot | undefined;

  constructor(name: string, origin: string, position: Position, replica: Replica) {
    super(replica);
    this.name = name;
    this.origin = origin;
    this.position = position;
  }

  get isFollowing(): boolean {
    return this.phase === 'following';
  }

  /** Whether it is at some point of the feed's history, and has the domains that it has at the head. */
  get isOnTrack(): boolean {
    return this.phase === 'following' || this.phase === 'behind';
  }

  get cursor(): Cursor {
    return { origin: this.origin, revision: this.position.revision, revisionId: this.position.revisionId };
  }

  /** Leaves it to be replaced by a reload. */
  stop(): void {
    if (this.phase !== 'incomplete') this.phase = 'stopped';
  }

  /** Applies a delta at once if that is quick. Otherwise readers see the old data until the promise resolves. */
  receive(delta: Delta): Promise<void> | undefined {
    const cost = delta.changes.reduce((sum, { json }) => sum + costOf(json?.length), 0);
    if (this.busy || cost > MAX_COST_AT_ONCE || !this.replica.room.suffices(delta.changes))
      return this.whileStill(() => this.applyInSteps(delta, cost));
    this.applyInPlace(delta);
    return undefined;
  }

  /** Drops what has expired, and if that is much, the rest in later turns. The rows may outlast it for long. */
  withoutExpired(now: number): this {
    this.expiresBy = now;
    if (!this.mayExpire || this.nextExpiryRound || nextDue(this.replica, now) === 0) return this;
    const deletions = this.dropExpired(now, MAX_COST_IN_PLACE, () => costOf());
    this.expiredAt = now;
    this.noteChange();
    for (const read of this.expiryReaders) for (const deletion of deletions) read(deletion);
    if (nextDue(this.replica, now) === 0) return this;
    this.nextExpiryRound = setImmediate(() => {
      this.nextExpiryRound = undefined;
      this.resumeExpiry();
    });
    return this;
  }

  /** Copies the data in slices. `use` runs before anything changes, so a reader that it adds misses no delta. */
  withSnapshot<Result>(use: (snapshot: Snapshot) => Result): Promise<Result> {
    return this.whileStill(() => this.share(use));
  }

  protected override swap(replica: Replica): void {
    this.replica = replica;
    this.changeCount++;
    this.noteChange();
  }

  protected override resumeExpiry(): void {
    this.withoutExpired(this.expiresBy);
  }

  private *share<Result>(use: (snapshot: Snapshot) => Result): Steps<Result> {
    if (!this.shared) {
      this.shared = yield* copyReplica(this.replica);
      const { state } = this;
      setTimeout(() => {
        if (this.state === state) this.shared = undefined;
      }, SHARE_SNAPSHOT_MS).unref();
    }
    return use(this.shared);
  }

  private *applyInSteps(delta: Delta, cost: number): Steps<void> {
    if (this.readers.size > 0) yield* prepareDelta(delta);
    if (cost <= MAX_COST_IN_PLACE && this.replica.room.suffices(delta.changes))
      return this.applyInPlace(delta);
    this.swap(yield* this.replica.cloneWith(delta));
    this.announce(delta);
  }

  private applyInPlace(delta: Delta): void {
    for (const change of delta.changes) this.replica.apply(change, delta);
    this.changeCount++;
    this.noteChange();
    this.announce(delta);
  }

  private announce(delta: Delta): void {
    this.position = { revision: delta.revision, revisionId: delta.revisionId };
    this.record(delta);
    for (const read of this.readers) read(delta);
  }

  /** An older snapshot is never handed out again, since it may hold a value that has been deleted. */
  private noteChange(): void {
    this.state = ++lastState;
    this.shared = undefined;
  }
}

export function originOf(storeId: string, namespaceId: string): string {
  return `${storeId}/${namespaceId}`;
}
