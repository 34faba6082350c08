import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { samePosition } from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import type { Database } from '../database/database.ts';
import { describeForLog } from '../database/errors.ts';
import type { Follower } from '../feed/follower.ts';
import type { Namespace } from '../feed/namespace.ts';
import type { CurrentStore } from '../store/current.ts';
import { claimWatches, collectChanges, type LeasedWatch, releaseWatches } from '../store/watches.ts';
import { Courier } from './courier.ts';
import { targetOf } from './paths.ts';
import { Turns } from './turns.ts';
import { WEBHOOK_TIMEOUT_MS } from './webhook.ts';

const RENEW_EVERY_MS = 1000;
/** Long enough that a delivery which begins within the first part of a lease also ends within it. */
const LEASE_MS = 2 * WEBHOOK_TIMEOUT_MS;
const RELEASE_WITHIN_MS = 1000;
/** A watch on a quiet namespace still moves on now and then, so that pruning does not overtake it. */
const MOVE_ON_EVERY_MS = 30_000;
/** A thousand couriers must leave connections for requests, and for renewing their own leases. */
const COURIER_QUERIES_AT_ONCE = 3;

interface Services {
  database: Database;
  follower: Follower;
  store: CurrentStore;
}

interface Held {
  courier: Courier;
  /** The namespace's copy, and its count of deltas, when changes were last collected. */
  collected?: { namespace: Namespace | undefined; changeCount: number | undefined; at: number };
}

/** Holds the leases of the watches whose endpoints this agent may call, and runs a courier for each. */
export class Dispatcher {
  private readonly services: Services;
  private readonly origins: readonly string[];
  private readonly log: Logger;
  private readonly agentId = randomUUID();
  private readonly held = new Map<string, Held>();
  private readonly turns = new Turns(COURIER_QUERIES_AT_ONCE);
  private readonly timer: NodeJS.Timeout;
  private readonly stopListening: () => void;
  private renewing: Promise<void> | undefined;
  private isCollecting = false;
  private isClosed = false;

  constructor(services: Services, origins: readonly string[], log: Logger) {
    this.services = services;
    this.origins = origins;
    this.log = log;
    this.timer = setInterval(() => this.renew(), RENEW_EVERY_MS);
    this.stopListening = services.follower.changed.listen(() => void this.collect());
    services.database.listen('keyfall_watches', (id) => this.held.get(id ?? '')?.courier.wake());
    this.renew();
  }

  /** Gives the leases back, so that another agent need not wait for them to run out. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.timer);
    this.stopListening();
    for (const { courier } of this.held.values()) courier.stop();
    const released = Promise.resolve(this.renewing).then(() =>
      releaseWatches(this.services.store, this.agentId),
    );
    await Promise.race([released.catch(() => {}), sleep(RELEASE_WITHIN_MS)]);
  }

  private renew(): void {
    const { store, follower } = this.services;
    if (this.renewing || follower.problem || !follower.canWrite) return;
    const askedAt = performance.now();
    this.renewing = claimWatches(store, this.agentId, this.origins, LEASE_MS)
      .then((watches) => this.adopt(watches, askedAt))
      .catch((error: unknown) =>
        this.log.warn({ error: describeForLog(error) }, 'The leases of watches could not be renewed'),
      )
      .finally(() => {
        this.renewing = undefined;
      });
  }

  private adopt(watches: LeasedWatch[], askedAt: number): void {
    if (this.isClosed) return;
    const kept = new Set(watches.map(({ id }) => id));
    for (const [id, { courier }] of this.held) {
      if (kept.has(id)) continue;
      courier.stop();
      this.held.delete(id);
    }
    for (const watch of watches) {
      if (!this.held.has(watch.id))
        this.held.set(watch.id, {
          courier: new Courier(this.services.store, this.turns, this.agentId, watch),
        });
      const { courier } = this.held.get(watch.id)!;
      Object.assign(courier.watch, watch);
      courier.leaseEnds = askedAt + watch.leaseMs - WEBHOOK_TIMEOUT_MS;
      if (watch.backlog > 0) courier.wake();
    }
    void this.collect();
  }

  /** Apart from delivery, so that a dead endpoint's backlog is still counted and bounded. */
  private async collect(): Promise<void> {
    if (this.isCollecting) return;
    this.isCollecting = true;
    try {
      for (let isBusy = true; isBusy && !this.isClosed; ) {
        isBusy = false;
        for (const held of [...this.held.values()]) isBusy = (await this.collectFor(held)) || isBusy;
      }
    } catch (error) {
      if (!this.isClosed)
        this.log.warn({ error: describeForLog(error) }, 'Changes could not be queued for a watch');
    } finally {
      this.isCollecting = false;
    }
  }

  /** Resolves to whether there was anything to do. */
  private async collectFor(held: Held): Promise<boolean> {
    const { store, follower } = this.services;
    const { watch } = held.courier;
    const target = targetOf(watch.path);
    if (target.namespace === undefined || follower.problem) return false;
    const namespace = follower.namespaces.get(target.namespace);
    const { collected } = held;
    const isUnchanged =
      collected && collected.namespace === namespace && collected.changeCount === namespace?.changeCount;
    if (
      isUnchanged &&
      (samePosition(watch, follower.position) || performance.now() - collected.at < MOVE_ON_EVERY_MS)
    )
      return false;
    const state = { namespace, changeCount: namespace?.changeCount, at: performance.now() };
    await collectChanges(store, watch.id, target.namespace, target.glob);
    held.collected = state;
    held.courier.wake();
    return true;
  }
}
