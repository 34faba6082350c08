import type { Logger } from 'pino';
import { describeForLog } from '../database/errors.ts';
import type { Namespace } from '../feed/namespace.ts';
import { deleteExpiredNodes } from '../store/nodes.ts';
import { deleteExpired, pruneHistory, readBytesWritten, vacuum } from '../store/upkeep.ts';
import type { Services } from './services.ts';

const PRUNE_EVERY_MS = 60_000;
/** Counted in bytes, since one revision may replace a million rows. */
const VACUUM_AFTER_BYTES = 8 * 2 ** 20;
/** Services drop an expired entry by their own timers, so the rows can go in groups. */
const SWEEP_EVERY_MS = 250;
const CLOCK_MARGIN_MS = 500;
const NODES_EVERY_MS = 1000;

/** Deletes expired entries and old history. Every agent does this, and the database has them take turns. */
export class Upkeep {
  private readonly services: Services;
  private readonly log: Logger;
  private readonly timers: NodeJS.Timeout[];
  private readonly running = new Set<string>();
  private vacuumedAt = 0;

  /** `servesNodes` is for an agent that has callers or watchers of nodes. */
  constructor(services: Services, log: Logger, servesNodes: boolean) {
    this.services = services;
    this.log = log;
    this.timers = [
      setInterval(
        () => this.withExpiredRows().length > 0 && this.run('expiry', () => this.sweep()),
        SWEEP_EVERY_MS,
      ),
      setInterval(() => this.run('pruning', () => this.prune()), PRUNE_EVERY_MS),
      setInterval(
        () => this.run('node expiry', () => this.sweepNodes()),
        servesNodes ? NODES_EVERY_MS : PRUNE_EVERY_MS,
      ),
    ];
  }

  close(): void {
    for (const timer of this.timers) clearInterval(timer);
  }

  private withExpiredRows(): Namespace[] {
    const { follower } = this.services;
    return [...follower.namespaces.values()].filter(
      (each) => each.isFollowing && each.withoutExpired(follower.now()).expiredAt > 0,
    );
  }

  private async sweep(): Promise<void> {
    const { database, follower } = this.services;
    const due = this.withExpiredRows().map((namespace) => ({ namespace, at: follower.now() }));
    while ((await deleteExpired(database)) > 0) await follower.sync();
    // The two clocks agree only roughly, so a row may still be there a moment after its time.
    for (const { namespace, at } of due)
      if (at - namespace.expiredAt > CLOCK_MARGIN_MS) namespace.expiredAt = 0;
  }

  private async sweepNodes(): Promise<void> {
    while ((await deleteExpiredNodes(this.services.store)) > 0);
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
