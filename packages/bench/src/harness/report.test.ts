import { expect, test } from 'vitest';
import { growthLines, judge, median, percentile } from './report.ts';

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

test('a percentile is one of the values', () => {
  const values = Array.from({ length: 500 }, (_, index) => 500 - index);
  expect(percentile(values, 99)).toBe(495);
  expect(percentile([7], 99)).toBe(7);
});

test('growth is flagged only where it is faster than that of the job', () => {
  const line = (large, beside, timesAsLong) => {
    const rounds = new Map(Object.entries({ small: [[2]], medium: [[4]], large: [[large]] }));
    return growthLines(
      { name: 'set', unit: 'ms', targets: { large: { beside: [beside], timesAsLong } } },
      rounds,
    )[0];
  };
  expect(line(3, 'small', 1.5)).toMatch(/^set +2.00 ms +4.00 ms +3.00 ms +1.50x$/);
  expect(line(4, 'small', 1.5)).toMatch(/2.00x +GROWS/);
  expect(line(60, 'medium', 15)).toMatch(/15.00x +for 10x the job$/);
  expect(line(64, 'medium', 15)).toMatch(/16.00x +for 10x the job. GROWS/);
});
