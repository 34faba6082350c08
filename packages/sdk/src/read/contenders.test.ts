import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDomains } from '../model/domains.ts';
import { Replica } from '../replica/replica.ts';
import { contenders } from './contenders.ts';
import { IGNORE } from './domain-resolver.ts';
import { explain } from './explain.ts';
import { decidingLane, matchingEntries, toCandidate } from './ranking.ts';
import { captureContext } from './view.ts';

const domains = parseDomains(['a', { name: 'b', parents: { v1: 'v0' } }, 'c']);
const value = fc.oneof(fc.nat(1), fc.nat(20)).map((number) => `v${number}`);
const entry = fc.record({
  slots: fc.record({ a: value, b: value, c: value }, { requiredKeys: [] }),
  changeSet: fc.constantFrom(undefined, undefined, 'x', 'y', 'z'),
});
const given = fc.constantFrom('v0', 'v1', IGNORE);

test('the short cuts for wide keys agree with judging every entry', () => {
  const entries = fc.array(entry, { maxLength: 120, size: 'max' });
  const resolvers = fc.record({ a: given, b: given, c: given });
  fc.assert(
    fc.property(entries, resolvers, fc.subarray(['y', 'x']), (stored, resolver, changeSets) => {
      const replica = new Replica(domains);
      for (const each of stored)
        replica.apply({ ...each, key: 'k', json: '1' }, { revision: 1, revisionId: 1 });
      const query = captureContext(replica, resolver, { changeSets }).bind(replica);
      const keyId = replica.keys.find('k');
      const all = matchingEntries(replica, keyId, query, 1).map((each) => toCandidate(replica, each, query));
      const best = all.filter((own) => all.every((other) => !other.rank.includes(decidingLane(own, other))));
      const patterns = [...new Set(best.map(({ tests }) => tests.join()))].slice(0, 2);
      const expected = best.filter(({ tests }) => patterns.includes(tests.join())).map((each) => each.entry);
      expect(contenders(replica, keyId, query)).toEqual(expected);

      const { winner, losers } = explain(replica, 'k', resolver, changeSets);
      expect(losers).toHaveLength(replica.entryCount - Number(winner !== undefined));
    }),
    { seed: 1, numRuns: 500 },
  );
});
