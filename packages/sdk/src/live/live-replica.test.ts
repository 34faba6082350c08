import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { entriesOf } from '../../../../test/support/replica.ts';
import { parseDomains } from '../model/domains.ts';
import { Replica } from '../replica/replica.ts';
import { bytesIn, takeSnapshot } from '../replica/snapshot.ts';
import { LiveData } from './live-data.ts';
import { isWasteful } from './live-replica.ts';

const DOMAINS = parseDomains([{ name: 'tenant', parents: { t1: 't0' } }]);

function open() {
  const data = new LiveData(new Replica(DOMAINS), { revision: 0, revisionId: 0 }, expect.unreachable);
  onTestFinished(() => data.close());
  const deltaOf = (changes) => ({ revision: data.position.revision + 1, revisionId: 7, changes });
  const write = async (changes) => {
    while (data.busy) await data.busy;
    await data.receive(deltaOf(changes));
  };
  return { data, write, deltaOf };
}

const each = (count, change) =>
  Array.from({ length: count }, (_, n) => ({ key: `k${n}`, slots: {}, ...change(n) }));
const text = (length) => JSON.stringify('x'.repeat(length));

test('nothing of a deleted or replaced entry stays in a snapshot', () => {
  const replica = new Replica(DOMAINS);
  const position = { revision: 1, revisionId: 1 };
  const secrets = each(200, (n) => ({
    key: n % 2 ? `k${n}` : `the key SECRET ${n}`,
    slots: n % 2 ? {} : { tenant: `the tenant SECRET ${n}` },
    changeSet: n % 4 ? undefined : `the set SECRET ${n}`,
    json: JSON.stringify('SECRET'.repeat(n + 1)),
  }));
  for (const change of secrets) replica.apply(change, position);
  // Slightly shorter values take the same blocks, and leave their ends over.
  for (const [n, change] of secrets.entries())
    replica.apply({ ...change, json: n % 2 ? text(6 * n) : undefined }, position);
  expect(replica.entryCount).toBe(100);
  expect(Buffer.concat(takeSnapshot(replica).pieces).toString('latin1')).not.toMatch(/SE|CR|ET/);
});

test.for([
  ['values that grow', [100, 500, 2000, 8000].map((length) => each(200, () => ({ json: text(length) })))],
  ['keys that nearly all go', [each(5000, () => ({ json: '1' })), each(4500, () => ({}))]],
  [
    'patterns that come and go, key by key',
    each(1000, () => ({})).map(({ key }) => [
      ...each(9, (n) => ({ key, slots: { tenant: `t${n}` }, json: '1' })),
      ...each(8, (n) => ({ key, slots: { tenant: `t${n}` } })),
    ]),
  ],
  [
    'entries that stop expiring and being staged',
    [
      each(2000, () => ({ json: '1', changeSet: 'draft', expiresAt: 4e12 })),
      each(2000, () => ({ changeSet: 'draft' })).flatMap((change) => [
        change,
        { ...change, changeSet: undefined, json: '1' },
      ]),
    ],
  ],
])('after %s, a replica takes at most half more than a new one', async ([, writes]) => {
  const { data, write } = open();
  for (const changes of writes) await write(changes);
  const entries = entriesOf(data.replica);
  const fresh = new Replica(DOMAINS);
  for (const entry of entries) fresh.apply(entry, entry);
  fresh.pack();
  await expect
    .poll(() => bytesIn(takeSnapshot(data.replica)))
    .toBeLessThan(1.25 * bytesIn(takeSnapshot(fresh)));
  expect(entriesOf(data.replica)).toEqual(entries);
});

test('no change is lost that comes during a compaction', async () => {
  const { data, write } = open();
  const address = (n) => ({ key: `k${n % 7}`, slots: { tenant: `t${n}` } });
  const model = new Map(each(20_000, address).map(({ slots }) => [slots.tenant, '1']));
  await write(each(20_000, (n) => ({ ...address(n), json: text(99) })));
  await write(each(20_000, (n) => ({ ...address(n), json: '1' })));
  const picks = fc.sample(fc.noBias(fc.nat(25_000)), { seed: 3, numRuns: 20_000 });
  let rounds = 0;
  for (; isWasteful(data.replica); rounds++) {
    const changes = each(rounds === 3 ? 1500 : 20, (n) => ({
      ...address(picks[(rounds * 20 + n) % picks.length]),
      json: (rounds + n) % 3 ? `${rounds}` : undefined,
    }));
    for (const { slots, json } of changes) json ? model.set(slots.tenant, json) : model.delete(slots.tenant);
    await write(changes);
    await setImmediate();
  }
  expect(rounds).toBeGreaterThan(4);
  expect(new Map(entriesOf(data.replica).map(({ slots, json }) => [slots.tenant, json]))).toEqual(model);
});

test('a large delta is seen whole, also by a hook that is registered while it is applied', async () => {
  const { data, write, deltaOf } = open();
  await write(each(20_000, () => ({ json: '1' })));
  const heard = [];
  const listen = (path) => {
    const note = (action) => (entries) => heard.push([path, action, entries.length, data.lookup.read('k5')]);
    data.hooks.register({
      path,
      onCreate: note('create'),
      onUpdate: note('update'),
      onDelete: note('delete'),
    });
  };
  listen('k1*');
  const twice = [
    { key: 'k1', slots: {} },
    { key: 'k10', slots: {}, json: '1' },
  ];
  const applied = data.receive(deltaOf([...each(20_001, () => ({ json: '2' })), ...twice]));
  const seen = new Set();
  for (let turn = 0; data.busy; turn++) {
    seen.add([data.position.revision, data.lookup.read('k0'), data.lookup.read('k19999')].join());
    if (turn === 1) listen('k20000');
    await setImmediate();
  }
  await applied;
  expect([...seen]).toEqual(['1,1,1']);
  expect(heard).toEqual([
    ['k1*', 'delete', 1, 2],
    ['k1*', 'update', 11_109, 2],
    ['k20000', 'create', 1, 2],
  ]);
});

test('new translation settings reach the listeners, and the same ones do not', async () => {
  const { data } = open();
  let calls = 0;
  data.domainListeners.add(() => calls++);
  for (const sourceLanguage of ['en', 'en', 'de'])
    await data.replace(
      Object.assign(new Replica(DOMAINS), { translations: { sourceLanguage } }),
      data.position,
    );
  expect(calls).toBe(2);
});
