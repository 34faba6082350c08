import {
  diffChangeSet,
  EVERY_KEY,
  fetchEntries,
  parseDomains,
  Replica,
  runAtOnce,
} from '@keyfall/sdk/internal';
import fc from 'fast-check';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { Namespace } from '../feed/namespace.ts';
import { pageOfEntries, stagedMembers } from './listed.ts';
import { assemble, sweep } from './sweep.ts';

const change = fc.record({
  key: fc.constantFrom('a', 'wide', 'wide', 'wide', 'wide', 'wide', 'wide', 'z'),
  slots: fc.nat(2500).map((tenant) => ({ tenant: `t${tenant}` })),
  changeSet: fc.constantFrom(undefined, 'next', 'next'),
  json: fc.option(
    fc.nat().map((value) => `"é${value}"`),
    { nil: undefined },
  ),
  expiresAt: fc.option(fc.integer({ min: 1, max: 300 }), { nil: undefined, freq: 2 }),
});
const asJson = (value) => JSON.parse(JSON.stringify(value));

beforeEach(() => {
  // Steps then end after the same number of entries on any machine.
  let now = 0;
  performance.now = () => (now += 0.01);
  onTestFinished(() => delete performance.now);
});

/** A namespace, and a way to run steps with a delta and an expiry after every one. */
function setUp(seed) {
  const replica = new Replica(parseDomains(['tenant']));
  const namespace = new Namespace('n', 'o', { revision: 0, revisionId: 0 }, replica);
  const changes = fc.sample(change, { seed, numRuns: 12_000, unbiased: true });
  const write = (count) => {
    const revision = namespace.position.revision + 1;
    const some = Array.from(
      { length: count },
      (_, index) => changes[(revision * 997 + index) % changes.length],
    );
    // `receive` would take a large delta in slices, and in a clone.
    namespace.applyInPlace({ revision, revisionId: 0, changes: some });
    namespace.withoutExpired(revision);
  };
  write(6000);
  const runUnderWrites = (steps) => {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      write(3);
    }
  };
  return { namespace, replica, write, runUnderWrites };
}

test.for([1, 2])('a sweep ends, and shows its last moment whole (seed %i)', (seed) => {
  const { namespace, replica, runUnderWrites } = setUp(seed);
  const swept = runUnderWrites(sweep(namespace, stagedMembers(namespace, 'next'), 2 ** 30));
  const expected = asJson(diffChangeSet(replica, 'next'));
  expect([expected.length > 1000, swept.patches.size > 0, swept.pieces.length > 1]).toEqual([
    true,
    true,
    true,
  ]);
  expect(JSON.parse(runUnderWrites(assemble(swept, ['[', ']'])))).toEqual(expected);
  expect(runAtOnce(sweep(namespace, stagedMembers(namespace, 'next'), 1000))).toBeUndefined();
});

test.for([1, 2])("a wide key's pages follow its changes (seed %i)", (seed) => {
  const { namespace, replica, write, runUnderWrites } = setUp(seed);
  for (let round = 0; round < 2; round++) {
    const { members } = runUnderWrites(pageOfEntries(namespace, { glob: EVERY_KEY }, 10_000));
    expect(fetchEntries(replica, { text: 'wide', isPrefix: false }).length).toBeGreaterThan(1000);
    expect(JSON.parse(`[${members}]`)).toEqual(asJson(fetchEntries(replica, EVERY_KEY)));
    write(200);
  }
});

test('pages of the entries that name a value have each one that stays, once', () => {
  const { namespace, replica, runUnderWrites } = setUp(1);
  const where = { tenant: 'stays' };
  const keys = Array.from({ length: 2000 }, (_, index) => `k${index}`).concat('wide');
  for (const [index, key] of keys.entries())
    replica.apply({ key, slots: index % 200 === 0 ? where : {}, json: '1' }, namespace.position);
  const listed = [];
  for (let page = { members: [], next: undefined }; listed.length === 0 || page.next; ) {
    page = runUnderWrites(pageOfEntries(namespace, { glob: EVERY_KEY, where }, 5, page.next));
    listed.push(...page.members.map((member) => JSON.parse(member).key));
  }
  expect(listed).toEqual(keys.filter((_, index) => index % 200 === 0).sort());
});
