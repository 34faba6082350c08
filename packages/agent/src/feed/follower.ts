import { backoffMs, type Delta, type KeyfallError, type Position, samePosition } from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import type { Database } from '../database/database.ts';
import { describeForLog } from '../database/errors.ts';
import { checkNeededVersion } from '../database/migrate.ts';
import { deltasByNamespace, type FeedPage, type NamespaceRow, readFeed } from '../store/feed.ts';
import { Signal } from '../system/signal.ts';
import { type Namespace, originOf } from './namespace.ts';
import { emptyStore, onStandby, otherStore, toFeedProblem } from './problems.ts';

const POLL_MS = 1000;
const NOWHERE: Position = { revision: -1, revisionId: 0 };
/** A slower answer says too little about the database's clock, and a smaller difference is noise. */
const CLOCK_PRECISION_MS = 100;
/** Further back than this, a snapshot is quicker than the log. */
const MAX_REPLAYED_REVISIONS = 100_000;
/** Far more than can commit while one statement's answer is on its way. */
const REMEMBERED_POSITIONS = 4096;

/** Somebody who is behind the feed and wants to join it. */
export interface Latecomer {
  namespace: string;
  origin: string;
  from: Position;
  apply(delta: Delta): void;
  /** Awaited between pages. Resolves to false to give up. */
  isReady?(): Promise<boolean>;
  /** Called at the feed's exact position, before it moves again. Returns false to decline. */
  join(): boolean;
}

/** Reads the change feed in commit order, and moves every following namespace along with it. */
export class Follower {
  readonly namespaces: Map<string, Namespace> = new Map();
  /** The namespaces that exist, as of the last read. */
  catalog: Map<string, NamespaceRow> = new Map();
  /** Fires after every read, failed or not, and when a namespace is loaded. */
  readonly changed: Signal = new Signal();
  position: Position = NOWHERE;
  storeId: string | undefined;
  /** When the read that last reached the primary's head was sent, or 0. */
  confirmedAt = 0;
  clockSkewMs = 0;
  canWrite = true;
  /** How often the log did not know the feed's position. */
  gapCount = 0;
  /** Why the feed cannot be read. */
  problem: KeyfallError | undefined;
  private readonly database: Database;
  private readonly log: Logger;
  /** Makes the schema ready. It runs before the first read, and until it has succeeded. */
  private prepare: (() => Promise<void>) | undefined;
  /** The ids of the latest revisions, by number, since the last gap. */
  private readonly passed = new Map<number, number>();
  private turn: Promise<unknown> = Promise.resolve();
  private running: Promise<void> | undefined;
  private queued: Promise<void> | undefined;
  private failures = 0;
  private pollTimer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(database: Database, log: Logger, prepare: () => Promise<void>) {
    this.database = database;
    this.log = log;
    this.prepare = prepare;
  }

  /** The time by the database's clock. */
  now(): number {
    return Date.now() + this.clockSkewMs;
  }

  listen(): void {
    this.database.listen('keyfall', (revision) => {
      const reached = revision === undefined ? this.sync() : this.reach(Number(revision));
      reached.catch(() => {});
    });
  }

  /** Resolves once the feed has been read up to a head from after this call. Callers share reads. */
  sync(): Promise<void> {
    if (!this.running) {
      this.running = this.readToHead().finally(() => {
        this.running = undefined;
      });
      return this.running;
    }
    const again = (): Promise<void> => {
      this.queued = undefined;
      return this.running ?? this.sync();
    };
    this.queued ??= this.running.then(again, again);
    return this.queued;
  }

  /** One retry gets past a connection that broke while it was idle. */
  syncWithRetry(): Promise<void> {
    return this.sync().catch(() => this.sync());
  }

  /** For callers that would rather have the last known data than wait out an outage. */
  async syncIfPrompt(): Promise<void> {
    if (this.problem) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise((resolve) => {
      timer = setTimeout(resolve, POLL_MS);
      this.sync().then(resolve, resolve);
    });
    clearTimeout(timer);
  }

  /** Like `sync` for a revision that is known to be committed, but spares the read if another gets there. */
  async reach(revision: number): Promise<void> {
    if (this.position.revision >= revision) return;
    await this.running?.catch(() => {});
    // A read that runs now began after this call.
    if (!(this.position.revision >= revision)) await (this.running ?? this.sync());
  }

  /** Whether a recent position is of the feed's history. After a failover, its number alone proves nothing. */
  hasPassed({ revision, revisionId }: Position): boolean {
    return this.passed.get(revision) === revisionId;
  }

