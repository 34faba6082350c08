import { isDeepStrictEqual } from 'node:util';
import type { DatabaseClock } from '../model/clock.ts';
import { sameDomains } from '../model/domains.ts';
import { type Change, type Delta, type Entry, identityOf, type Position } from '../model/entries.ts';
import type { Glob } from '../model/glob.ts';
import { runAtOnce, type Steps } from '../model/steps.ts';
import { Lookup } from '../read/lookup.ts';
import { entryOrNothing, type Replica } from '../replica/replica.ts';
import { NO_ENTRY } from '../trie/layout.ts';
import { contentOf, Difference } from './difference.ts';
import { type ErrorListener, Hooks, type Transition } from './hooks.ts';
import { costOf, LiveReplica, nextDue } from './live-replica.ts';

/** Timers stand still while a machine sleeps, so a long wait is taken in parts. */
const MAX_TIMER_MS = 60_000;
/** Changes that cost more than this at once would stall the event loop (`stalls` benchmarks). */
const MAX_COST_AT_ONCE = 1000;
/** A change that a hook watches is also looked up and decoded, before and after. */
const WATCHED_COST_FACTOR = 3;
const MAX_SLICED_ROUNDS = 3;
const REMEMBERED_CHANGES = 256;

/** A service's replica over time: it takes deltas and snapshots, expires entries, and tells the hooks. */
export class LiveData extends LiveReplica {
  lookup: Lookup;
  position: Position;
  readonly hooks: Hooks;
  /** Rises whenever an answer may have changed. */
  changeCount = 0;
  /** New parents or translation settings change answers, though no entry changes. */
  readonly domainListeners = new Set<() => void>();
  /** Called when another replica has been swapped in. */
  onSwap: (() => void) | undefined;
  /** Absent for data that is its own source of truth, and so goes by the host's clock. */
  private readonly clock: DatabaseClock | undefined;
  /** The keys of the latest changes, in a ring by their count. */
  private readonly changedKeys = new Array<string>(REMEMBERED_CHANGES);
  private expiryTimer: NodeJS.Timeout | undefined;
  private timerIsFor = 0;

  constructor(replica: Replica, position: Position, report: ErrorListener, clock?: DatabaseClock) {
    super(replica);
    this.lookup = new Lookup(replica);
    this.position = position;
    this.hooks = new Hooks(report);
    this.clock = clock;
    this.expire();
  }

  /** The time by the database's clock. */
  now(): number {
    return this.clock ? this.clock.now() : Date.now();
  }

  /** Takes an earlier `changeCount`. Nothing means that any key may have changed. */
  keysChangedSince(count: number): string[] | undefined {
    const length = this.changeCount - count;
    if (length > REMEMBERED_CHANGES) return undefined;
    return Array.from({ length }, (_, index) => this.changedKeys[(count + index) % REMEMBERED_CHANGES]!);
  }

  /** Applies a delta at once, however long that takes. */
  apply(delta: Delta): void {
    this.expire(MAX_COST_AT_ONCE);
    this.position = { revision: delta.revision, revisionId: delta.revisionId };
    this.change(delta);
    this.expire(MAX_COST_AT_ONCE);
  }

  /** Applies a delta at once if that is quick. Otherwise reads keep to the old data until the promise resolves. */
  receive(delta: Delta): Promise<void> | undefined {
    if (!this.isQuick(delta.changes)) return this.whileStill(() => this.applyToClone(delta));
    this.apply(delta);
    return undefined;
  }

  /**
   * Reads keep to the old data until the hooks' net difference is known. `expiredThrough` is that of
   * whoever made the replica.
   */
  replace(replica: Replica, position: Position, expiredThrough = 0): Promise<void> {
    return this.whileStill(() => this.changeOver(replica, position, expiredThrough));
  }

  /** Swaps in a replica with no word to the hooks. */
  install(replica: Replica, position: Position): void {
    const { domains, translations } = this.replica;
    this.position = position;
    this.swap(replica);
    this.recordReplacement();
    if (sameDomains(replica.domains, domains) && isDeepStrictEqual(replica.translations, translations))
      return;
    for (const listener of this.domainListeners) listener();
  }

  override close(): void {
    super.close();
    clearTimeout(this.expiryTimer);
  }

  /** Removes the entries whose time has come, up to a cost, and sets the timer for the next. */
  expire(budget: number = Number.POSITIVE_INFINITY): void {
    const { replica } = this;
    if (!this.mayExpire || replica.nextToExpire() === NO_ENTRY) return;
    const transitions: Transition[] = [];
    this.dropExpired(this.now(), budget, (entry) => {
      const key = replica.keys.textOf(replica.records.keyIdOf(entry));
      const cost = costOf(replica.records.jsonBytesOf(entry));
      this.noteChange(key);
      if (!this.hooks.watches(key)) return cost;
      transitions.push({ before: replica.publicEntry(entry, key), after: undefined });
      return WATCHED_COST_FACTOR * cost;
    });
    this.scheduleExpiry();
    this.hooks.fire(transitions, this.position.revision);
  }

