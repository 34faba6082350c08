import {
  type Cursor,
  type Delta,
  errorToData,
  fromHostTime,
  type Head,
  type KeyfallError,
  lostCursor,
  type Snapshot,
  samePosition,
  toHostTime,
  toKeyfallError,
} from '@keyfall/sdk/internal';
import { catchUp } from '../feed/catch-up.ts';
import type { DeltaReader, Namespace } from '../feed/namespace.ts';
import { namespaceReplaced } from '../feed/problems.ts';
import { clockHead } from '../operations/health.ts';
import type { Services } from '../operations/services.ts';
import { Signal } from '../system/signal.ts';

const WAIT_FOR_LOG_MS = 8000;

export interface Reader {
  namespace: string;
  /** The data that it already has. */
  from?: Cursor | undefined;
  confirmedAt?: number | undefined;
  adopt?: boolean | undefined;
}

/** How one kind of client is told. */
export interface Sink {
  /** Replaces whatever the client has. `data` is given if the sink `takesData`. */
  snapshot(namespace: Namespace, data?: Snapshot): void;
  readonly takesData?: boolean;
  /** Does in slices what `delta` would do at once, for a delta that is replayed from the log. */
  prepare?(delta: Delta): Promise<unknown>;
  delta(delta: Delta): void;
  head(head: Head): void;
  /** Resolves to whether the client is still there, once it has taken what was sent. */
  drained(): Promise<boolean>;
}

/** Brings one client up to date with a namespace, and keeps it there through reloads and outages. */
export class Subscription {
  readonly name: string;
  private readonly services: Services;
  private readonly sink: Sink;
  private readonly onFailure: (error: KeyfallError) => void;
  private readonly read: DeltaReader;
  private readonly progressed = new Signal();
  private readonly stopListening: () => void;
  /** The copy whose deltas the client gets. */
  private source: Namespace | undefined;
  /** Where the client stands while it has no source. */
  private cursor: Cursor | undefined;
  /** On the steady clock, or 0. */
  private confirmedAt: number;
  private mayAdopt: boolean;
  private announced: { revision: number | undefined; problem: string | undefined } = {
    revision: undefined,
    problem: undefined,
  };
  private readonly startedAt = performance.now();
  private isJoining = false;
  private isClosed = false;

  constructor(services: Services, sink: Sink, reader: Reader, onFailure: (error: KeyfallError) => void) {
    this.name = reader.namespace;
    this.services = services;
    this.sink = sink;
    this.onFailure = onFailure;
    this.cursor = reader.from;
    this.confirmedAt = reader.confirmedAt ? fromHostTime(reader.confirmedAt) : 0;
    this.mayAdopt = reader.adopt === true;
    this.read = (delta) => sink.delta(delta);
    this.stopListening = services.follower.changed.listen(() => this.review());
    this.review();
  }

  get origin(): string | undefined {
    return (this.source ?? this.cursor)?.origin;
  }

  /** Resolves once the client has been sent the best data that there is, or has better. */
  async ready(): Promise<void> {
    await this.until(
      () =>
        this.source !== undefined ||
        (this.cursor !== undefined && !this.isJoining && this.problem !== undefined),
    );
    this.mayAdopt = false;
    this.sendHead();
  }

  /**
   * Resolves once the client has been sent everything up to a revision. Resolves to false if the feed
   * meets a gap first, since the number may then belong to another history.
   */
  async reach(revision: number): Promise<boolean> {
    const { follower } = this.services;
    const { gapCount } = follower;
    const hasReached = (): boolean =>
      this.source?.isOnTrack === true && this.source.position.revision >= revision;
    if (!hasReached()) await this.until(() => hasReached() || follower.gapCount !== gapCount);
    if (this.announced.revision !== this.source?.position.revision) this.sendHead();
    return follower.gapCount === gapCount;
  }

  sendHead(): void {
    const { source, problem } = this;
    const head: Head = {
      ...clockHead(this.services),
      position: source?.position,
      confirmedAt: source?.confirmedAt ? toHostTime(source.confirmedAt) : undefined,
      problem: problem && errorToData(problem),
    };
    this.announced = { revision: source?.position.revision, problem: problem?.message };
    this.sink.head(head);
  }

  close(): void {
    this.isClosed = true;
    this.stopListening();
    this.source?.readers.delete(this.read);
    this.progressed.fire();
  }

  private get problem(): KeyfallError | undefined {
    return this.services.loader.problemOf(this.name);
  }

