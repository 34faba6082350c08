import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CacheWriter } from './cache-writer.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.for([
  { bytes: 100, saveMs: 0, startsMs: [0, 1000, 2000] },
  { bytes: 100, saveMs: 5000, startsMs: [0, 6000, 12_000] },
  { bytes: 40_960_000, saveMs: 0, startsMs: [0, 10_000, 20_000] },
])('saves of $bytes bytes that take $saveMs ms start at $startsMs', async ({ bytes, saveMs, startsMs }) => {
  const start = Date.now();
  const starts = [];
  const writer = new CacheWriter(async () => {
    starts.push(Date.now() - start);
    await (saveMs > 0 && new Promise((resolve) => setTimeout(resolve, saveMs)));
    if (starts.length < 3) writer.markDirty();
    return bytes;
  }, expect.unreachable);
  writer.markDirty();
  await vi.advanceTimersByTimeAsync(600_000);
  expect(starts).toEqual(startsMs);
});
