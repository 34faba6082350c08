import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distances, patternId, scan } from '../../../../test/support/model.ts';
import { parseDomains } from '../model/domains.ts';
import { EVERY_KEY } from '../model/glob.ts';
import { formatPattern } from '../model/patterns.ts';
import { runAtOnce } from '../model/steps.ts';
import { IGNORE } from '../read/domain-resolver.ts';
import { explain } from '../read/explain.ts';
import { fetchEntries } from '../read/fetch.ts';
import { BoundView } from '../read/view.ts';
import { Replica } from '../replica/replica.ts';
import { loadSnapshot, takeSnapshot } from '../replica/snapshot.ts';
import { LiveData } from './live-data.ts';

const DOMAINS = parseDomains([
  { name: 'language', ignoreCase: true, parents: { v1: 'v0' } },
  { name: 'country', parents: { v0: 'v1', v1: 'v2', v3: 'v2', v5: 'v4' } },
  'partner',
  'group',
]);
const KEYS = ['a', 'a/b', 'a/\uffff', 'a/🙂', 'ab', '__proto__', '7'];
const SETS = ['A', 'B', 'a'];

// Few values make matches likely, and many turn a lane into a table.
const value = fc.oneof(fc.nat(2), fc.nat(2), fc.nat(30)).map((n) => `v${n}`);
const perDomain = (slot) => fc.record(Object.fromEntries(DOMAINS.map(({ name }) => [name, slot])));
const slots = perDomain(fc.option(value, { nil: undefined, freq: 2 })).map((all) =>
  JSON.parse(JSON.stringify(all)),
);
const key = fc.oneof(fc.constant('a'), fc.constantFrom(...KEYS));
const edit = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ key, slots, changeSet: fc.constantFrom(undefined, undefined, ...SETS) }),
  },
  { weight: 2, arbitrary: fc.record({ remove: fc.nat() }) },
);
const step = fc.record({
  edits: fc.array(edit, { maxLength: 60, size: 'max' }),
  route: fc.constantFrom('delta', 'delta', 'delta', 'resync', 'copy'),
});
const query = fc.record({
  values: perDomain(
    fc.oneof(value, value, value, fc.constantFrom(undefined, null, null, '', 'V1', 'unknown')),
  ),
  changeSets: fc.subarray(SETS).map((names) => names.toReversed()),
});

const resolverOf = ({ values, changeSets }) => ({
  getDomainValue: (name) => (values[name] === null ? IGNORE : values[name]),
  getActiveChangeSets: () => changeSets,
});
const idOf = (entry) =>
  `${entry.key} ${entry.pattern ?? formatPattern(entry.slots, DOMAINS)} ${entry.changeSet}`;
const changeOf = (entry) => ({ ...entry, json: JSON.stringify(entry.value) });

function compile(entries, position) {
  const replica = new Replica(DOMAINS);
  // The reverse order gives every value another id than it had.
  for (const entry of entries.toReversed()) replica.apply(changeOf(entry), position);
  replica.pack();
  return runAtOnce(loadSnapshot(takeSnapshot(replica)));
}