  /** Call it when the clock has been set. */
  override resumeExpiry(): void {
    this.timerIsFor = 0;
    this.expire(MAX_COST_AT_ONCE);
  }

  /** Leaves no entry that is due, however many there are. */
  *expireInSteps(): Steps<void> {
    while (this.mayExpire && nextDue(this.replica, this.now()) !== NO_ENTRY)
      yield this.expire(MAX_COST_AT_ONCE);
  }

  protected override get mayExpire(): boolean {
    return super.mayExpire && this.clock?.source !== 'none';
  }

  protected override swap(replica: Replica): void {
    this.replica = replica;
    this.lookup = new Lookup(replica);
    this.changeCount += REMEMBERED_CHANGES + 1;
    this.scheduleExpiry();
    this.onSwap?.();
  }

  private isQuick(changes: readonly Change[]): boolean {
    let cost = 0;
    for (const { key, json } of changes) {
      cost += costOf(json?.length) * (this.hooks.watches(key) ? WATCHED_COST_FACTOR : 1);
      if (cost > MAX_COST_AT_ONCE) return false;
    }
    return this.replica.room.suffices(changes);
  }

  private *applyToClone(delta: Delta): Steps<void> {
    const clone = yield* this.replica.cloneWith(delta);
    const difference = new Difference(this.replica, clone);
    const { globs } = this.hooks;
    for (const change of delta.changes)
      yield this.hooks.watches(change.key) ? difference.compareAt(change) : undefined;
    const tellHooks = yield* this.compareForHooks(difference, globs);
    this.position = { revision: delta.revision, revisionId: delta.revisionId };
    this.swap(clone);
    this.record(delta);
    tellHooks(delta.revision);
  }

  private *changeOver(replica: Replica, position: Position, expiredThrough: number): Steps<void> {
    this.expiredThrough = expiredThrough;
    if (this.clock?.source !== 'none') yield* this.dropExpiredInSteps(replica, this.now());
    const tellHooks = yield* this.compareForHooks(new Difference(this.replica, replica), []);
    this.install(replica, position);
    tellHooks(position.revision);
  }

  /** Completes a difference for every hook, also for those that are registered between the steps. */
  private *compareForHooks(difference: Difference, done: readonly Glob[]): Steps<(revision: number) => void> {
    const { hooks } = this;
    const compared = new Set(done);
    for (let rounds = 0; ; ) {
      const { globs, registeredCount } = hooks;
      for (const glob of globs) {
        if (!compared.has(glob)) yield* difference.compareUnder(glob);
        compared.add(glob);
      }
      const tellHooks = yield* hooks.prepare(difference.transitions);
      if (hooks.registeredCount === registeredCount) return tellHooks;
      // A program that keeps registering hooks must not hold the data back, so the last round is taken at once.
      if (++rounds === MAX_SLICED_ROUNDS) return runAtOnce(this.compareForHooks(difference, [...compared]));
    }
  }

  private change(delta: Delta): void {
    const { replica, hooks } = this;
    // A transaction may touch an entry twice, and hooks get only what it came to.
    const watched = new Map<
      string,
      { change: Change; before: Entry | undefined; content: string | undefined }
    >();
    for (const change of delta.changes) {
      const identity = hooks.watches(change.key) && identityOf(change, replica.domains);
      if (identity && !watched.has(identity)) {
        const entry = replica.find(change);
        watched.set(identity, {
          change,
          before: entryOrNothing(replica, entry),
          content: contentOf(replica, entry),
        });
      }
      this.noteChange(change.key);
      replica.apply(change, delta);
    }
    this.record(delta);
    const transitions: Transition[] = [];
    for (const { change, before, content } of watched.values()) {
      const entry = replica.find(change);
      if (contentOf(replica, entry) !== content)
        transitions.push({ before, after: entryOrNothing(replica, entry) });
    }
    hooks.fire(transitions, this.position.revision);
  }

  private noteChange(key: string): void {
    this.changedKeys[this.changeCount++ % REMEMBERED_CHANGES] = key;
  }

  private scheduleExpiry(): void {
    const entry = this.replica.nextToExpire();
    const expiresAt = entry === NO_ENTRY ? 0 : this.replica.records.expiryOf(entry);
    if (expiresAt === this.timerIsFor) return;
    clearTimeout(this.expiryTimer);
    this.timerIsFor = expiresAt;
    if (expiresAt === 0) return;
    const ring = (): void => this.resumeExpiry();
    this.expiryTimer = setTimeout(ring, Math.max(0, Math.min(MAX_TIMER_MS, expiresAt - this.now()))).unref();
  }
}
