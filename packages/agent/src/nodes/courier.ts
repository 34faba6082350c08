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
import { post } from './webhook.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;

/** Delivers one watch's events, in order. Each watch has its own, so a dead endpoint delays no other. */
export class Courier {
  readonly watch: LeasedWatch;
  /** On the monotonic clock. No delivery begins after it. */
  leaseEnds = 0;
  private readonly store: CurrentStore;
  private readonly agentId: string;
  private readonly stopped = new AbortController();
  private isRunning = false;
  private hasNews = false;

  constructor(store: CurrentStore, agentId: string, watch: LeasedWatch) {
    this.store = store;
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
    const { store, watch, agentId, stopped } = this;
    for (let failures = 0; this.hasNews && this.mayDeliver; ) {
      this.hasNews = false;
      const backlog = await readBacklog(store, watch.id, agentId);
      if (!backlog) continue;
      const readAt = performance.now();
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
          await recordFailure(store, watch.id, delivery.sequence, failure);
          await sleep(backoffMs(failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS), undefined, stopped);
          break;
        }
        failures = 0;
        if (!(await acknowledge(store, watch.id, agentId, delivery.sequence))) return;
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
