import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { TestAgent } from '../support/agent.ts';
import { createDatabase, hasPostgres, psql } from '../support/postgres.ts';
import { openEvents, startHttpAgent, urlOf } from './client.ts';
import { setUpNamespace } from './v1.ts';

const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const MEBIBYTE_TEXT = 'x'.repeat(2 ** 20 - 2);

describe.skipIf(!hasPostgres)('HTTP, with much to answer', () => {
  let agent: TestAgent;
  let url: string;
  beforeAll(async () => {
    url = await createDatabase();
    agent = await startHttpAgent({ url });
  });
  afterAll(() => agent?.destroy());

  const setFor = (tenant, options = {}) => ({
    op: 'set',
    key: 'wide',
    value: 1,
    pattern: { tenant },
    ...options,
  });

  test.for([8, 2400])(
    'pages of a key with %i patterns neither skip nor repeat under writes',
    async (count) => {
      const { service, call } = await setUpNamespace(agent);
      await service.batch(numbered(count, (index) => setFor(`t|${index}`)));
      const stored = service.fetch('*').map(({ key, pattern }) => key + pattern);
      const listed = [];
      for (let after = '', page = 0; after !== undefined; page++) {
        const { entries, next } = (await call(`GET /entries?limit=${count / 2}${after}`)).json;
        listed.push(...entries.map(({ key, pattern }) => key + pattern));
        const { key, pattern } = entries.at(-1);
        if (page === 0) await service.delete(key, { pattern });
        else await service.batch([setFor(`a${page}`), setFor(`b${page}`), setFor('z')]);
        after = next && `&after=${next}`;
      }
      expect(listed).toEqual([...stored, `wide${service.getEntry('wide', { tenant: 'z' }).pattern}`]);
      expect((await call('GET /entries?after=bm9uc2Vuc2U')).status).toBe(400);
    },
  );

  test('an explanation has the nearest losers, and says how many there are', async () => {
    const { service, call } = await setUpNamespace(agent);
    await service.batch(numbered(2400, (index) => setFor(`t${index}`)));
    await service.batch([setFor('t7', { changeSet: 'next' }), { op: 'set', key: 'wide', value: 0 }]);
    for (const context of ['de|t7', 'de|']) {
      const whole = service.explain('wide', service.resolverFor(context));
      const { json } = await call('POST /explain', { body: { key: 'wide', context } });
      expect(json).toEqual({ ...whole, losers: whole.losers.slice(0, 1000), loserCount: 2401 });
    }
  });

  test('a change set reads the same whole and in pages', async () => {
    const { service, call } = await setUpNamespace(agent);
    await service.batch(numbered(1500, (index) => setFor(`t${index}`, { changeSet: 'next' })));
    await service.batch([setFor('t999')]);
    const { changes } = (await call('GET /change-sets/next')).json;
    expect(changes.map(({ staged }) => staged)).toEqual(
      service.fetch('wide').filter((each) => each.changeSet),
    );
    expect(changes.filter(({ isInConflict }) => isInConflict)).toMatchObject([{ live: { value: 1 } }]);
    const first = (await call('GET /change-sets/next?limit=1000')).json;
    const second = (await call(`GET /change-sets/next?after=${first.next}`)).json;
    expect([[...first.changes, ...second.changes], second.next]).toEqual([changes, undefined]);
  });

  test('a bundle shows the one revision that it names, under continuous writes', async () => {
    const { service, call } = await setUpNamespace(agent);
    await service.put(Object.fromEntries(numbered(9000, (index) => [`k${index}`, 'x'.repeat(200)])));
    const written = new Map();
    const write = async (value) =>
      written.set((await service.put({ a: value, k5: value, z: value })).revision, value);
    await write(0);
    let isReading = true;
    const writing = (async () => {
      while (isReading) await write(written.size);
    })();
    const answers = [];
    while (answers.length < 10) answers.push(await call('GET /bundle'));
    isReading = false;
    await writing;
    for (const { json, headers } of answers) {
      const value = written.get(Number(headers['keyfall-revision']));
      const { a, k5, z } = json.values;
      expect([a, k5, z, Object.keys(json.values).length]).toEqual([value, value, value, 9004]);
    }
  });

  test('slow readers share one answer, and too many distinct ones are refused until they leave', async () => {
    const { service, base, token, call } = await setUpNamespace(agent);
    await service.put(Object.fromEntries(numbered(24, (index) => [`big${index}`, MEBIBYTE_TEXT])));
    await service.batch(numbered(10, (index) => setFor(`t${index}`, { value: index })));
    const readers = [];
    const leave = () => readers.map((reader) => reader.destroy());
    onTestFinished(leave);
    const start = async (query) => {
      const options = { path: `${base}/bundle${query}`, headers: { authorization: `Bearer ${token}` } };
      readers.push((await once(request(urlOf(agent), { ...options, agent: false }).end(), 'response'))[0]);
      return readers.at(-1).statusCode;
    };
    expect(new Set(await Promise.all(numbered(20, () => start(''))))).toEqual(new Set([200]));
    const statuses = [];
    for (let index = 0; index < 8; index++) statuses.push(await start(`?tenant=t${index}`));
    expect(statuses).toEqual([...numbered(7, () => 200), 503]);
    expect((await call('GET /entries')).status).toBe(503);
    expect((await call('GET /bundle?glob=g*')).status).toBe(200);
    leave();
    await expect.poll(async () => (await call('GET /entries')).status).toBe(200);
  });

  test('each stream gets the changes under its glob, in the order of revisions', async () => {
    const { service, base, token } = await setUpNamespace(agent);
    const globs = ['*', 'k1*', 'k1', 'none*'];
    const streams = await Promise.all(
      globs.map((glob) => openEvents(agent, `${base}/events?glob=${glob}`, token)),
    );
    for (const stream of streams) await expect.poll(() => stream.named('status')).toHaveLength(1);
    const keys = numbered(3000, (index) => `k${index}`);
    await service.put(Object.fromEntries(keys.map((key) => [key, `ü${key}`.repeat(100)])));
    await psql(url, `SELECT keyfall.set('${service.namespace}', 'k1', E'{\\n"a":\\r\\n1}')`);
    const keysOf = (stream) => stream.named('change').map(({ data }) => data.changes.map(({ key }) => key));
    await expect
      .poll(() => streams.map(keysOf))
      .toEqual([
        [keys.sort(), ['k1']],
        [keys.filter((key) => key.startsWith('k1')), ['k1']],
        [['k1'], ['k1']],
        [],
      ]);
    expect(streams[2].named('change').map(({ data }) => data.changes[0].value)).toEqual([
      'ük1'.repeat(100),
      { a: 1 },
    ]);
    const { revision } = await service.put(
      Object.fromEntries(numbered(17, (index) => [index, MEBIBYTE_TEXT])),
    );
    await expect.poll(() => streams[0].named('reset').at(-1).data).toEqual({ revision });
  });
});
