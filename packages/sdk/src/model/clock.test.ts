import { uptime } from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { DatabaseClock, isFresh, steadyNow, toHostTime } from './clock.ts';

vi.mock('node:os', { spy: true });
afterEach(() => void vi.restoreAllMocks());

const HOUR_MS = 3_600_000;
const hostNow = Date.now;
const stepHost = (byMs) => vi.spyOn(Date, 'now').mockImplementation(() => hostNow() + byMs);
const inHours = (ms) => Math.round(ms / HOUR_MS) + 0;

test.each([2, -2])(
  "a step of the host's clock by %i hours moves only what is told by that clock",
  (hours) => {
    const confirmedAt = steadyNow();
    const clock = new DatabaseClock();
    clock.measure(hostNow(), confirmedAt, confirmedAt);
    stepHost(hours * HOUR_MS);
    expect([isFresh(confirmedAt), isFresh(confirmedAt - 5000)]).toEqual([true, false]);
    expect([clock.now() - hostNow(), clock.skewMs, toHostTime(confirmedAt) - hostNow()].map(inHours)).toEqual(
      [0, -hours, hours],
    );
  },
);

test('the time for which the machine slept counts', () => {
  const confirmedAt = steadyNow();
  const awake = uptime();
  vi.mocked(uptime).mockReturnValueOnce(awake + 3600);
  stepHost(HOUR_MS);
  expect([isFresh(confirmedAt), inHours(steadyNow() - confirmedAt)]).toEqual([false, 1]);
});

test("the database's time is never taken for later than it is, and a slow answer spoils no quick one", () => {
  const start = steadyNow();
  const clock = new DatabaseClock();
  const leadInSeconds = () => Math.round((clock.now() - steadyNow()) / 1000) + 0;
  clock.measure(start + 60_000, start, start + 4000);
  expect(leadInSeconds()).toBe(56);
  clock.measure(start + 60_000, start, start + 1);
  clock.measure(start + 60_000, start, start + 4000);
  clock.guess(0);
  expect(leadInSeconds()).toBe(60);
  clock.measure(start, start, start + 1);
  expect([leadInSeconds(), clock.isShortOf(start + 60_000), clock.isShortOf(start)]).toEqual([
    0,
    true,
    false,
  ]);
});
