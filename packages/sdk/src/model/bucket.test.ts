import { expect, test } from 'vitest';
import { bucket } from './bucket.ts';

const IDS = Array.from({ length: 10_000 }, (_, n) => `user${n}`);
const membersOf = (group, weights, salt = 'checkout') =>
  IDS.filter((id) => bucket(id, salt, weights) === group);

test('groups get their shares, whatever their order', () => {
  expect(membersOf('b', { a: 1, b: 3, c: 6, none: 0 }).length / IDS.length).toBeCloseTo(0.3, 1.5);
  expect(membersOf('b', { c: 60, b: 30, a: 10 })).toEqual(membersOf('b', { a: 1, b: 3, c: 6 }));
  expect(membersOf('none', { a: 1, none: 0 })).toEqual([]);
  expect([bucket(7, 's', [0, 1]), bucket(7, 's', [1, 1])]).toEqual([1, bucket('7', 's', [1, 1])]);
});

test('members stay as a share grows, wherever it stands', () => {
  const steps = [5, 20, 60, 90].map((b) => new Set(membersOf('b', { a: 10, b, c: 90 - b })));
  for (const [index, earlier] of steps.slice(0, -1).entries()) {
    expect([...earlier].filter((id) => !steps[index + 1].has(id))).toEqual([]);
    expect(steps[index + 1].size).toBeGreaterThan(earlier.size);
  }
});

test('another salt gives an unrelated split', () => {
  const first = new Set(membersOf('a', { a: 1, b: 1 }));
  expect(
    membersOf('a', { a: 1, b: 1 }, 'search').filter((id) => first.has(id)).length / IDS.length,
  ).toBeCloseTo(0.25, 1.5);
});

test.for([
  [undefined, 's', [1]],
  ['', 's', [1]],
  ['u', undefined, [1]],
  ['u', 's', {}],
  ['u', 's', [1, -1]],
  ['u', 's', ['1']],
  ['u', 's', null],
])('refuses %j, %j, %j', ([id, salt, weights]) => {
  expect(() => bucket(id, salt, weights)).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
});
