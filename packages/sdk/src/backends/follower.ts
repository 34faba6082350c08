import type { ErrorListener } from '../live/hooks.ts';
import { LiveData } from '../live/live-data.ts';
import { StatusTracker } from '../live/status.ts';
import { DatabaseClock, fromHostTime, steadyNow, toHostTime } from '../model/clock.ts';
import { errorFromData, KeyfallError } from '../model/errors.ts';
import { runInSlices, type Steps } from '../model/steps.ts';
import { protocolError } from '../protocol/frames.ts';
import { type Cursor, type Head, lostCursor, type Push, type SnapshotHeader } from '../protocol/messages.ts';
import {
  type CacheLabel,
  cacheFileOf,
  discardedCache,
  readSnapshotFile,
  writeSnapshotFile,
} from '../protocol/snapshot-file.ts';
import { Replica } from '../replica/replica.ts';
import { bytesIn, copyReplica, type Snapshot, SnapshotLoader } from '../replica/snapshot.ts';
import { CacheWriter } from './cache-writer.ts';
import { Transit } from './transit.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** Turns what an agent pushes into a service's data and status, and keeps the copy on disk. */
export class Follower {
  readonly data: LiveData;
  readonly status: StatusTracker;
  private readonly namespace: string;
  private readonly report: ErrorListener;
  private readonly cache: { file: string; writer: CacheWriter } | undefined;
  private readonly clock = new DatabaseClock();
  private transit = new Transit();
  /** The skew that the cache was saved with. */
  private cachedSkewMs = 0;
  /** Set while deltas cannot put the data right. */
  private needsSnapshot = false;
  private origin: string | undefined;
  private isReplacing = false;
  private arriving: { header: SnapshotHeader; loader: SnapshotLoader } | undefined;
  /** Copies are ranked by their confirmation, so a save may have to wait for one later than this. */
  private savesOnceConfirmedAfter = NEVER;

  constructor(namespace: string, cacheDir: string | undefined, report: ErrorListener) {
    this.namespace = namespace;
    this.report = report;
    this.data = new LiveData(new Replica([]), { revision: 0, revisionId: 0 }, report, this.clock);
    this.status = new StatusTracker(report);
    if (cacheDir === undefined) return;
    const file = cacheFileOf(cacheDir, namespace);
    this.cache = { file, writer: new CacheWriter(() => this.save(file), report) };
    // Compacting makes the file smaller too. A snapshot is saved once it has been confirmed.
    this.data.onSwap = () => this.isReplacing || this.cache!.writer.markDirty();
  }

  /** Nothing until there is data. */
  get cursor(): Cursor | undefined {
    return this.origin === undefined ? undefined : { origin: this.origin, ...this.data.position };
  }

  /** Where a subscription should resume. */
  get resumesFrom(): Cursor | undefined {
    const { cursor } = this;
    return cursor && this.needsSnapshot ? lostCursor(cursor) : cursor;
  }

  /** Work on the data that must end before the next push is handled. */
  get busy(): Promise<unknown> | undefined {
    return this.data.busy;
  }

  /** Whether entries were dropped that are alive by the database's clock. */
  get lacksEntries(): boolean {
    return this.clock.isShortOf(this.data.expiredThrough);
  }

  get isLoading(): boolean {
    return this.arriving !== undefined || this.busy !== undefined;
  }

  async loadCache(): Promise<void> {
    if (!this.cache) return;
    try {
      const cached = await readSnapshotFile(this.cache.file);
      if (!cached) return;
      const { label, replica } = cached;
      if (label.namespace !== this.namespace)
        throw discardedCache(this.cache.file, 'It holds another namespace.');
      await this.replace(replica, label);
      this.needsSnapshot = label.expiredThrough === undefined;
      this.cachedSkewMs = label.clockSkewMs ?? 0;
      this.status.confirmedAt = label.confirmedAt && Math.min(steadyNow(), fromHostTime(label.confirmedAt));
    } catch (error) {
      this.report(error as KeyfallError);
    }
  }

  /** Drops what has expired. Unless the agent has told the time, it goes by the host's clock and the cache's skew. */
  async finishStart(): Promise<void> {
    if (this.clock.source === 'none') this.clock.guess(this.cachedSkewMs);
    while (this.busy) await this.busy;
    this.data.resumeExpiry();
    await runInSlices(this.data.expireInSteps());
    await this.cache?.writer.flush();
  }

