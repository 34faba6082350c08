import { expect, test } from 'vitest';
import { judge, median } from './report.ts';

const figures = new Map([
  ['slow', 4000],
  ['fast', 1000],
]);

test('a median takes the middle value, or the mean of the middle two', () => {
  expect(median([10, 9, 100])).toBe(10);
  expect(median([10, 9, 100, 20])).toBe(15);
});

test('a speed-up is judged against the fastest rival', () => {
  const target = { beside: ['slow', 'fast'], timesFaster: 20 };
  expect(judge(50, target, figures)).toMatchObject({ ratio: '20.0x faster than fast', verdict: 'met' });
  expect(judge(51, target, figures).verdict).toBe('missed');
});

test('a ceiling is missed above it', () => {
  const target = { beside: ['fast'], timesAsLong: 1.5 };
  expect(judge(1500, target, figures).verdict).toBe('met');
  expect(judge(1501, target, figures).verdict).toBe('missed');
  expect(judge(0.01, { below: 0.1 }, figures).verdict).toBe('met');
  expect(judge(16, { below: 0.1 }, figures).verdict).toBe('missed');
});

test('there is no verdict when a rival was left out', () => {
  expect(judge(1, { beside: ['slow', 'absent'], timesFaster: 20 }, figures).verdict).toBeUndefined();
});