test('reads, held views and hooks agree with a plain scan after any deltas and resyncs', async () => {
  let hits = 0;
  const steps = fc.array(step, { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(
    steps,
    fc.array(query, { minLength: 6, maxLength: 6 }),
    async (history, queries) => {
      const data = new LiveData(new Replica(DOMAINS), { revision: 0, revisionId: 0 }, expect.unreachable);
      const views = queries.map((each) => new BoundView(data, resolverOf(each)));
      const mirror = new Map();
      const store = (entries) => entries.map((entry) => mirror.set(idOf(entry), entry.value));
      const onDelete = (entries) => entries.map((entry) => mirror.delete(idOf(entry)));
      data.hooks.register({ path: '*', onCreate: store, onUpdate: store, onDelete });
      const model = new Map();
      let serial = 0;

      for (const [index, { edits, route }] of history.entries()) {
        const position = { revision: index + 1, revisionId: index };
        const changes = [];
        for (const each of edits) {
          if (each.remove === undefined) {
            const entry = { ...each, value: `${serial++}`.padEnd(serial % 200, '.') };
            model.set(`${each.key} ${patternId(DOMAINS, each.slots)} ${each.changeSet}`, entry);
            changes.push(changeOf(entry));
          } else if (model.size > 0) {
            const [id, entry] = [...model][each.remove % model.size];
            model.delete(id);
            changes.push(entry);
          }
        }
        const entries = [...model.values()];
        if (route === 'resync') await data.replace(compile(entries, position), position);
        else data.apply({ ...position, changes });
        if (route === 'copy') await data.replace(runAtOnce(loadSnapshot(await data.copy())), position);

        const { replica, lookup } = data;
        const stored = fetchEntries(replica, EVERY_KEY);
        expect(stored.map((entry) => entry.key)).toEqual(entries.map((entry) => entry.key).sort());
        expect(new Map(stored.map((entry) => [idOf(entry), entry.value]))).toEqual(mirror);
        expect([...mirror].sort()).toEqual(entries.map((entry) => [idOf(entry), entry.value]).sort());
        for (const [at, each] of queries.entries()) {
          const expected = KEYS.map((name) => scan(DOMAINS, entries, name, each)?.value);
          expect(KEYS.map((name) => lookup.read(name, resolverOf(each)))).toEqual(expected);
          expect(KEYS.map((name) => views[at].get(name))).toEqual(expected);
          const { winner, losers } = explain(replica, 'a', resolverOf(each));
          expect(winner?.value).toBe(expected[0]);
          expect(losers.length + (winner ? 1 : 0)).toBe(entries.filter((entry) => entry.key === 'a').length);
          const matching = entries.filter(
            (entry) =>
              [undefined, ...each.changeSets].includes(entry.changeSet) &&
              distances(DOMAINS, entry.slots, each.values, true),
          );
          expect(fetchEntries(replica, EVERY_KEY, resolverOf(each)).map(idOf).sort()).toEqual(
            matching.map(idOf).sort(),
          );
          hits += expected.filter(Boolean).length;
        }
      }
    },
  );
  await fc.assert(property, { seed: 20_270_102, numRuns: 250 });
  expect(hits).toBeGreaterThan(5000);
});

test('a key with thousands of patterns stays right while it grows and shrinks', () => {
  const replica = new Replica(parseDomains(['tenant']));
  const data = new LiveData(replica, { revision: 0, revisionId: 0 }, expect.unreachable);
  const model = new Map();
  const picks = fc.sample(fc.noBias(fc.nat(7999)), { seed: 5, numRuns: 60_000 });
  for (const [index, tenant] of picks.entries()) {
    const isDelete = index > 30_000 ? index % 20 !== 0 : index % 5 === 0;
    if (isDelete) model.delete(tenant);
    else model.set(tenant, index);
    replica.apply(
      { key: 'k', slots: { tenant: `${tenant}` }, json: isDelete ? undefined : `${index}` },
      data.position,
    );
    if (index % 10_000 !== 9999) continue;
    // A loaded replica has not indexed its strings yet.
    for (const source of [data, { replica: runAtOnce(loadSnapshot(takeSnapshot(replica))) }]) {
      const answers = Array.from({ length: 8000 }, (_, id) => new BoundView(source, { tenant: id }).get('k'));
      expect(answers).toEqual(Array.from({ length: 8000 }, (_, id) => model.get(id)));
    }
  }
});

test('space is reused when keys and domain values keep changing', () => {
  const replica = new Replica(DOMAINS);
  const position = { revision: 1, revisionId: 1 };
  const address = (n) => ({
    key: `key/${n % 977}/${n >> 9}`,
    slots: { partner: `p${n}`, group: `g${n >> 2}` },
  });
  const churn = (from, to) => {
    for (let n = from; n < to; n++) {
      replica.apply(
        { ...address(n), json: JSON.stringify('x'.repeat(n % 300)), expiresAt: 2 ** 46 + n },
        position,
      );
      replica.apply(address(n - 2000), position);
    }
    return replica.memory.sections.reduce((words, section) => words + section.length, 0);
  };
  const settled = churn(100_000, 120_000);
  expect(churn(120_000, 220_000)).toBeLessThan(settled * 1.05);
  expect(replica.entriesUnder(EVERY_KEY)).toHaveLength(2000);
});

test('long-lived views and plain objects agree with a plain scan while entries and values change', () => {
  const domains = parseDomains([{ name: 'language', ignoreCase: true }, 'country', 'tenant']);
  const data = new LiveData(new Replica(domains), { revision: 0, revisionId: 0 }, expect.unreachable);
  const maybe = (prefix, most, freq) =>
    fc.option(
      fc.noBias(fc.nat(most)).map((n) => `${prefix}${n}`),
      { nil: undefined, freq },
    );
  const anySlots = fc.record({
    language: maybe('l', 20, 20),
    country: maybe('c', 1, 2),
    tenant: maybe('t', 5, 2),
  });
  const contexts = fc.sample(anySlots, { seed: 1, numRuns: 12 });
  const views = contexts.map((context) => new BoundView(data, context));
  const model = new Map();
  const edits = fc.record({ key: fc.constantFrom(...KEYS), slots: anySlots, kind: fc.noBias(fc.nat(9)) });
  for (const [index, { key: name, slots: drawn, kind }] of fc
    .sample(edits, { seed: 2, numRuns: 700 })
    .entries()) {
    // Mostly a language alone, as in a catalog, which makes a list end in an index.
    const kept = JSON.parse(JSON.stringify(kind < 8 ? { language: drawn.language } : drawn));
    const entry = { key: name, slots: kept, value: kind === 0 ? undefined : index };
    model.set(name + patternId(domains, kept), entry);
    data.replica.apply(changeOf(entry), data.position);
    const entries = [...model.values()].filter((each) => each.key === name && each.value !== undefined);
    const expected = contexts.map((values) => scan(domains, entries, name, { values })?.value);
    expect(views.map((view) => view.get(name))).toEqual(expected);
    expect(contexts.map((context) => data.lookup.read(name, { ...context }))).toEqual(expected);
    for (const view of views) for (const other of [...KEYS, ...KEYS]) view.get(other);
  }
  expect(views.every((view) => view.memo)).toBe(true);
});

test('values too many for a signature are still told apart', () => {
  const domains = parseDomains(['a', 'b', 'c', 'd']);
  const data = new LiveData(new Replica(domains), { revision: 0, revisionId: 0 }, expect.unreachable);
  const contextOf = (n) => ({ a: `${n}`, b: `${n}`, c: `${n}`, d: `${n}` });
  for (let n = 0; n < 600; n++)
    data.replica.apply({ key: `k${n}`, slots: contextOf(n), json: '1' }, data.position);
  for (const n of [0, 1, 254, 255, 256, 257, 599]) {
    const matching = Array.from({ length: 600 }, (_, other) => other).filter((other) =>
      data.lookup.read(`k${n}`, contextOf(other)),
    );
    expect(matching).toEqual([n]);
  }
});

test.each([3, 6])('a default is the answer only when nothing else matches, with %i domains', (count) => {
  // Over 32 values make ids share a mark, and over four domains make them share a word.
  const names = Array.from({ length: count }, (_, index) => `d${index}`);
  const domains = parseDomains(names);
  const data = new LiveData(new Replica(domains), { revision: 0, revisionId: 0 }, expect.unreachable);
  const value = fc.option(fc.noBias(fc.nat(69)).map(String), { nil: undefined, freq: 2 });
  const anySlots = fc.record(Object.fromEntries(names.map((name) => [name, value])));
  const drawn = fc
    .sample(anySlots, { seed: count, numRuns: 400 })
    .map((each) => JSON.parse(JSON.stringify(each)));
  const model = new Map();
  for (const [index, slots] of drawn.entries()) {
    const key = `k${index % 40}`;
    for (const entry of [
      { key, slots: {}, value: -index },
      { key, slots, value: index },
    ]) {
      model.set(key + patternId(domains, entry.slots), entry);
      data.replica.apply(changeOf(entry), data.position);
    }
    const entries = [...model.values()].filter((each) => each.key === key);
    for (const values of [
      slots,
      ...drawn.slice(index % 40, (index % 40) + 5),
      ...entries.map((each) => each.slots),
    ]) {
      const expected = scan(domains, entries, key, { values }).value + 0;
      expect([data.lookup.read(key, values), new BoundView(data, values).get(key)]).toEqual([
        expected,
        expected,
      ]);
    }
  }
});
