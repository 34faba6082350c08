import { expect, test } from 'vitest';
import { Replay } from './replay.ts';
import { standardWorkload } from './standard.ts';

const { queries, expected, entriesByKey } = standardWorkload(1, 100);

test('the check refuses a contender that ignores the context', () => {
  const replay = new Replay(queries, (key) => entriesByKey.get(key)[0].value);
  expect(() => replay.check(expected)).toThrow('Wrong answer');
});

test('a seed fixes the workload', () => {
  expect(standardWorkload(1, 100).entriesByKey).toEqual(entriesByKey);
  expect(standardWorkload(2, 100).entriesByKey).not.toEqual(entriesByKey);
});
