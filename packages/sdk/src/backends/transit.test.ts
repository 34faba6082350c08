import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';

afterEach(() => void vi.restoreAllMocks());

const EPOCH = 1_800_000_000_000;
const ms = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((n) => n / 100);

/** Each process has a copy of the modules, and with it its own reading of the host's clock. */
async function startProcess() {
  vi.resetModules();
  return { ...(await import('../model/clock.ts')), ...(await import('./transit.ts')) };
}

test("a service is never ahead of the database's clock, and never takes a head for newer than it is", async () => {
  const world = fc.record({
    startGap: ms(0, 1),
    skew: ms(-2, 2),
    // Too small a correction of the host's clock for the agent to notice, before the service starts.
    nudge: ms(-4, 4),
    // The agent loses its core just after one of its readings of the host's clock.
    pause: fc.record({ atReading: fc.nat(12), lasts: ms(0, 50) }),
    waits: fc.array(fc.oneof(ms(0, 1), ms(0, 3000)), { minLength: 1, maxLength: 3 }),
  });
  const property = fc.asyncProperty(world, async ({ startGap, skew, nudge, pause, waits }) => {
    let time = startGap;
    let hostLead = 0;
    let readings = Number.NaN;
    vi.spyOn(performance, 'now').mockImplementation(() => time);
    vi.spyOn(Date, 'now').mockImplementation(() => {
      const shown = Math.floor(EPOCH + time + hostLead);
      if (readings++ === pause.atReading) time += pause.lasts;
      return shown;
    });
    const databaseNow = () => Math.floor(EPOCH + time + skew);

    const agent = await startProcess();
    hostLead = nudge;
    const service = await startProcess();
    const [agentClock, serviceClock] = [new agent.DatabaseClock(), new service.DatabaseClock()];
    agentClock.measure(databaseNow(), agent.steadyNow(), agent.steadyNow());
    const transit = new service.Transit();
    for (const wait of waits) {
      time += 100.37;
      readings = 0;
      const head = agentClock.tell();
      readings = Number.NaN;
      time += wait;
      const { likeliest, latest } = transit.sendingTimeOf(head);
      serviceClock.measure(head.sentAt + head.clockSkewMs, latest, latest);
      expect(service.toHostTime(likeliest)).toBeLessThanOrEqual(head.sentAt);
      const lagMs = databaseNow() - serviceClock.now();
      expect(lagMs).toBeGreaterThanOrEqual(0);
      expect(lagMs).toBeLessThan(25 + pause.lasts);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
