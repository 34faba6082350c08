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

  /**
   * On the steady clock. Freshness goes by `likeliest`. The database's clock goes by `latest`, since too early
   * a time would make entries expire early.
   */
  sendingTimeOf({ sentAt, steadyMs }: Head): { likeliest: number; latest: number } {
    const now = steadyNow();
    if (sentAt === undefined || steadyMs === undefined) return { likeliest: now, latest: now };
    this.leastLeadMs = Math.max(this.leastLeadMs, this.openedAt - steadyMs);
    this.mostLeadMs = Math.min(this.mostLeadMs, now - steadyMs);
    const byQuickestHead = steadyMs + this.mostLeadMs;
    // Even the quickest head so far may have waited. The host's clock tells more, unless it has stepped.
    const byHost = fromHostTime(sentAt);
    if (byHost + HOST_DISAGREEMENT_MS < steadyMs + this.leastLeadMs)
      return { likeliest: byQuickestHead, latest: byQuickestHead };
    return {
      likeliest: Math.min(byQuickestHead, byHost),
      latest: Math.min(byQuickestHead, byHost + HOST_DISAGREEMENT_MS),
    };
  }
}
