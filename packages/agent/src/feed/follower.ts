import {
  backoffMs,
  DatabaseClock,
  type Delta,
  type KeyfallError,
  type Position,
  samePosition,
  steadyNow,
} from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import type { Database } from '../database/database.ts';
import { describeForLog } from '../database/errors.ts';
import { checkNeededVersion } from '../database/migrate.ts';
import {
  deltasByNamespace,
  type FeedPage,
  type FeedRevision,
  type NamespaceRow,
  readFeed,
} from '../store/feed.ts';
import { Signal } from '../system/signal.ts';
import { type Namespace, originOf } from './namespace.ts';
import { emptyStore, onStandby, otherStore, toFeedProblem } from './problems.ts';

const POLL_MS = 1000;
const NOWHERE: Position = { revision: -1, revisionId: 0 };
/** Far more than can commit while one statement's answer is on its way. */
const REMEMBERED_POSITIONS = 4096;

/** Reads the change feed in commit order, and moves every following namespace along with it. */
export class Follower {
  readonly namespaces: Map<string, Namespace> = new Map();
  /** The namespaces that exist, as of the last read. */
  catalog: Map<string, NamespaceRow> = new Map();
  /** Fires after every read, failed or not, and when a namespace is loaded. */
  readonly changed: Signal = new Signal();
  position: Position = NOWHERE;
  storeId: string | undefined;
  /** When the read that last reached the primary's head was sent, on the steady clock, or 0. */
  confirmedAt = 0;
  readonly clock: DatabaseClock = new DatabaseClock();
  canWrite = true;
  /** How often the log did not know the feed's position. */
  gapCount = 0;
  /** Why the feed cannot be read. */
  problem: KeyfallError | undefined;
  readonly database: Database;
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
    return this.clock.now();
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

  /** A page of what one namespace has had since a position, up to the feed's own. Call it in a turn. */
  async readAgain(namespace: string, after: Position): Promise<FeedRevision[]> {
    const only = { namespace, until: this.position.revision };
    return this.checkSource(await readFeed(this.database, after, only)).revisions;
  }

  /** The feed's position changes only inside a turn. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  /** A delta's patterns only mean the same to a reader that has the same namespace, with the same domains. */
  canReplay(copy: Pick<Namespace, 'name' | 'origin'>, from: Position): boolean {
    return this.hasOrigin(copy) && this.catalog.get(copy.name)!.domainsRevision <= from.revision;
  }

  /** Makes a copy the one that is served. */
  install(namespace: Namespace): void {
    const previous = this.namespaces.get(namespace.name);
    if (previous && previous !== namespace) this.remove(previous);
    this.namespaces.set(namespace.name, namespace);
  }

  /** If it fails, half of the delta may be in, so nobody is served from that copy again. */
  async applyTo(namespace: Namespace, delta: Delta): Promise<void> {
    try {
      await namespace.receive(delta);
    } catch (error) {
      this.log.error(
        { namespace: namespace.name, error: describeForLog(error) },
        'A delta could not be applied',
      );
      this.remove(namespace);
      throw error;
    }
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.pollTimer);
    for (const namespace of this.namespaces.values()) namespace.close();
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
    const askedAt = steadyNow();
    const page = this.checkSource(await readFeed(this.database, this.position));
    this.storeId = page.storeId;
    this.canWrite = page.canWrite;
    this.clock.measure(page.now, askedAt, steadyNow());
    this.findIncomplete();

    if (!page.isKnown) {
      if (this.position !== NOWHERE)
        this.log.warn(
          { from: this.position.revision, to: page.head.revision },
          'The log has a gap; reloading',
        );
      for (const namespace of this.namespaces.values()) namespace.stop();
      this.passed.clear();
      this.gapCount++;
      this.moveTo(page.head);
    }
    if (page.catalog) this.adoptCatalog(page.catalog);
    for (const revision of page.revisions) {
      for (const name of revision.tooLargeFor ?? []) this.detach(name);
      for (const [name, delta] of deltasByNamespace(revision)) {
        const namespace = this.namespaces.get(name);
        // A copy that fails is loaded again, and the others go on.
        if (namespace?.isFollowing) await this.applyTo(namespace, delta).catch(() => {});
      }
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

  /** After the database's clock has stepped back, or a start from the cache has guessed it too far on. */
  private findIncomplete(): void {
    for (const namespace of this.namespaces.values()) {
      if (namespace.phase === 'incomplete' || !this.clock.isShortOf(namespace.expiredThrough)) continue;
      this.log.warn(
        { namespace: namespace.name },
        "Entries expired before their time by the database's clock; reloading",
      );
      namespace.phase = 'incomplete';
      namespace.confirmedAt = 0;
    }
  }

  private adoptCatalog(entries: NamespaceRow[]): void {
    const previous = this.catalog;
    this.catalog = new Map(entries.map((entry) => [entry.name, entry]));
    for (const [name, namespace] of this.namespaces) {
      if (!this.hasOrigin(namespace)) this.remove(namespace);
      else if (this.catalog.get(name)!.domainsRevision !== previous.get(name)?.domainsRevision)
        namespace.stop();
    }
  }

  private hasOrigin({ name, origin }: Pick<Namespace, 'name' | 'origin'>): boolean {
    const entry = this.catalog.get(name);
    return entry !== undefined && originOf(this.storeId!, entry.id) === origin;
  }

  private detach(name: string): void {
    const namespace = this.namespaces.get(name);
    if (namespace?.isFollowing) namespace.phase = 'behind';
  }

  private remove(namespace: Namespace): void {
    namespace.stop();
    namespace.close();
    if (this.namespaces.get(namespace.name) === namespace) this.namespaces.delete(namespace.name);
  }
}
