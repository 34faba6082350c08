import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SortedTexts } from './sorted-texts.ts';

test('agrees with a sorted Set through additions and deletions', () => {
  const texts = new SortedTexts();
  const model = new Set();
  for (const [round, action] of ['add', 'delete', 'add', 'delete', 'delete'].entries()) {
    for (const number of fc.sample(fc.nat(3000), { seed: round, numRuns: action === 'add' ? 4000 : 12_000 }))
      for (const set of [texts, model]) set[action](String(number));
    const sorted = [...model].sort();
    expect([...texts.after()]).toEqual(sorted);
    for (const start of ['', sorted[0], '15', '2x', sorted.at(-1), 'z'])
      expect([...texts.after(start)]).toEqual(sorted.filter((text) => !(text <= start)));
  }
});