  /** Forgets what belonged to the last connection, such as half a snapshot. */
  restart(): void {
    this.arriving = undefined;
    this.transit = new Transit();
  }

  receive(push: Push | Buffer): Promise<void> | undefined {
    if (this.busy) return this.busy.then(() => this.receive(push));
    if (Buffer.isBuffer(push)) return this.receiveBytes(push);
    if (this.arriving) throw protocolError('a message in the middle of a snapshot');
    if (push.type === 'snapshot') return this.receiveHeader(push);
    if (push.type === 'head') return void this.receiveHead(push);
    if (push.type !== 'delta' || this.origin === undefined || !(push.revision > this.data.position.revision))
      throw protocolError('a message out of order');
    this.cache?.writer.markDirty();
    return this.data.receive(push);
  }

  async close(): Promise<void> {
    await this.cache?.writer.close();
  }

  private receiveHead(head: Head): void {
    const { position, confirmedAt, clockSkewMs, problem, sentAt = Date.now() } = head;
    const { likeliest, latest } = this.transit.sendingTimeOf(head);
    if (position) this.data.position = position;
    // An agent that has not yet offered its data may have no better guess than the cache.
    if (!head.isClockGuessed) this.clock.measure(sentAt + clockSkewMs, latest, latest);
    else if (position) this.clock.guess(clockSkewMs);
    if (!this.needsSnapshot && this.lacksEntries) {
      this.needsSnapshot = true;
      this.status.distrust(expiredEarly());
      throw expiredEarly();
    }
    this.data.resumeExpiry();
    const isConfirmed = confirmedAt !== undefined && !this.needsSnapshot;
    this.status.update(
      isConfirmed ? likeliest - Math.max(0, sentAt - confirmedAt) : undefined,
      problem && errorFromData(problem),
    );
    if (this.status.confirmedAt <= this.savesOnceConfirmedAfter) return;
    this.savesOnceConfirmedAfter = NEVER;
    this.cache?.writer.markDirty();
  }

  private async receiveHeader(header: SnapshotHeader): Promise<void> {
    await this.data.exclusively(async () => {
      this.arriving = { header, loader: await runInSlices(SnapshotLoader.open(header.layout)) };
    });
  }

  private receiveBytes(bytes: Buffer): Promise<void> | undefined {
    if (!this.arriving) throw protocolError('bytes outside a snapshot');
    const { header, loader } = this.arriving;
    loader.write(bytes);
    if (!loader.isComplete) return undefined;
    this.arriving = undefined;
    if (this.cache && this.origin !== undefined && this.origin !== header.origin) {
      this.report(discardedCache(this.cache.file, "It is from another store than the agent's."));
    }
    this.savesOnceConfirmedAfter = 0;
    return this.replace(loader.finish(), header);
  }

  private replace(
    replica: Replica,
    { origin, revision, revisionId, expiredThrough }: Cursor & { expiredThrough?: number },
  ): Promise<void> {
    this.isReplacing = true;
    const replaced = this.data.replace(replica, { revision, revisionId }, expiredThrough);
    // Queued at once, so that no save or new connection finds the new data under the old origin.
    return this.data.exclusively(async () => {
      this.isReplacing = false;
      await replaced;
      this.origin = origin;
      this.needsSnapshot = false;
    });
  }

  private async save(file: string): Promise<number> {
    const { label, snapshot, confirmedAt } = await this.data.whileStill(() => this.copy());
    const isStored = await writeSnapshotFile(file, label, snapshot);
    if (!isStored) this.savesOnceConfirmedAfter = Math.min(this.savesOnceConfirmedAfter, confirmedAt);
    return bytesIn(snapshot);
  }

  private *copy(): Steps<{ label: CacheLabel; snapshot: Snapshot; confirmedAt: number }> {
    const snapshot = yield* copyReplica(this.data.replica);
    const { confirmedAt } = this.status;
    const label = {
      ...this.resumesFrom!,
      namespace: this.namespace,
      confirmedAt: confirmedAt && toHostTime(confirmedAt),
      clockSkewMs: this.clock.source === 'none' ? this.cachedSkewMs : this.clock.skewMs,
      expiredThrough: this.data.expiredThrough,
    };
    return { label, snapshot, confirmedAt };
  }
}

function expiredEarly(): KeyfallError {
  return new KeyfallError(
    'DATABASE_UNAVAILABLE',
    "Entries were dropped as expired that are alive by the database's clock, so the data is being loaded again.",
  );
}
