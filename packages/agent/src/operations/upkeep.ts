import type { Logger } from 'pino';
import { describeForLog } from '../database/errors.ts';
import { deleteExpired, pruneHistory, readBytesWritten, vacuum } from '../store/upkeep.ts';
import type { Services } from './services.ts';

const PRUNE_EVERY_MS = 60_000;
/** Counted in bytes, since one revision may replace a million rows. */
const VACUUM_AFTER_BYTES = 8 * 2 ** 20;
/** Services drop an expired entry by their own timers, so the rows can go in groups. */
const SWEEP_EVERY_MS = 250;

/** Deletes expired entries and old history. Every agent does this, and the database has them take turns. */
export class Upkeep {
  private readonly services: Services;
  private readonly log: Logger;
  private readonly timers: NodeJS.Timeout[];
  private readonly running = new Set<string>();
  private vacuumedAt = 0;

  constructor(services: Services, log: Logger) {
    this.services = services;
    this.log = log;
    this.timers = [
      setInterval(() => this.hasExpired() && this.run('expiry', () => this.sweep()), SWEEP_EVERY_MS),
      setInterval(() => this.run('pruning', () => this.prune()), PRUNE_EVERY_MS),
    ];
  }

  close(): void {
    for (const timer of this.timers) clearInterval(timer);
  }

  private hasExpired(): boolean {
    const { follower } = this.services;
    return [...follower.namespaces.values()].some(({ replica, isFollowing }) => {
      const entry = replica.nextToExpire();
      return isFollowing && entry !== 0 && replica.records.expiryOf(entry) <= follower.now();
    });
  }

  private async sweep(): Promise<void> {
    while ((await deleteExpired(this.services.database)) > 0 && this.hasExpired())
      await this.services.follower.sync();
  }

  private async prune(): Promise<void> {
    const { database } = this.services;
    while (await pruneHistory(database));
    if (!database.embedded || (await readBytesWritten(database)) - this.vacuumedAt < VACUUM_AFTER_BYTES)
      return;
    await vacuum(database);
    this.vacuumedAt = await readBytesWritten(database);
  }

  private run(job: string, work: () => Promise<void>): void {
    const { problem, canWrite } = this.services.follower;
    if (problem || !canWrite || this.running.has(job)) return;
    this.running.add(job);
    work()
      .catch((error: unknown) =>
        this.log.warn({ job, error: describeForLog(error) }, 'Upkeep failed, and will be tried again'),
      )
      .finally(() => this.running.delete(job));
  }
}
