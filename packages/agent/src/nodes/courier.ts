import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '@keyfall/sdk/internal';
import type { CurrentStore } from '../store/current.ts';
import {
  acknowledge,
  type Backlog,
  type Delivery,
  type LeasedWatch,
  readBacklog,
  recordFailure,
} from '../store/watches.ts';
import { targetOf } from './paths.ts';
import type { Turns } from './turns.ts';
import { post } from './webhook.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;
/** How much one read of the backlog should bring at most, since every courier holds its own. */
const BATCH_EVENTS = 50;
const BATCH_BYTES = 64 * 1024;

/** Delivers one watch's events, in order. Each watch has its own, so a dead endpoint delays no other. */
export class Courier {
  readonly watch: LeasedWatch;
  /** On the monotonic clock. No delivery begins after it. */
  leaseEnds = 0;
  private readonly store: CurrentStore;
  private readonly turns: Turns;
  private readonly agentId: string;
  private readonly stopped = new AbortController();
  private isRunning = false;
  private hasNews = false;

  constructor(store: CurrentStore, turns: Turns, agentId: string, watch: LeasedWatch) {
    this.store = store;
    this.turns = turns;
    this.agentId = agentId;
    this.watch = watch;
  }

  wake(): void {
    this.hasNews = true;
    if (this.isRunning) return;
    this.isRunning = true;
    // After a database failure, the next renewal of the lease wakes it again.
    void this.run()
      .catch(() => {})
      .finally(() => {
        this.isRunning = false;
      });
  }

  stop(): void {
    this.stopped.abort();
  }

  private get mayDeliver(): boolean {
    return !this.stopped.signal.aborted && performance.now() < this.leaseEnds;
  }

  private async run(): Promise<void> {
    const { store, turns, watch, agentId, stopped } = this;
    for (let failures = 0, count = 1; this.hasNews && this.mayDeliver; ) {
      this.hasNews = false;
      const backlog = await turns.take(() => readBacklog(store, watch.id, agentId, count));
      if (!backlog) continue;
      const readAt = performance.now();
      count = nextCount(backlog.deliveries);
      for (const delivery of this.withGap(backlog)) {
        if (!this.mayDeliver) return;
        this.hasNews = true;
        const failure = await post(
          watch,
          delivery,
          new Date(backlog.now + performance.now() - readAt),
          stopped.signal,
        );
        if (stopped.signal.aborted) return;
        if (failure) {
          count = 1;
          await turns.take(() => recordFailure(store, watch.id, delivery.sequence, failure));
          await sleep(backoffMs(failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS), undefined, stopped);
          break;
        }
        failures = 0;
        if (!(await turns.take(() => acknowledge(store, watch.id, agentId, delivery.sequence)))) return;
      }
    }
  }

  /** Sequence numbers that are no longer queued become one `gap` event. */
  private withGap({ delivered, queued, deliveries, now }: Backlog): Delivery[] {
    const sequence = (deliveries[0]?.sequence ?? queued + 1) - 1;
    if (sequence <= delivered) return deliveries;
    const event = {
      action: 'gap',
      path: targetOf(this.watch.path).path,
      time: now,
      missed: sequence - delivered,
    } as const;
    return [{ id: `${this.watch.id}-gap-${delivered + 1}-${sequence}`, sequence, event }, ...deliveries];
  }
}

/** Batches grow while the endpoint takes them, as far as the size of their events allows. */
function nextCount(batch: Delivery[]): number {
  const largest = Math.max(1, ...batch.map(({ event }) => (event.hex ?? event.json ?? '').length));
  return Math.min(BATCH_EVENTS, 2 * batch.length + 1, Math.ceil(BATCH_BYTES / largest));
}
