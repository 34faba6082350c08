import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { DOMAINS } from './reads.ts';

const nested = (depth) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`);
const failure = (promise) =>
  promise.then(
    () => expect.unreachable('The write went through.'),
    (error) => error,
  );

export function describeWrites(open) {
  describe('writes', () => {
    test('are visible once they resolve, with the value as it was at the call', async () => {
      const store = await open({ domains: DOMAINS });
      const value = { n: 1 };
      const pending = store.set('a', value, { pattern: { language: 'de' } });
      value.n = 2;
      expect(store.fetch('*')).toEqual([]);
      const { revision } = await pending;
      expect([store.get('a', { language: 'de' }), store.revision]).toEqual([{ n: 1 }, revision]);
      expect(await store.put({ b: 1, c: 2 }, { pattern: 'de|' })).toEqual({ revision: revision + 1 });
      await store.delete('b', { pattern: 'DE|*|*' });
      expect([...store.view({ language: 'de' }).all().keys()]).toEqual(['a', 'c']);
    });

    test('that could hit everyone by mistake are refused', async () => {
      const store = await open({ domains: DOMAINS, entries: [{ key: 'k', value: 'default' }] });
      const patterns = ['', {}, undefined, null, '|', 'de||x', 'a|b|c|d', 'a\\b', { tenant: 'x' }, ['de']];
      const slots = [undefined, null, '', '*', Number.NaN, {}].map((partner) => ({
        language: 'de',
        partner,
      }));
      const options = [
        ...[...patterns, ...slots].map((pattern) => ({ pattern })),
        { changeSet: undefined },
        { changeSet: '' },
        { patern: 'de' },
        'de',
      ];
      for (const each of options) {
        const calls = [
          store.set('k', 1, each),
          store.put({ k: 1 }, each),
          store.delete('k', each),
          store.deleteAll('*', each),
          store.update('k', () => 1, each),
        ];
        if (typeof each === 'object') calls.push(store.batch([{ op: 'delete', key: 'k', ...each }]));
        for (const error of await Promise.all(calls.map(failure)))
          expect(error.code).toMatch(/^(INVALID|UNKNOWN)_/);
      }
      await expect(store.set('k', 1, { ifVersion: undefined })).rejects.toThrow(
        'ifVersion is present but undefined',
      );
      await expect(store.set('k', 1, { pattern: 'a|b|c|d' })).rejects.toThrow(
        /too many slots.*language, country, partner/,
      );
      expect(store.fetch('*')).toMatchObject([{ key: 'k', value: 'default' }]);
    });

    test('refuse what JSON or Postgres would change, and whatever is past a limit', async () => {
      const store = await open({ domains: DOMAINS });
      const cycle = [];
      cycle.push(cycle, cycle);
      for (const value of [
        undefined,
        Number.NaN,
        1 / 0,
        new Date(),
        new Map(),
        1n,
        { a: undefined },
        new Array(1),
        () => 1,
      ]) {
        expect((await failure(store.set('k', value))).code).toBe('INVALID_VALUE');
      }
      for (const key of ['', 'a\0', '\ud800', 7])
        expect((await failure(store.set(key, 1))).code).toBe('INVALID_KEY');
      const tooMuch = [
        store.set('é'.repeat(1025), 1),
        store.set('k', 'x'.repeat(2 ** 20 - 1)),
        store.set('k', nested(65)),
        store.set('k', cycle),
        store.set('k', 1, { pattern: 'x'.repeat(257) }),
        store.set('k', 1, { changeSet: 'x'.repeat(257) }),
        store.put(Object.fromEntries(Array.from({ length: 65 }, (_, n) => [n, 'x'.repeat(2 ** 20 - 2)]))),
      ];
      for (const error of await Promise.all(tooMuch.map(failure))) expect(error.code).toBe('LIMIT_EXCEEDED');
      expect(store.fetch('*')).toEqual([]);
    });

    test('take whatever is at a limit', async () => {
      const domains = Array.from({ length: 16 }, (_, n) => `d${n}`);
      const store = await open({ domains });
      const noise = (bytes) => Buffer.from(crypto.getRandomValues(new Uint8Array(bytes / 2))).toString('hex');
      const [key, changeSet, pattern] = [
        noise(2048),
        noise(256),
        Object.fromEntries(domains.map((name) => [name, noise(256)])),
      ];
      for (const value of ['x'.repeat(2 ** 20 - 2), [nested(63), nested(63), 1.7e308]]) {
        await store.set(key, value, { pattern, changeSet });
        expect(store.view(pattern, { changeSets: [changeSet] }).get(key)).toEqual(value);
      }
    });

    test('apply in the order they were made, awaited or not', async () => {
      const store = await open({ domains: [] });
      const pending = [];
      for (let round = 0; round < 30; round++) {
        pending.push(
          store.set('n', round),
          store.update('n', (n) => n + 100),
          store.set(`seen/${round}`, 0),
        );
        pending.push(
          store.update('log', (log = []) => [...log, store.get('n')]),
          store.delete(`seen/${round}`),
        );
      }
      const revisions = (await Promise.all(pending)).map(({ revision }) => revision);
      expect(revisions).toEqual(revisions.map((_, index) => revisions[0] + index));
      expect([...store.view().all()]).toEqual([
        ['log', Array.from({ length: 30 }, (_, n) => n + 100)],
        ['n', 129],
      ]);
    });

    test('of an identical value make no version', async () => {
      const store = await open({ domains: [] });
      const first = await store.set('k', { a: [1] });
      expect(await store.set('k', { a: [1] })).toEqual(first);
      expect(await store.delete('other')).toEqual({ revision: first.revision });
      expect((await store.set('k', { a: [1] }, { ttlSeconds: 3600 })).version).not.toBe(first.version);
    });

    test('made before close() finish, later ones are refused, and reads go on', async () => {
      const store = await open({ domains: [] });
      const pending = store.set('k', 1);
      await Promise.all([store.close(), store.close(), pending]);
      expect([store.get('k'), store.status]).toEqual([1, 'closed']);
      expect((await failure(store.set('k', 2))).code).toBe('CLOSED');
    });
  });

  describe('optimistic locking', () => {
    test('a conflict carries the current version and value, and a failed batch writes nothing', async () => {
      const store = await open({ domains: DOMAINS });
      const first = await store.set('k', 1, { ifAbsent: true });
      const second = await store.set('k', 2, { ifVersion: first.version });
      const stale = { ifVersion: first.version };
      const batch = store.batch([
        { op: 'set', key: 'other', value: 1 },
        { op: 'set', key: 'k', value: 3, ...stale },
      ]);
      for (const error of await Promise.all(
        [
          batch,
          store.set('k', 2, stale),
          store.delete('k', stale),
          store.set('k', 3, { ifAbsent: true }),
        ].map(failure),
      )) {
        expect(error).toMatchObject({
          code: 'VERSION_CONFLICT',
          key: 'k',
          pattern: '*',
          version: second.version,
          value: 2,
        });
      }
      expect([store.revision, store.get('other')]).toEqual([second.revision, undefined]);
      await store.delete('k', { ifVersion: second.version });
      expect(await failure(store.set('k', 3, { ifVersion: second.version }))).not.toHaveProperty('version');
      expect((await store.set('k', 2)).version).not.toBe(second.version);
    });

    test('of concurrent writes on one version, the first wins and each other fails alone', async () => {
      const store = await open({ domains: [] });
      const { version } = await store.set('k', 0);
      const writes = [1, 2, 3].flatMap((n) => [
        store.set('k', n, { ifVersion: version }),
        store.set(`k${n}`, n),
      ]);
      const outcomes = await Promise.allSettled(writes);
      expect(outcomes.map(({ reason }) => reason?.value)).toEqual([
        undefined,
        undefined,
        1,
        undefined,
        1,
        undefined,
      ]);
      expect([...store.view().all().values()]).toEqual([1, 1, 2, 3]);
    });

    test('a batch is one revision, and its conditions see its earlier operations', async () => {
      const store = await open({ domains: [], entries: [{ key: 'a', value: 1 }] });
      const before = store.revision;
      const create = (key, value) => ({ op: 'set', key, value, ifAbsent: true });
      await store.batch([
        { op: 'delete', key: 'a' },
        create('a', 2),
        create('b', 1),
        { op: 'set', key: 'b', value: 3 },
      ]);
      expect([store.revision, ...store.view().all().values()]).toEqual([before + 1, 2, 3]);
      expect((await failure(store.batch([create('c', 1), create('c', 2)]))).code).toBe('VERSION_CONFLICT');
    });

    test('update gets a mutable copy of the exact entry, never a fallback', async () => {
      const store = await open({ domains: DOMAINS, entries: [{ key: 'k', value: ['default'] }] });
      const push = (list = []) => list.push('x') && list;
      await store.update('k', push, { pattern: 'de' });
      await store.update('k', async (list) => push(list), { pattern: 'de' });
      await store.update('k', push, { pattern: 'de', changeSet: 'draft' });
      expect(store.fetch('k').map(({ value }) => value)).toEqual([['default'], ['x', 'x'], ['x']]);
      await expect(store.update('k', () => undefined)).rejects.toThrow('is undefined');
      await expect(store.update('k', () => JSON.parse('{'))).rejects.toThrow(SyntaxError);
      await store.set('k', 'still writable');
    });
  });

  describe('change sets', () => {
    const entries = [
      { key: 'a', value: 'live' },
      { key: 'b', value: 'live' },
    ];

    test('stay out of sight until they are published as one revision, or discarded', async () => {
      const store = await open({ domains: DOMAINS, entries });
      await store.put({ a: 'draft', c: 'draft' }, { changeSet: 'one' });
      const { revision } = await store.set('b', 'other', { changeSet: 'two' });
      expect([...store.view({}).all().values()]).toEqual(['live', 'live']);
      expect([
        ...store
          .view({}, { changeSets: ['one'] })
          .all()
          .values(),
      ]).toEqual(['draft', 'live', 'draft']);
      expect(await store.publishChangeSet('one')).toEqual({ revision: revision + 1 });
      await store.deleteChangeSet('two');
      expect(store.fetch('*').map(({ value, changeSet }) => changeSet ?? value)).toEqual([
        'draft',
        'live',
        'draft',
      ]);
    });

    test.for([
      ['changed', (store) => store.set('a', 'newer')],
      ['deleted', (store) => store.delete('a')],
      ['created', (store) => store.set('c', 'newer')],
    ])('refuse to publish over a live entry that was %s since, unless forced', async ([, interfere]) => {
      const store = await open({ domains: DOMAINS, entries });
      await store.put({ a: 'draft', b: 'draft', c: 'draft' }, { changeSet: 'one' });
      await interfere(store);
      expect(await failure(store.publishChangeSet('one'))).toMatchObject({
        code: 'VERSION_CONFLICT',
        message: expect.stringContaining('"one"'),
      });
      expect(store.get('b')).toBe('live');
      await store.publishChangeSet('one', { force: true });
      expect([...store.view().all().values()]).toEqual(['draft', 'draft', 'draft']);
    });

    test('cannot hide a live change by an update of the draft', async () => {
      const store = await open({ domains: DOMAINS, entries });
      const addMark = () => store.update('a', (text) => `${text}!`, { changeSet: 'one' });
      await store.set('a', 'draft', { changeSet: 'one' });
      await addMark();
      await store.set('a', 'newer');
      await expect(addMark()).rejects.toThrow('was changed after it was staged');
      await expect(store.publishChangeSet('one')).rejects.toThrow('was changed after it was staged');
      expect(
        store
          .fetch('a')
          .map(({ value }) => value)
          .sort(),
      ).toEqual(['draft!', 'newer']);
    });

    test('keep their conflict when they are edited, and lose it only by a rebase or a fresh start', async () => {
      const store = await open({ domains: DOMAINS, entries });
      const draft = { changeSet: 'one' };
      await store.put({ a: 'draft', b: 'draft' }, draft);
      await store.put({ a: 'newer', b: 'newer' });
      await store.put({ a: 'edited', b: 'draft' }, draft);
      const conflict = { code: 'VERSION_CONFLICT', pattern: '*', value: 'newer' };
      expect(await failure(store.publishChangeSet('one'))).toMatchObject({
        ...conflict,
        key: 'a',
        version: store.getEntry('a').version,
      });
      await store.set('a', 'edited', { ...draft, rebase: true });
      expect(await failure(store.publishChangeSet('one'))).toMatchObject({ ...conflict, key: 'b' });
      await store.batch([
        { op: 'delete', key: 'b', ...draft },
        { op: 'set', key: 'b', value: 'afresh', ...draft },
      ]);
      await store.publishChangeSet('one');
      expect([...store.view().all().values()]).toEqual(['edited', 'afresh']);
      await expect(store.set('a', 1, { rebase: true })).rejects.toThrow('rebase is for a staged entry');
    });

    test('that do not exist cannot be published, also by the slower of two', async () => {
      const store = await open({ domains: DOMAINS, entries });
      await store.set('a', 'draft', { changeSet: 'one' });
      const outcomes = await Promise.allSettled(
        ['one', 'one', 'on'].map((name) => store.publishChangeSet(name, { force: true })),
      );
      expect(outcomes.map(({ reason }) => reason?.code)).toEqual([undefined, 'NOT_FOUND', 'NOT_FOUND']);
      expect(outcomes[2].reason.message).toContain('no change set "on"');
    });

    test('can be published after a rebase, also beside a live change', async () => {
      const store = await open({ domains: DOMAINS, entries });
      await store.set('a', 'draft', { changeSet: 'one' });
      await store.set('a', 'newer');
      await store.set('a', 'draft', { changeSet: 'one', rebase: true });
      await store.batch([
        { op: 'set', key: 'b', value: 'draft', changeSet: 'one' },
        { op: 'set', key: 'b', value: 'newer' },
      ]);
      await store.publishChangeSet('one');
      expect([...store.view().all().values()]).toEqual(['draft', 'draft']);
    });
  });

  test('where selects every entry that names a value, to list and to delete', async () => {
    const patterns = ['*', 'production', '*|acme', 'production|acme', 'production|other'];
    const store = await open({
      domains: ['env', { name: 'tenant', ignoreCase: true, parents: { acme: 'group' } }],
      entries: [
        ...patterns.map((pattern) => ({ key: 'a', pattern, value: 1 })),
        { key: 'b', pattern: 'test|acme', value: 2, changeSet: 'one' },
      ],
    });
    const listed = (...rest) => store.fetch('*', ...rest).map(({ pattern }) => pattern);
    const where = { tenant: 'ACME' };
    expect(listed(undefined, { where })).toEqual(['*|acme', 'production|acme', 'test|acme']);
    expect(listed({ env: 'test', tenant: 'acme' }, { where })).toEqual(['*|acme']);
    expect(listed(undefined, { where: { ...where, env: 'production' } })).toEqual(['production|acme']);
    expect(listed(undefined, { where: { tenant: 'group' } })).toEqual([]);
    for (const widening of [{}, undefined, '*', { tenant: undefined }, { tenant: '' }]) {
      expect(await failure(store.deleteAll('*', { where: widening }))).toMatchObject({
        code: 'INVALID_PATTERN',
      });
    }
    await expect(store.deleteAll('*', { where, pattern: '*' })).rejects.toThrow('not both');
    await store.set('a', 1, { description: 'Stays' });
    await store.deleteAll('*', { where });
    expect([listed(), await store.description('a')]).toEqual([
      ['*', 'production', 'production|other'],
      'Stays',
    ]);
  });

  test('editParents changes only the parents that it names', async () => {
    const store = await open({
      domains: [{ name: 'country', ignoreCase: true, parents: { AT: 'EU', UK: 'EU', CH: 'EU' } }],
    });
    await store.editParents('country', { UK: null, CH: 'EFTA', FR: 'EU', US: null });
    expect(store.domainDefinitions[0].parents).toEqual({ at: 'eu', ch: 'efta', fr: 'eu' });
    await expect(store.editParents('country', { EU: 'AT' })).rejects.toThrow('cycle');
  });

  test('a value that went missing at the end of a text pattern does not reach the default', async () => {
    const store = await open({ domains: DOMAINS, entries: [{ key: 'a', value: 1 }] });
    await expect(store.set('a', 2, { pattern: '*|' })).rejects.toThrow('empty slot');
    await expect(store.deleteAll('*', { pattern: '*|' })).rejects.toThrow('empty slot');
    expect(store.get('a')).toBe(1);
  });

  describe('definitions', () => {
    test('a million getOrDefine calls for one missing key cause one write', async () => {
      const store = await open({ domains: DOMAINS, entries: [{ key: 'german', pattern: 'de', value: 1 }] });
      const before = store.revision;
      let sum = 0;
      for (let call = 0; call < 1e6; call++)
        sum += store.getOrDefine('limit', 2, {}, { description: 'Requests a second' });
      expect([sum, store.getOrDefine('german', 5, {})]).toEqual([2e6, 5]);
      await store.put({});
      expect([store.revision, store.getOrDefine('limit', 3, {}), store.get('german')]).toEqual([
        before + 1,
        2,
        undefined,
      ]);
      expect(await store.description('limit')).toBe('Requests a second');
    });

    test('getOrDefine never overwrites a write that is on its way', async () => {
      const store = await open({ domains: DOMAINS });
      const pending = store.set('k', 'mine', { pattern: 'de' });
      expect(store.getOrDefine('k', 'default', {})).toBe('default');
      await Promise.all([pending, store.put({})]);
      expect(store.fetch('k')).toMatchObject([{ value: 'mine' }]);
    });

    test('a description belongs to the key, and goes with it', async () => {
      const store = await open({ domains: DOMAINS });
      await store.set('k*', 1, { pattern: 'de', description: 'First' });
      await store.set('k*', 2);
      expect([await store.description('k*'), await store.description('k')]).toEqual(['First', undefined]);
      await store.deleteKey('k*');
      expect(await store.description('k*')).toBeUndefined();
    });

    test('adding domains changes no answer or version, and held views follow', async () => {
      const store = await open({
        domains: DOMAINS,
        entries: [
          { key: 'k', value: 0 },
          { key: 'k', pattern: 'de|CH', value: 1 },
        ],
      });
      const context = { language: 'de', country: 'CH', region: 'east' };
      const view = store.view(context);
      const { version } = store.getEntry('k', context);
      const fired = [];
      store.registerHook({
        path: '*',
        onCreate: (list) => fired.push(list),
        onUpdate: (list) => fired.push(list),
        onDelete: (list) => fired.push(list),
      });
      await Promise.all([
        store.addDomains(['region'], { before: 'country' }),
        store.set('other', 1, { pattern: 'de|CH' }),
      ]);
      await store.addDomains(['region', { name: 'group', ignoreCase: true }]);
      expect(store.domains).toEqual(['language', 'region', 'country', 'partner', 'group']);
      expect(store.getEntry('k', context)).toEqual({ key: 'k', pattern: 'de|*|CH', value: 1, version });
      expect([view.get('k'), view.get('other'), fired.length]).toEqual([1, 1, 1]);
      expect((await failure(store.addDomains(['x'], { before: 'nowhere' }))).code).toBe('UNKNOWN_DOMAIN');
      expect((await failure(store.addDomains([...'abcdefghijkl']))).code).toBe('LIMIT_EXCEEDED');
    });

    test('editing parents takes effect at once, and a cycle is refused', async () => {
      const store = await open({
        domains: DOMAINS,
        entries: [{ key: 'k', pattern: '*|EU', value: 'Europe' }],
      });
      const view = store.view({ country: 'AT' });
      await store.setParents('country', { AT: 'DACH', DACH: 'EU' });
      expect(view.get('k')).toBe('Europe');
      await expect(store.setParents('country', { AT: 'DACH', DACH: 'AT' })).rejects.toThrow('cycle');
      await store.setParents('country', {});
      expect(view.get('k')).toBeUndefined();
    });
  });

  describe('expiry', () => {
    test('an entry falls through on time, reaches hooks as one delete, and counts as absent', async () => {
      const store = await open({ domains: DOMAINS, entries: [{ key: 'k', value: 'usual' }] });
      const deleted = [];
      store.registerHook({
        path: '*',
        onDelete: (list) => deleted.push(...list.map(({ key }) => [key, store.get(key, { language: 'de' })])),
      });
      await store.set('kept', 1, { ttlSeconds: 3 });
      await store.set('kept', 1);
      await store.set('years', 1, { ttlSeconds: 30 * 365 * 86_400 });
      await store.set('k', 'sale', { pattern: 'de', ttlSeconds: 3 });
      const { expiresAt } = store.getEntry('k', { language: 'de' });
      const { version } = await store.update('k', () => 'big sale', { pattern: 'de' });
      expect(store.getEntry('k', { language: 'de' })).toMatchObject({ value: 'big sale', expiresAt });
      await expect.poll(() => deleted).toEqual([['k', 'usual']]);
      expect(Date.now()).toBeGreaterThanOrEqual(expiresAt.getTime());
      expect((await failure(store.set('k', 1, { pattern: 'de', ifVersion: version }))).code).toBe(
        'VERSION_CONFLICT',
      );
      await store.set('k', 'again', { pattern: 'de', ifAbsent: true });
      await sleep(400);
      expect([
        deleted.length,
        store.get('kept'),
        store.get('years'),
        store.get('k', { language: 'de' }),
      ]).toEqual([1, 1, 1, 'again']);
      for (const ttlSeconds of [0, -1, '5', Number.NaN, 1e12])
        await expect(store.set('k', 1, { ttlSeconds })).rejects.toThrow('ttlSeconds');
    });
  });

  describe('hooks', () => {
    function record(store, path) {
      const calls = [];
      const callback = (name) => (list) => calls.push([name, list]);
      const stop = store.registerHook({
        path,
        onCreate: callback('create'),
        onUpdate: callback('update'),
        onDelete: callback('delete'),
      });
      return { calls, stop };
    }

    test('fire once for each write, after get has the new value, with entries as fetch shapes them', async () => {
      const store = await open({
        domains: DOMAINS,
        entries: [
          { key: 'a/1', value: 'old' },
          { key: 'a/2', value: 'gone' },
        ],
      });
      const [, gone] = store.fetch('a/*');
      const { calls, stop } = record(store, 'a/*');
      const seen = [];
      store.registerHook({
        path: 'a/1',
        onUpdate: (_, { revision }) => seen.push(store.get('a/1'), store.get('b'), revision),
      });
      const sets = ['a/1', 'a/3', 'a/4', 'b'].map((key) => ({ op: 'set', key, value: 'new' }));
      const { revision } = await store.batch([...sets, { op: 'delete', key: 'a/2' }]);
      await store.set('a/1', 'new');
      const [updated, ...created] = store.fetch('a/*');
      expect(calls).toEqual([
        ['delete', [{ ...gone, previous: 'gone' }]],
        ['create', created],
        ['update', [{ ...updated, previous: 'old' }]],
      ]);
      expect(seen).toEqual(['new', 'new', revision]);
      stop();
      await store.deleteAll('*');
      expect(calls).toHaveLength(3);
    });

    test('that throw or reject are reported and harm nothing else', async () => {
      const errors = [];
      const store = await open({ domains: [], onError: (error) => errors.push(error) });
      store.registerHook({ path: '*', onCreate: () => JSON.parse('{') });
      store.registerHook({ path: '*', onCreate: () => Promise.reject(new Error('later')) });
      const { calls } = record(store, '*');
      await store.set('k', 1);
      expect(calls).toHaveLength(1);
      await expect
        .poll(() => errors.map(({ code, cause }) => [code, cause.name]))
        .toEqual([
          ['HOOK_FAILED', 'SyntaxError'],
          ['HOOK_FAILED', 'Error'],
        ]);
      expect(() => store.registerHook({ path: '*', onChange() {} })).toThrow('no option "onChange"');
    });

    test('fire once for a batch too large for a delta', async () => {
      const store = await open({ domains: [], entries: [{ key: 'k0', value: 'old' }] });
      const { calls } = record(store, '*');
      await store.put(Object.fromEntries(Array.from({ length: 10_500 }, (_, n) => [`k${n}`, n])));
      expect(calls.map(([name, list]) => [name, list.length])).toEqual([
        ['create', 10_499],
        ['update', 1],
      ]);
      expect(store.get('k10499')).toBe(10_499);
    });
  });
}
