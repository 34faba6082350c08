import { FRESH_FOR_MS, isFresh, steadyNow, toHostTime } from '../model/clock.ts';
import type { ErrorCode, KeyfallError } from '../model/errors.ts';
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
  /** On the steady clock, or 0. */
  confirmedAt = 0;
  private readonly report: ErrorListener;
  /** Whether the confirmation counts for as long as it is fresh, for ever, or not at all. */
  private trust: 'while fresh' | 'always' | 'none' = 'none';
  private problem: KeyfallError | undefined;
  private isClosed = false;
  private announced: Status = 'stale';
  private timer: NodeJS.Timeout | undefined;

  constructor(report: ErrorListener) {
    this.report = report;
  }

  get status(): Status {
    if (this.isClosed) return 'closed';
    return !this.problem &&
      (this.trust === 'always' || (this.trust === 'while fresh' && isFresh(this.confirmedAt)))
      ? 'live'
      : 'stale';
  }

  health(): Health {
    const health: Health = { status: this.status };
    if (health.status === 'stale') {
      health.reason =
        this.problem?.message ??
        `The database has not confirmed the data in the last ${FRESH_FOR_MS / 1000} seconds.`;
      if (this.problem) health.code = this.problem.code;
    }
    if (this.confirmedAt > 0) health.confirmedAt = new Date(toHostTime(this.confirmedAt));
    return health;
  }

  /** Records what the agent says: a confirmation, a problem, both or neither. */
  update(confirmedAt: number | undefined, problem: KeyfallError | undefined): void {
    this.problem = problem;
    if (confirmedAt !== undefined) {
      this.confirmedAt = confirmedAt;
      this.trust = 'while fresh';
    }
    this.announce();
  }

  /** The data is stale until it is confirmed again. */
  distrust(problem: KeyfallError): void {
    this.trust = 'none';
    this.update(undefined, problem);
  }

  /** For data that is its own source of truth. */
  confirmForever(): void {
    this.confirmedAt = steadyNow();
    this.trust = 'always';
    this.announced = 'live';
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.announce();
  }

  private announce(): void {
    const { status } = this;
    if (status === 'live' && !this.timer) {
      const ring = (): void => {
        this.timer = undefined;
        this.announce();
      };
      this.timer = setTimeout(ring, this.confirmedAt + FRESH_FOR_MS - steadyNow() + 1).unref();
    }
    if (status === this.announced) return;
    this.announced = status;
    for (const listener of [...this.listeners]) {
      runGuarded('A status listener', () => listener(status, this.health()), this.report);
    }
  }
}
