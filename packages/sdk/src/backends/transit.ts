import { fromHostTime, steadyNow } from '../model/clock.ts';
import type { Head } from '../protocol/messages.ts';

/** Each of the two processes rounds the host's time down. */
const ROUNDING_MS = 2;

/**
 * Works out when the heads of one connection were sent. One may have waited for long behind other
 * frames, or for this process, and the host's clock may have stepped meanwhile.
 */
export class Transit {
  private readonly openedAt = steadyNow();
  /** Bounds on our steady clock minus the agent's: a head is sent after the connection opens, and before it arrives. */
  private leastLeadMs = Number.NEGATIVE_INFINITY;
  private mostLeadMs = Number.POSITIVE_INFINITY;

  /** On the steady clock. */
  sendingTimeOf({ sentAt, steadyMs }: Head): number {
    if (sentAt === undefined || steadyMs === undefined) return steadyNow();
    this.leastLeadMs = Math.max(this.leastLeadMs, this.openedAt - steadyMs);
    this.mostLeadMs = Math.min(this.mostLeadMs, steadyNow() - steadyMs);
    // The host's clock is exact unless it has stepped, and then the quickest head so far is the best measure.
    const leadMs = fromHostTime(sentAt) - steadyMs;
    const isPossible = leadMs >= this.leastLeadMs - ROUNDING_MS && leadMs <= this.mostLeadMs;
    return steadyMs + (isPossible ? leadMs : this.mostLeadMs);
  }
}
