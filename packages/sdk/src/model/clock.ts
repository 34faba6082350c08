import { uptime } from 'node:os';

/** The host's clock is read in whole milliseconds, so a smaller change of the difference is noise. */
const HOST_NOISE_MS = 5;
/** How far two processes on one host may disagree on its time: each has the noise, and rounds. */
export const HOST_DISAGREEMENT_MS = 2 * (HOST_NOISE_MS + 1);
/** Some systems count their uptime in whole seconds. */
const UPTIME_NOISE_MS = 1000;

const startedAt = Date.now() - performance.now();
const uptimeAtStartMs = uptime() * 1000 - performance.now();
let sleptMs = 0;
/** The host's clock minus the monotonic clock. */
let hostOffsetMs = startedAt;

/**
 * A clock that starts at the host's time and that no step of the host's clock moves. The monotonic clock
 * stands still while the machine sleeps, which looks like a step forward; the uptime tells the two apart.
 */
export function steadyNow(): number {
  const hostNow = Date.now();
  const monotonicNow = performance.now();
  if (Math.abs(hostNow - monotonicNow - hostOffsetMs) > HOST_NOISE_MS) {
    // Read again: a process that lost its core between the two readings has seen a step that was none.
    hostOffsetMs = Date.now() - performance.now();
    const missedMs = uptime() * 1000 - uptimeAtStartMs - performance.now() - UPTIME_NOISE_MS;
    if (Math.abs(missedMs - sleptMs) > 2 * UPTIME_NOISE_MS) sleptMs = Math.max(0, missedMs);
  }
  return startedAt + monotonicNow + sleptMs;
}

/** What the host's clock, as it is set now, would have shown at a moment of the steady clock. */
export function toHostTime(steadyTime: number): number {
  return Math.floor(steadyTime + hostLeadMs());
}

export function fromHostTime(hostTime: number): number {
  return hostTime - hostLeadMs();
}

function hostLeadMs(): number {
  steadyNow();
  return hostOffsetMs - startedAt - sleptMs;
}

/** Data older than this is stale. */
export const FRESH_FOR_MS = 5000;

/** Whether data that was confirmed at this moment of the steady clock is still live. 0 stands for never. */
export function isFresh(confirmedAt: number): boolean {
  return steadyNow() - confirmedAt < FRESH_FOR_MS;
}

/** Two good readings of the database's clock differ by less, and an entry that went this early is soon due anyway. */
const STEP_BACK_TOLERANCE_MS = 250;

/** The database's time, kept as an offset from the steady clock. Expiring cannot be undone, so it errs late. */
export class DatabaseClock {
  /** A guess comes from a cache and the host's clock. It gives way to any measurement, and replaces none. */
  source: 'none' | 'guess' | 'measurement' = 'none';
  private offsetMs = 0;

  now(): number {
    return Math.floor(steadyNow() + this.offsetMs);
  }

  /** The database's clock minus the host's. */
  get skewMs(): number {
    return Math.floor(this.offsetMs - hostLeadMs());
  }

  /** What a head says of the time. */
  tell(): { clockSkewMs: number; sentAt: number; steadyMs: number } {
    const steadyMs = steadyNow();
    const sentAt = toHostTime(steadyMs);
    // Taken as a difference, so that the sum is the database's time however the host's was rounded.
    return { clockSkewMs: Math.floor(steadyMs + this.offsetMs) - sentAt, sentAt, steadyMs };
  }

  /** The database showed this time at some moment between these two of the steady clock. */
  measure(databaseTime: number, earliest: number, latest: number): void {
    // The database rounds down to a millisecond. An offset that fits came from a quicker answer, and stays.
    const fits = this.offsetMs >= databaseTime - latest && this.offsetMs <= databaseTime + 1 - earliest;
    if (!fits || this.source !== 'measurement') this.offsetMs = databaseTime - latest;
    this.source = 'measurement';
  }

  guess(skewMs: number): void {
    if (this.source === 'measurement') return;
    this.offsetMs = skewMs + hostLeadMs();
    this.source = 'guess';
  }

  /** Whether the database has been seen to be short of a time. What expired by then is alive again. */
  isShortOf(time: number): boolean {
    return this.source === 'measurement' && this.now() + STEP_BACK_TOLERANCE_MS < time;
  }
}
