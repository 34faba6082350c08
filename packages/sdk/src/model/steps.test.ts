import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runAtOnce, runInSlices, sortInSteps } from './steps.ts';

/** Each step takes at least a millisecond. */
function* slowSteps(count, onStep = () => {}) {
  for (let step = 0; step < count; step++) {
    for (const end = performance.now() + 1; performance.now() < end; );
    yield onStep();
  }
  return count;
}

test('many jobs share one budget for each turn of the event loop', async () => {
  const stepsByTurn = [0];
  const countTurn = () => {
    stepsByTurn.unshift(0);
    next = setImmediate(countTurn);
  };
  let next = setImmediate(countTurn);
  await Promise.all(Array.from({ length: 40 }, () => runInSlices(slowSteps(2, () => stepsByTurn[0]++))));
  clearImmediate(next);
  expect(Math.max(...stepsByTurn)).toBeLessThanOrEqual(8);
});

test('a short job ends before a long one that began earlier, and a failure ends only its own', async () => {
  const [long, short] = [50, 5].map((count) => runInSlices(slowSteps(count)));
  await expect(runInSlices(slowSteps(1, () => JSON.parse('')))).rejects.toThrow(SyntaxError);
  expect([await Promise.race([long, short]), await long]).toEqual([5, 50]);
});

test('sorting in steps gives what a stable sort gives', () => {
  const items = fc.sample(fc.noBias(fc.nat(999)), { seed: 1, numRuns: 5000 }).map((rank, id) => [rank, id]);
  const byRank = ([a], [b]) => a - b;
  for (const list of [[], items, items.toSorted(byRank)])
    expect(runAtOnce(sortInSteps(list, byRank))).toEqual(list.toSorted(byRank));
});
