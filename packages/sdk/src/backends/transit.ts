import { fromHostTime, HOST_DISAGREEMENT_MS, steadyNow } from '../model/clock.ts';
import type { Head } from '../protocol/messages.ts';

/**
 * Works out when the heads of one connection were sent. One may have waited for long behind other
 * frames, or for this process, and the host's clock may have stepped meanwhile.
 */
export class Transit {
  private readonly openedAt = steadyNow();
  /** Bounds on our steady clock minus the agent's: a head is sent after the connection opens, and before it arrives. */
  private leastLeadMs = Number.NEGATIVE_INFINITY;
  private mostLeadMs = Number.POSITIVE_INFINITY;

  /** On the steady clock. It errs late, since too early a time would make entries expire early. */
  sendingTimeOf({ sentAt, steadyMs }: Head): number {
    if (sentAt === undefined || steadyMs === undefined) return steadyNow();
    this.leastLeadMs = Math.max(this.leastLeadMs, this.openedAt - steadyMs);
    this.mostLeadMs = Math.min(this.mostLeadMs, steadyNow() - steadyMs);
    // The quickest head so far may still have waited. The host's clock then gives a closer bound, unless it has stepped.
    const leadMs = fromHostTime(sentAt) - steadyMs + HOST_DISAGREEMENT_MS;
    const isCloser = leadMs >= this.leastLeadMs && leadMs < this.mostLeadMs;
    return steadyMs + (isCloser ? leadMs : this.mostLeadMs);
  }
}
