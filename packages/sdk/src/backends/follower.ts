import type { ErrorListener } from '../live/hooks.ts';
import { LiveData } from '../live/live-data.ts';
import { StatusTracker } from '../live/status.ts';
import { errorFromData, type KeyfallError } from '../model/errors.ts';
import { protocolError } from '../protocol/frames.ts';
import type { Cursor, Head, Push, SnapshotHeader } from '../protocol/messages.ts';
import {
  cacheFileOf,
  discardedCache,
  readSnapshotFile,
  writeSnapshotFile,
} from '../protocol/snapshot-file.ts';
import { Replica } from '../replica/replica.ts';
import { bytesIn, SnapshotLoader } from '../replica/snapshot.ts';
import { CacheWriter } from './cache-writer.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** Turns what an agent pushes into a service's data and status, and keeps the copy on disk. */
export class Follower {
  readonly data: LiveData;
  readonly status: StatusTracker;
  /** Work on the data that must end before the next push is handled. */
  busy: Promise<unknown> | undefined;
  private readonly namespace: string;
  private readonly report: ErrorListener;
  private readonly cache: { file: string; writer: CacheWriter } | undefined;
  private origin: string | undefined;
  private arriving: { header: SnapshotHeader; loader: SnapshotLoader } | undefined;
  /** Copies are ranked by their confirmation, so a save may have to wait for one later than this. */
  private savesOnceConfirmedAfter = NEVER;

  constructor(namespace: string, cacheDir: string | undefined, report: ErrorListener) {
    this.namespace = namespace;
    this.report = report;
    this.data = new LiveData(new Replica([]), { revision: 0, revisionId: 0 }, report);
    this.status = new StatusTracker(report);
    if (cacheDir === undefined) return;
    const file = cacheFileOf(cacheDir, namespace);
    this.cache = { file, writer: new CacheWriter(() => this.save(file), report) };
  }

  /** Nothing until there is data. */
  get cursor(): Cursor | undefined {
    return this.origin === undefined ? undefined : { origin: this.origin, ...this.data.position };
  }

  get isLoading(): boolean {
    return this.arriving !== undefined || this.busy !== undefined;
  }

  async loadCache(): Promise<void> {
    if (!this.cache) return;
    try {
      const cached = await readSnapshotFile(this.cache.file);
      if (!cached) return;
      const { namespace, origin, revision, revisionId, confirmedAt, clockSkewMs = 0 } = cached.label;
      if (namespace !== this.namespace) throw discardedCache(this.cache.file, 'It holds another namespace.');
      this.data.setClockSkew(clockSkewMs);
      await this.data.replace(cached.replica, { revision, revisionId });
      this.origin = origin;
      this.status.confirmedAt = confirmedAt;
    } catch (error) {
      this.report(error as KeyfallError);
    }
  }

  /** A new connection starts in the middle of nothing. */
  restart(): void {
    this.arriving = undefined;
  }

  receive(push: Push | Buffer): Promise<void> | undefined {
    if (this.busy) return this.busy.then(() => this.receive(push));
    if (Buffer.isBuffer(push)) return this.receiveBytes(push);
    if (this.arriving) throw protocolError('a message in the middle of a snapshot');
    if (push.type === 'snapshot') {
      this.arriving = { header: push, loader: new SnapshotLoader(push.layout) };
    } else if (push.type === 'head') {
      this.receiveHead(push);
    } else if (
      push.type === 'delta' &&
      this.origin !== undefined &&
      push.revision > this.data.position.revision
    ) {
      this.data.apply(push);
      this.cache?.writer.markDirty();
    } else {
      throw protocolError('a message out of order');
    }
    return undefined;
  }

  async flushCache(): Promise<void> {
    await this.cache?.writer.flush();
  }

  async close(): Promise<void> {
    await this.cache?.writer.close();
  }

  private receiveHead({ position, confirmedAt, clockSkewMs, problem }: Head): void {
    if (position) this.data.position = position;
    this.data.setClockSkew(clockSkewMs);
    this.status.update(confirmedAt, problem && errorFromData(problem));
    if (this.status.confirmedAt <= this.savesOnceConfirmedAfter) return;
    this.savesOnceConfirmedAfter = NEVER;
    this.cache?.writer.markDirty();
  }

  private receiveBytes(bytes: Buffer): Promise<void> | undefined {
    if (!this.arriving) throw protocolError('bytes outside a snapshot');
    const { header, loader } = this.arriving;
    loader.write(bytes);
    if (!loader.isComplete) return undefined;
    this.arriving = undefined;
    const { origin, revision, revisionId } = header;
    if (this.cache && this.origin !== undefined && this.origin !== origin) {
      this.report(discardedCache(this.cache.file, "It is from another store than the agent's."));
    }
    return this.exclusively(async () => {
      await this.data.replace(loader.finish(), { revision, revisionId });
      this.origin = origin;
      this.savesOnceConfirmedAfter = 0;
    });
  }

  private async save(file: string): Promise<number> {
    while (this.busy) await this.busy;
    const label = {
      ...this.cursor!,
      namespace: this.namespace,
      confirmedAt: this.status.confirmedAt,
      clockSkewMs: this.data.clockSkewMs,
    };
    const snapshot = await this.exclusively(() => this.data.copy());
    const isStored = await writeSnapshotFile(file, label, snapshot);
    if (!isStored) this.savesOnceConfirmedAfter = Math.min(this.savesOnceConfirmedAfter, label.confirmedAt);
    return bytesIn(snapshot);
  }

  private exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = work();
    const release = (): void => {
      this.busy = undefined;
    };
    this.busy = done.then(release, release);
    return done;
  }
}
