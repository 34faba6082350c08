import { isDeepStrictEqual } from 'node:util';
import { type Change, type Delta, type Entry, identityOf, type Position } from '../model/entries.ts';
import type { Glob } from '../model/glob.ts';
import { runAtOnce, runInSlices, type Steps } from '../model/steps.ts';
import { Lookup } from '../read/lookup.ts';
import { entryOrNothing, type Replica } from '../replica/replica.ts';
import { copyReplica, type Snapshot } from '../replica/snapshot.ts';
import { NO_ENTRY } from '../trie/layout.ts';
import { compareKey, compareReplicas, contentOf } from './difference.ts';
import { type ErrorListener, Hooks, type Transition } from './hooks.ts';

/** Timers do not follow the wall clock, so a long wait is taken in parts. */
const MAX_TIMER_MS = 60_000;
/** More than this at once would stall the event loop. */
const EXPIRIES_PER_TURN = 5000;
const REMEMBERED_CHANGES = 256;

/** A service's replica over time: it takes deltas and snapshots, expires entries, and tells the hooks. */
export class LiveData {
  replica: Replica;
  lookup: Lookup;
  position: Position;
  readonly hooks: Hooks;
  /** Rises whenever an answer may have changed. */
  changeCount = 0;
  clockSkewMs = 0;
  /** New parents change answers, though no entry changes. */
  readonly domainListeners = new Set<() => void>();
  /** The keys of the latest changes, in a ring by their count. */
  private readonly changedKeys = new Array<string>(REMEMBERED_CHANGES);
  private expiryTimer: NodeJS.Timeout | undefined;
  private timerIsFor = 0;
  private expiryHolds = 0;
  /** While a snapshot is compared with the replica, the keys that lose an entry meanwhile. */
  private expiredKeys: Set<string> | undefined;

  constructor(replica: Replica, position: Position, report: ErrorListener) {
    this.replica = replica;
    this.lookup = new Lookup(replica);
    this.position = position;
    this.hooks = new Hooks(report);
    this.expire();
  }

  /** The time by the database's clock. */
  now(): number {
    return Date.now() + this.clockSkewMs;
  }

  /** Takes an earlier `changeCount`. Nothing means that any key may have changed. */
  keysChangedSince(count: number): string[] | undefined {
    const length = this.changeCount - count;
    if (length > REMEMBERED_CHANGES) return undefined;
    return Array.from({ length }, (_, index) => this.changedKeys[(count + index) % REMEMBERED_CHANGES]!);
  }

  setClockSkew(clockSkewMs: number): void {
    if (clockSkewMs === this.clockSkewMs) return;
    this.clockSkewMs = clockSkewMs;
    this.timerIsFor = 0;
    this.expire(EXPIRIES_PER_TURN);
  }

  apply({ revision, revisionId, changes }: Delta): void {
    this.expire(EXPIRIES_PER_TURN);
    this.position = { revision, revisionId };
    this.change(changes);
    this.expire(EXPIRIES_PER_TURN);
  }

  /** Reads keep to the old data until the hooks' net difference is known. No delta may come meanwhile. */
  async replace(replica: Replica, position: Position): Promise<void> {
    const found = new Map<string, Transition[]>();
    const expiredKeys = new Set<string>();
    const compared = new Set<Glob>();
    this.expiredKeys = expiredKeys;
    await runInSlices(this.dropExpired(replica));
    // A hook may be registered between two slices.
    const uncompared = (): Glob | undefined => this.hooks.globs.find((glob) => !compared.has(glob));
    for (let glob = uncompared(); glob; glob = uncompared()) {
      compared.add(glob);
      await runInSlices(compareReplicas(this.replica, replica, glob, found));
    }
    this.expiredKeys = undefined;
    runAtOnce(this.dropExpired(replica, expiredKeys));
    for (const key of expiredKeys) runAtOnce(compareKey(this.replica, replica, key, found));
    this.install(replica, position);
    this.hooks.fire([...found.values()].flat(), position.revision);
  }