  /** Replays the log for a latecomer. Resolves to false if the log cannot take it to the present. */
  async catchUp(latecomer: Latecomer): Promise<boolean> {
    const progress = { at: latecomer.from };
    if (progress.at.revision >= this.position.revision && !samePosition(progress.at, this.position))
      await this.sync();
    for (;;) {
      const outcome = await this.inTurn(() => this.replayPage(latecomer, progress));
      if (outcome !== 'behind') return outcome === 'joined';
      if ((await latecomer.isReady?.()) === false) return false;
    }
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.pollTimer);
  }

  private async readToHead(): Promise<void> {
    try {
      await this.prepare?.();
      this.prepare = undefined;
      while (!(await this.inTurn(() => this.readPage())));
      if (this.problem) this.log.info({ revision: this.position.revision }, 'The feed is live again');
      this.problem = undefined;
      this.failures = 0;
    } catch (error) {
      const problem = toFeedProblem(error);
      // One lost connection is no outage: the next try, a moment later, decides.
      const isPassing =
        this.failures++ === 0 && this.confirmedAt > 0 && problem.code === 'DATABASE_UNAVAILABLE';
      if (!isPassing && !this.isClosed) {
        if (problem.message !== this.problem?.message)
          this.log.warn({ error: describeForLog(problem) }, 'The feed is stale');
        this.problem = problem;
      }
      throw problem;
    } finally {
      clearTimeout(this.pollTimer);
      const waitMs = this.failures === 0 ? POLL_MS : backoffMs(this.failures, 25, POLL_MS);
      if (!this.isClosed) this.pollTimer = setTimeout(() => this.sync().catch(() => {}), waitMs);
      this.changed.fire();
    }
  }

  /** Resolves to whether it reached the head. */
  private async readPage(): Promise<boolean> {
    const askedAt = Date.now();
    const page = this.checkSource(await readFeed(this.database, this.position));
    this.storeId = page.storeId;
    this.canWrite = page.canWrite;
    this.measureClock(askedAt, page.now);

    if (!page.isKnown) {
      if (this.position !== NOWHERE)
        this.log.warn(
          { from: this.position.revision, to: page.head.revision },
          'The log has a gap; reloading',
        );
      for (const namespace of this.namespaces.values()) namespace.isFollowing = false;
      this.passed.clear();
      this.gapCount++;
      this.moveTo(page.head);
    }
    if (page.catalog) this.adoptCatalog(page.catalog);
    for (const revision of page.revisions) {
      for (const name of revision.tooLargeFor ?? []) this.detach(name);
      for (const [name, delta] of deltasByNamespace(revision)) this.applyTo(name, delta);
      this.moveTo(revision);
    }

    const isAtHead = samePosition(this.position, page.head);
    // Somebody has removed the log's tail by hand.
    if (!isAtHead && page.revisions.length === 0) throw emptyStore();
    if (isAtHead) this.confirmedAt = askedAt;
    for (const namespace of this.namespaces.values()) {
      if (!namespace.isFollowing) continue;
      namespace.position = this.position;
      namespace.confirmedAt = this.confirmedAt;
    }
    return isAtHead;
  }

  private moveTo({ revision, revisionId }: Position): void {
    this.position = { revision, revisionId };
    this.passed.set(revision, revisionId);
    this.passed.delete(revision - REMEMBERED_POSITIONS);
  }

  private checkSource(page: FeedPage | undefined): FeedPage {
    if (!page) throw emptyStore();
    if (page.isStandby) {
      // The address may by now lead to a primary, which only a new connection would find.
      this.database.reconnect();
      throw onStandby();
    }
    if (page.storeId !== (this.storeId ?? page.storeId)) throw otherStore();
    checkNeededVersion(page.schemaVersion);
    return page;
  }

  private measureClock(askedAt: number, databaseNow: number): void {
    const answeredAt = Date.now();
    const skewMs = Math.round(databaseNow - (askedAt + answeredAt) / 2);
    // However slow the answer, the true difference is within half of its time.
    const errorMs = Math.max(CLOCK_PRECISION_MS, answeredAt - askedAt);
    if (Math.abs(skewMs - this.clockSkewMs) > errorMs) this.clockSkewMs = skewMs;
  }

  private adoptCatalog(entries: NamespaceRow[]): void {
    const previous = this.catalog;
    this.catalog = new Map(entries.map((entry) => [entry.name, entry]));
    for (const [name, namespace] of this.namespaces) {
      const entry = this.catalog.get(name);
      const isSame = entry !== undefined && originOf(this.storeId!, entry.id) === namespace.origin;
      if (!isSame || entry.domainsRevision !== previous.get(name)?.domainsRevision)
        namespace.isFollowing = false;
      if (!isSame) this.namespaces.delete(name);
    }
  }

  private applyTo(name: string, delta: Delta): void {
    const namespace = this.namespaces.get(name);
    if (!namespace?.isFollowing) return;
    try {
      namespace.apply(delta);
    } catch (error) {
      // Half of the delta is in, so nobody may be served from this copy again.
      this.log.error({ namespace: name, error: describeForLog(error) }, 'A delta could not be applied');
      namespace.isFollowing = false;
      this.namespaces.delete(name);
    }
  }

  private detach(name: string): void {
    const namespace = this.namespaces.get(name);
    if (namespace) namespace.isFollowing = false;
  }

  private async replayPage(
    latecomer: Latecomer,
    progress: { at: Position },
  ): Promise<'joined' | 'behind' | 'lost'> {
    const entry = this.catalog.get(latecomer.namespace);
    // A delta's patterns only mean the same to a reader that has the same domains.
    const isCompatible =
      entry &&
      originOf(this.storeId!, entry.id) === latecomer.origin &&
      entry.domainsRevision <= progress.at.revision;
    const behind = this.position.revision - progress.at.revision;
    if (!isCompatible || behind > MAX_REPLAYED_REVISIONS) return 'lost';
    if (behind > 0) {
      const only = { namespace: entry.name, until: this.position.revision };
      const { revisions } = this.checkSource(await readFeed(this.database, progress.at, only));
      if (revisions.length === 0 || revisions.some(({ tooLargeFor }) => tooLargeFor)) return 'lost';
      for (const revision of revisions) {
        for (const delta of deltasByNamespace(revision).values()) latecomer.apply(delta);
        progress.at = revision;
      }
      if (progress.at.revision < this.position.revision) return 'behind';
    }
    return samePosition(progress.at, this.position) && latecomer.join() ? 'joined' : 'lost';
  }

  /** The feed's position changes only inside a turn. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }
}
