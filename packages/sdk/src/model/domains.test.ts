import fc from 'fast-check';
import { expect, test } from 'vitest';
import { domainsToJson, levelsOf, lineageOf, parseDomains, relativesOf } from './domains.ts';

// Names that look like numbers take another place in an object than the rest.
const value = fc.constantFrom(
  '7',
  '10',
  '010',
  '4294967294',
  '4294967295',
  '-1',
  'a',
  'B',
  '"é',
  '__proto__',
  'toString',
);

test('what is kept about parents agrees with a plain look at them', () => {
  let accepted = 0;
  fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(value, value), { selector: ([child]) => child }), (pairs) => {
      const given = { name: 'region', ignoreCase: false, parents: Object.fromEntries(pairs) };
      let levels: number;
      try {
        levels = Math.max(1, ...pairs.map(([child]) => lineageOf(given, child).length));
      } catch {
        return void expect(() => parseDomains([given])).toThrow(/form a cycle/);
      }
      const domains = parseDomains([given]);
      const sorted = Object.fromEntries(pairs.toSorted(([a], [b]) => (a < b ? -1 : 1)));
      expect([domainsToJson(domains), JSON.stringify(domains)]).toEqual(
        Array(2).fill(JSON.stringify([{ ...given, parents: sorted }])),
      );
      expect(levelsOf(domains[0])).toBe(levels);
      expect(relativesOf(domains[0]).toSorted()).toEqual([...new Set(pairs.flat())].sort());
      accepted++;
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(accepted).toBeGreaterThan(100);
});
