import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  bytesIn,
  CACHE_FILE_SUFFIX,
  type CacheLabel,
  CacheWriter,
  cacheFileOf,
  discardedCache,
  rankOfCache,
  readCacheLabel,
  readSnapshotFile,
  writeSnapshotFile,
} from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import { describeForLog } from '../database/errors.ts';
import { removeLeftovers, shelve, unshelve } from './cache-shelf.ts';
import { labelOf, namespaceFromCache } from './cached.ts';
import type { Follower } from './follower.ts';
import type { Namespace } from './namespace.ts';

interface Label extends CacheLabel {
  storeId: string;
  /** The address that the data came from. */
  database: string;
}

/** The last snapshot of each namespace, to start from while Postgres is down. */
export class DiskCache {
  private readonly directory: string;
  private readonly database: string;
  private readonly follower: Follower;
  private readonly log: Logger;
  private readonly writer: CacheWriter;
  /** How many deltas each copy had when it was saved. */
  private readonly saved = new WeakMap<Namespace, number>();
  private readonly files = new Set<string>();
  /** The last catalog for which no file was found obsolete. */
  private checkedCatalog: unknown;

  constructor(directory: string, database: string, follower: Follower, log: Logger) {
    this.directory = directory;
    this.database = database;
    this.follower = follower;
    this.log = log;
    this.writer = new CacheWriter(
      () => this.save(),
      (error) => this.warn(error),
    );
  }

  /** Finds the files that are of this database, and returns the store that they are from. */
  async open(): Promise<string | undefined> {
    for (const [file, { database }] of await this.readLabels())
      if (database !== this.database) await shelve(file, database).catch((error) => this.warn(error));
    await unshelve(this.directory, this.database).catch(() => {});
    const labels = new Map(
      [...(await this.readLabels())].filter(([, label]) => label.database === this.database),
    );
    const storeId = [...labels.values()].sort((a, b) => rankOfCache(b) - rankOfCache(a))[0]?.storeId;
    for (const [file, label] of labels) {
      if (label.storeId === storeId) this.files.add(file);
      else await this.discard(file, discardedCache(file, 'It is from another store.'));
    }
    return storeId;
  }

  /** Fills in the namespaces that the database has not supplied. */
  async load(): Promise<void> {
    const { namespaces, catalog, confirmedAt } = this.follower;
    for (const file of this.files) {
      const cached = await readSnapshotFile<Label>(file).catch((error) => this.discard(file, error));
      if (cached?.label.database !== this.database) continue;
      const { label, replica } = cached;
      if (namespaces.has(label.namespace) || (confirmedAt > 0 && !catalog.has(label.namespace))) continue;
      this.follower.install(namespaceFromCache(label, replica, this.follower.clock));
    }
  }

  /** Saves now, and from now on after changes. */
  async follow(): Promise<void> {
    const check = (): void => {
      if (this.unsaved().length > 0 || this.obsolete().length > 0) this.writer.markDirty();
    };
    this.follower.changed.listen(check);
    check();
    await this.writer.flush();
    // Not before a database has answered, since this may be the start with the mistyped URL.
    if (!this.follower.problem) await removeLeftovers(this.directory).catch(() => {});
  }

  close(): Promise<void> {
    return this.writer.close();
  }

  /** Discards the files that have no sound label. */
  private async readLabels(): Promise<Map<string, Label>> {
    const labels = new Map<string, Label>();
    const names = await readdir(this.directory).catch(() => []);
    for (const name of names.filter((each) => each.endsWith(CACHE_FILE_SUFFIX))) {
      const file = join(this.directory, name);
      const label = await readCacheLabel<Label>(file).catch(() => undefined);
      if (label?.database && cacheFileOf(this.directory, label.namespace) === file) labels.set(file, label);
      else await this.discard(file, discardedCache(file, 'It is damaged.'));
    }
    return labels;
  }

  private unsaved(): Namespace[] {
    return [...this.follower.namespaces.values()].filter(
      (each) => each.isFollowing && this.saved.get(each) !== each.changeCount,
    );
  }

  private obsolete(): string[] {
    const { catalog, confirmedAt } = this.follower;
    if (confirmedAt === 0 || catalog === this.checkedCatalog) return [];
    const wanted = new Set([...catalog.keys()].map((name) => cacheFileOf(this.directory, name)));
    const obsolete = [...this.files].filter((file) => !wanted.has(file));
    if (obsolete.length === 0) this.checkedCatalog = catalog;
    return obsolete;
  }

  private async save(): Promise<number> {
    let bytes = 0;
    for (const file of this.obsolete()) await this.discard(file);
    for (const namespace of this.unsaved()) {
      if (!namespace.isFollowing) continue;
      const { clock, storeId } = this.follower;
      const { label, snapshot, changeCount } = await namespace.withSnapshot((taken) => ({
        snapshot: taken,
        changeCount: namespace.changeCount,
        label: { ...labelOf(namespace, clock), storeId: storeId!, database: this.database } satisfies Label,
      }));
      const file = cacheFileOf(this.directory, namespace.name);
      await writeSnapshotFile(file, label, snapshot);
      bytes += bytesIn(snapshot);
      this.saved.set(namespace, changeCount);
      this.files.add(file);
      this.checkedCatalog = undefined;
    }
    return bytes;
  }

  private async discard(file: string, reason?: unknown): Promise<undefined> {
    if (reason) this.warn(reason);
    this.files.delete(file);
    await rm(file, { force: true }).catch((error) => this.warn(error));
  }

  private warn(error: unknown): void {
    this.log.warn({ error: describeForLog(error) }, 'The disk cache has a problem');
  }
}
