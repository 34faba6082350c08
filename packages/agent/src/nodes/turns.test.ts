import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Turns } from './turns.ts';

test('jobs start in order, only so many at once, and a failure gives its turn on', async () => {
  const turns = new Turns(2);
  const started = [];
  let running = 0;
  const job = async (n) => {
    started.push([n, ++running]);
    await setImmediate();
    running--;
    if (n < 2) throw new Error('failed');
  };
  await Promise.allSettled([0, 1, 2, 3, 4].map((n) => turns.take(() => job(n))));
  await turns.take(() => job(5));
  expect(started.map(([n]) => n)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(Math.max(...started.map(([, atOnce]) => atOnce))).toBe(2);
});
