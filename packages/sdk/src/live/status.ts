import type { ErrorCode, KeyfallError } from '../model/errors.ts';
import { FRESH_FOR_MS } from '../protocol/messages.ts';
import { type ErrorListener, runGuarded } from './hooks.ts';

export type Status = 'live' | 'stale' | 'closed';

export interface Health {
  status: Status;
  /** Why the data is stale. */
  reason?: string;
  code?: ErrorCode;
  /** When the primary database last confirmed the data, if it ever has. */
  confirmedAt?: Date;
}

export type StatusListener = (status: Status, health: Health) => unknown;

/** Decides between `live` and `stale`. It reads the clock when asked, so a blocked event loop cannot hide old data. */
export class StatusTracker {
  readonly listeners: Set<StatusListener> = new Set();
  /** Milliseconds since the epoch, or 0. */
  confirmedAt = 0;
  private readonly report: ErrorListener;
  /** On the monotonic clock. */
  private freshUntil = Number.NEGATIVE_INFINITY;
  private problem: KeyfallError | undefined;
  private isClosed = false;
  private announced: Status = 'stale';
  private timer: NodeJS.Timeout | undefined;

  constructor(report: ErrorListener) {
    this.report = report;
  }

  get status(): Status {
    if (this.isClosed) return 'closed';
    return !this.problem && this.isFresh() ? 'live' : 'stale';
  }

  health(): Health {
    const health: Health = { status: this.status };
    if (health.status === 'stale') {
      health.reason =
        this.problem?.message ??
        `The database has not confirmed the data in the last ${FRESH_FOR_MS / 1000} seconds.`;
      if (this.problem) health.code = this.problem.code;
    }
    if (this.confirmedAt > 0) health.confirmedAt = new Date(this.confirmedAt);
    return health;
  }

  /** Records what the agent says: a confirmation, a problem, both or neither. */
  update(confirmedAt: number | undefined, problem: KeyfallError | undefined): void {
    this.problem = problem;
    if (confirmedAt !== undefined && confirmedAt !== this.confirmedAt) {
      this.confirmedAt = confirmedAt;
      this.freshUntil = performance.now() + FRESH_FOR_MS - Math.max(0, Date.now() - confirmedAt);
    }
    this.announce();
  }

  /** For data that is its own source of truth. */
  confirmForever(): void {
    this.confirmedAt = Date.now();
    this.freshUntil = Number.POSITIVE_INFINITY;
    this.announced = 'live';
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.announce();
  }

  private isFresh(): boolean {
    if (this.freshUntil === Number.POSITIVE_INFINITY) return true;
    // The monotonic clock stops while a machine sleeps, and the wall clock can be set back.
    return performance.now() < this.freshUntil && Date.now() - this.confirmedAt < FRESH_FOR_MS;
  }

  private announce(): void {
    const { status } = this;
    if (status === 'live' && !this.timer) {
      const ring = (): void => {
        this.timer = undefined;
        this.announce();
      };
      this.timer = setTimeout(ring, this.freshUntil - performance.now() + 1).unref();
    }
    if (status === this.announced) return;
    this.announced = status;
    for (const listener of [...this.listeners]) {
      runGuarded('A status listener', () => listener(status, this.health()), this.report);
    }
  }
}