  /** Swaps in a replica with no word to the hooks. */
  install(replica: Replica, position: Position): void {
    const hasOtherDomains = !isDeepStrictEqual(replica.domains, this.replica.domains);
    this.replica = replica;
    this.lookup = new Lookup(replica);
    this.position = position;
    this.changeCount += REMEMBERED_CHANGES + 1;
    this.scheduleExpiry();
    if (hasOtherDomains) for (const listener of this.domainListeners) listener();
  }

  /** No delta or snapshot may come until this resolves. */
  async copy(): Promise<Snapshot> {
    this.expiryHolds++;
    try {
      return await runInSlices(copyReplica(this.replica));
    } finally {
      this.expiryHolds--;
      this.expire(EXPIRIES_PER_TURN);
    }
  }

  close(): void {
    this.expiryHolds++;
    clearTimeout(this.expiryTimer);
  }

  /** Removes the entries whose time has come, and sets the timer for the next. */
  expire(most: number = Number.POSITIVE_INFINITY): void {
    if (this.expiryHolds > 0) return;
    const { replica } = this;
    const transitions: Transition[] = [];
    for (let count = 0, entry = this.nextDue(replica); entry !== NO_ENTRY && count < most; count++) {
      const address = replica.addressOf(entry);
      if (this.hooks.watches(address.key))
        transitions.push({ before: replica.publicEntry(entry), after: undefined });
      this.expiredKeys?.add(address.key);
      this.applyOne(address);
      entry = this.nextDue(replica);
    }
    this.scheduleExpiry();
    this.hooks.fire(transitions, this.position.revision);
  }

  private change(changes: readonly Change[]): void {
    const { replica, hooks } = this;
    // A transaction may touch an entry twice, and hooks get only what it came to.
    const watched = new Map<
      string,
      { change: Change; before: Entry | undefined; content: string | undefined }
    >();
    for (const change of changes) {
      const identity = hooks.watches(change.key) && identityOf(change, replica.domains);
      if (identity && !watched.has(identity)) {
        const entry = replica.find(change);
        watched.set(identity, {
          change,
          before: entryOrNothing(replica, entry),
          content: contentOf(replica, entry),
        });
      }
      this.applyOne(change);
    }
    const transitions: Transition[] = [];
    for (const { change, before, content } of watched.values()) {
      const entry = replica.find(change);
      if (contentOf(replica, entry) !== content)
        transitions.push({ before, after: entryOrNothing(replica, entry) });
    }
    hooks.fire(transitions, this.position.revision);
  }

  private applyOne(change: Change): void {
    this.changedKeys[this.changeCount++ % REMEMBERED_CHANGES] = change.key;
    this.replica.apply(change, this.position);
  }

  private *dropExpired(replica: Replica, keys?: Set<string>): Steps<void> {
    for (let entry = this.nextDue(replica); entry !== NO_ENTRY; entry = this.nextDue(replica)) {
      const address = replica.addressOf(entry);
      keys?.add(address.key);
      yield replica.apply(address, this.position);
    }
  }

  private nextDue(replica: Replica): number {
    const entry = replica.nextToExpire();
    return entry !== NO_ENTRY && replica.records.expiryOf(entry) <= this.now() ? entry : NO_ENTRY;
  }

  private scheduleExpiry(): void {
    const entry = this.replica.nextToExpire();
    const expiresAt = entry === NO_ENTRY ? 0 : this.replica.records.expiryOf(entry);
    if (expiresAt === this.timerIsFor) return;
    clearTimeout(this.expiryTimer);
    this.timerIsFor = expiresAt;
    if (expiresAt === 0) return;
    const ring = (): void => {
      this.timerIsFor = 0;
      this.expire(EXPIRIES_PER_TURN);
    };
    this.expiryTimer = setTimeout(ring, Math.max(0, Math.min(MAX_TIMER_MS, expiresAt - this.now()))).unref();
  }
}