  private async until(isDone: () => boolean): Promise<void> {
    while (!this.isClosed && !isDone()) await this.progressed.next();
  }

  private review(): void {
    const { source } = this;
    if (source && source !== this.services.follower.namespaces.get(this.name)) {
      source.readers.delete(this.read);
      // The client may lack the same entries as its source, and no delta would bring them back.
      this.cursor = source.phase === 'incomplete' ? lostCursor(source.cursor) : source.cursor;
      this.confirmedAt = source.confirmedAt;
      this.source = undefined;
    }
    if (!this.source && !this.isJoining) void this.tryJoining();
    if (this.source && this.problem?.message !== this.announced.problem) this.sendHead();
    this.progressed.fire();
  }

  private async tryJoining(): Promise<void> {
    this.isJoining = true;
    try {
      await this.join();
    } catch (error) {
      this.onFailure(toKeyfallError(error));
    }
    this.isJoining = false;
    if (this.source) {
      this.sendHead();
      // The source may have been replaced while its snapshot was taken.
      this.review();
    }
    this.progressed.fire();
  }

  /** Leaves the client as it is if there is nothing better to give it yet. The next review tries again. */
  private async join(): Promise<void> {
    const { follower, loader } = this.services;
    for (;;) {
      const namespace = this.findNamespace();
      if (!namespace || this.isClosed) return;
      const { cursor } = this;
      if (cursor && samePosition(cursor, namespace.position) && (namespace.isFollowing || this.problem))
        return this.attach(namespace);
      if (this.problem)
        return this.isNewer(namespace) && !this.waitsForLog ? this.sendSnapshot(namespace) : undefined;
      // Large revisions may keep it behind for long, and a client that is further back still gains by it.
      if (namespace.phase === 'behind' && cursor && cursor.revision < namespace.position.revision)
        return this.sendSnapshot(namespace);
      if (loader.needsLoading(this.name)) return;
      if (!cursor) return this.sendSnapshot(namespace);
      try {
        if (await this.replay(namespace, cursor)) return;
        // Only what a primary has just confirmed may take a reader backwards.
        await follower.sync();
      } catch {
        return;
      }
      if (namespace.isFollowing && !this.isClosed) return this.sendSnapshot(namespace);
    }
  }

  private findNamespace(): Namespace | undefined {
    const { follower, loader } = this.services;
    const namespace = follower.namespaces.get(this.name);
    const isBound = this.cursor !== undefined && !this.mayAdopt;
    if (!namespace) {
      if (this.problem ? this.cursor : follower.catalog.has(this.name)) return undefined;
      if (isBound) throw namespaceReplaced(this.name);
      return loader.require(this.name);
    }
    if (this.cursor && this.cursor.origin !== namespace.origin) {
      // Of two origins, an outage leaves only the times to tell which one replaced the other.
      if (this.problem && namespace.confirmedAt <= this.confirmedAt) return undefined;
      if (isBound) throw namespaceReplaced(this.name);
      this.cursor = undefined;
    }
    return namespace;
  }

  /** A snapshot would merge what a running client's hooks missed, so a short outage is waited out. */
  private get waitsForLog(): boolean {
    return (
      this.cursor !== undefined && !this.mayAdopt && performance.now() - this.startedAt < WAIT_FOR_LOG_MS
    );
  }

  private isNewer({ position, confirmedAt }: Namespace): boolean {
    return !this.cursor || (position.revision > this.cursor.revision && confirmedAt > this.confirmedAt);
  }

  private replay(namespace: Namespace, from: Cursor): Promise<boolean> {
    return catchUp(this.services.follower, {
      namespace: this.name,
      origin: from.origin,
      from,
      apply: async (delta) => {
        await this.sink.prepare?.(delta);
        this.cursor = { origin: from.origin, revision: delta.revision, revisionId: delta.revisionId };
        this.sink.delta(delta);
      },
      isReady: () => this.sink.drained(),
      join: () => {
        if (namespace.isFollowing) this.attach(namespace);
        return namespace.isFollowing;
      },
    });
  }

  private async sendSnapshot(namespace: Namespace): Promise<void> {
    const send = (data?: Snapshot): void => {
      if (!this.isClosed) this.sink.snapshot(namespace, data);
      this.attach(namespace);
    };
    if (this.sink.takesData) await namespace.withSnapshot(send);
    else send();
  }

  private attach(namespace: Namespace): void {
    if (this.isClosed) return;
    this.source = namespace;
    this.cursor = undefined;
    namespace.readers.add(this.read);
  }
}
