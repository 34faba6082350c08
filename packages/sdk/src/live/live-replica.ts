import type { Change, Delta, Position } from '../model/entries.ts';
import { runInSlices, type Steps } from '../model/steps.ts';
import type { Replica } from '../replica/replica.ts';
import { copyReplica, type Snapshot } from '../replica/snapshot.ts';
import { type EntryIndex, NO_ENTRY } from '../trie/layout.ts';

/** With an eighth of spare room on top, a replica then stays within one and a half times a new one. */
const MAX_WASTED_SHARE = 1 / 6;
/** Less is not worth losing the caches in front of the tries. */
const MIN_WASTED_WORDS = 1024;
/** After a compaction comes a rest this many times as long, which bounds its share of the processor. */
const REST_FACTOR = 2;
const NOWHERE: Position = { revision: 0, revisionId: 0 };

/** Roughly how long a change takes to apply, in units of a few microseconds. */
export function costOf(jsonLength = 0): number {
  return 1 + (jsonLength >> 11);
}

export function isWasteful(replica: Replica): boolean {
  const { wastedWords } = replica;
  return wastedWords > MIN_WASTED_WORDS && wastedWords > MAX_WASTED_SHARE * replica.memory.wordCount;
}

/**
 * A replica that is read while it changes, in an agent or a service. Small changes go in at once. Long
 * work builds a second replica in slices and swaps it in, so a reader sees only whole revisions. A
 * replica that was swapped out never changes again.
 */
export abstract class LiveReplica {
  replica: Replica;
  /** The latest expiry time of any entry that was dropped by the clock and not by a delta, or 0. */
  expiredThrough = 0;
  /** Resolves when the exclusive work that has been asked for so far has ended. Absent if there is none. */
  busy: Promise<unknown> | undefined;
  protected isClosed = false;
  /** Set while the replica must not change, not even by expiry. */
  private isStill = false;
  /** During a compaction: what has changed since it began. */
  private journal: Delta[] | undefined;
  private compactionTimer: NodeJS.Timeout | undefined;
  private restsUntil = 0;

  constructor(replica: Replica) {
    this.replica = replica;
  }

  /** Runs after all exclusive work that was asked for earlier. No delta may be applied while `busy` is set. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.busy ? this.busy.then(work) : work();
    const release = (): void => {
      if (this.busy === busy) this.busy = undefined;
    };
    const busy = done.then(release, release);
    this.busy = busy;
    return done;
  }

  /** Exclusive work during which no entry expires. */
  whileStill<Result>(start: () => Steps<Result>): Promise<Result> {
    return this.exclusively(async () => {
      this.isStill = true;
      try {
        return await runInSlices(start());
      } finally {
        this.isStill = false;
        this.resumeExpiry();
      }
    });
  }

  copy(): Promise<Snapshot> {
    return this.whileStill(() => copyReplica(this.replica));
  }

  close(): void {
    this.isClosed = true;
    this.journal = undefined;
    clearTimeout(this.compactionTimer);
  }

  /** Makes the replica the one that is read. */
  protected abstract swap(replica: Replica): void;

  /** Called when entries may expire again. */
  protected abstract resumeExpiry(): void;

  protected get mayExpire(): boolean {
    return !this.isStill && !this.isClosed;
  }

  /** Call it for changes that are now in `replica`, whether they were applied to it or came with a swap. */
  protected record(delta: Delta): void {
    this.journal?.push(delta);
    this.compactIfWasteful();
  }

  /** Call it when `replica` has come to hold other data by any other way. */
  protected recordReplacement(): void {
    this.journal = undefined;
    this.compactIfWasteful();
  }

  /** Drops the entries that are due, until `costFor` has added up to `budget`. It sees each before it goes. */
  protected dropExpired(now: number, budget: number, costFor: (entry: EntryIndex) => number): Change[] {
    const changes: Change[] = [];
    for (let spent = 0, entry = nextDue(this.replica, now); entry !== NO_ENTRY && spent < budget; ) {
      spent += costFor(entry);
      changes.push(this.drop(this.replica, entry));
      entry = nextDue(this.replica, now);
    }
    if (changes.length > 0) this.record({ ...NOWHERE, changes });
    return changes;
  }

  /** For a replica that nobody reads yet. */
  protected *dropExpiredInSteps(replica: Replica, now: number): Steps<void> {
    for (let entry = nextDue(replica, now); entry !== NO_ENTRY; entry = nextDue(replica, now))
      yield void this.drop(replica, entry);
  }

  private drop(replica: Replica, entry: EntryIndex): Change {
    const deletion = replica.addressOf(entry);
    this.expiredThrough = Math.max(this.expiredThrough, replica.records.expiryOf(entry));
    replica.apply(deletion, NOWHERE);
    return deletion;
  }

  private compactIfWasteful(): void {
    if (this.compactionTimer || this.isClosed || !isWasteful(this.replica)) return;
    const run = async (): Promise<void> => {
      const start = performance.now();
      // It fails only for want of memory. The old replica is then still whole, and a later try may succeed.
      await this.compact().catch(() => {});
      this.journal = undefined;
      this.compactionTimer = undefined;
      this.restsUntil = performance.now() + REST_FACTOR * (performance.now() - start);
      this.compactIfWasteful();
    };
    this.compactionTimer = setTimeout(run, Math.max(0, this.restsUntil - performance.now())).unref();
  }

  /**
   * Copies the entries into a new replica while they go on changing. The copy may have any mix of their
   * old and new states, but each change states its entry whole, so repeating the changes puts it right.
   */
  private async compact(): Promise<void> {
    const journal: Delta[] = [];
    const isWanted = (): boolean => this.journal === journal;
    const { replica } = this;
    this.journal = journal;
    const compacted = await runInSlices(whileTrue(isWanted, replica.copyInSteps(replica.entries())));
    if (!compacted) return;
    // Deltas wait only for the second round, which has just what came during the first.
    await runInSlices(whileTrue(isWanted, replay(journal.splice(0), compacted)));
    await this.exclusively(async () => {
      while (journal.length > 0 && isWanted()) await runInSlices(replay(journal.splice(0), compacted));
      if (isWanted()) this.swap(compacted);
    });
  }
}

export function nextDue(replica: Replica, now: number): EntryIndex {
  const entry = replica.nextToExpire();
  return entry !== NO_ENTRY && replica.records.expiryOf(entry) <= now ? entry : NO_ENTRY;
}

function* replay(deltas: readonly Delta[], replica: Replica): Steps<void> {
  for (const delta of deltas) yield* replica.applyInSteps(delta.changes, delta);
}

/** Gives the steps up, with no result, as soon as the condition fails. */
function* whileTrue<Result>(condition: () => boolean, steps: Steps<Result>): Steps<Result | undefined> {
  while (condition()) {
    const step = steps.next();
    if (step.done) return step.value;
    yield;
  }
  return undefined;
}
