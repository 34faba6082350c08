import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { internalsOf, Link, takeSnapshot } from '@keyfall/sdk/internal';
import { describe } from 'vitest';
import { CREATE, NAMESPACE, test } from './faults/scene.ts';
import { STORES } from './support/agent.ts';
import { hasPostgres, psql } from './support/postgres.ts';

const ROWS = 10_001;
const loadsOf = (agent) => agent.log.split('"Loaded"').length - 1;
const valuesOf = (count, value) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, value]));
const bytesOf = (service) => Buffer.concat(takeSnapshot(internalsOf(service).data.replica).pieces);

/** All bytes that a new client is sent until it has the data. */
async function streamToNewClient({ socket }) {
  const link = new Link(socket, undefined);
  const chunks = [];
  link.socket.prependListener('data', (chunk) => chunks.push(chunk));
  await link.call('subscribe', JSON.stringify({ namespace: NAMESPACE })).finally(() => link.close());
  return Buffer.concat(chunks);
}

describe.for(STORES)('on $store', ({ store, isAvailable, options }) => {
  test.skipIf(!isAvailable)(
    'large revisions reach services whole, with no reload',
    async ({ scene, expect }) => {
      const agent = await scene.agent(await options()).start();
      const writer = await scene.service(agent, { ...CREATE, timeoutMs: 60_000 });
      const reader = await scene.service(agent);
      const heard = [];
      const note = ({ length }) => heard.push(length);
      reader.registerHook({ path: '*', onCreate: note, onUpdate: note, onDelete: note });
      // As JSON in JSON, the last is too large even for a delta. The embedded store would take long over it.
      const quotes = '"'.repeat(500_000);
      const writes = [
        [ROWS, 1],
        [9, quotes],
        [14, `${quotes}.`],
      ].slice(0, store === 'Postgres' ? 3 : 1);
      for (const [count, value] of writes) {
        await writer.put(valuesOf(count, value));
        await reader.sync();
        for (const each of [writer, reader]) expect(each.get(`k${count - 1}`) === value).toBe(true);
      }
      await writer.deleteAll('*');
      await reader.sync();
      expect([heard, loadsOf(agent), reader.errors]).toEqual([
        [...writes.map(([count]) => count), ROWS],
        1,
        [],
      ]);
      await expect.poll(() => bytesOf(reader).length).toBeLessThan(10_000);
      await expect.poll(async () => bytesOf(await scene.service(agent)).length).toBeLessThan(10_000);
    },
  );
});

describe.skipIf(!hasPostgres)('on Postgres', () => {
  test('readers, writers and a reload get on while an SQL job keeps updating many rows', async ({
    scene,
    expect,
  }) => {
    const { agent, directUrl, service } = await scene.running({ timeoutMs: 60_000 });
    await service.put(valuesOf(ROWS, 0));
    const seen = [];
    service.registerHook({
      path: 'k*',
      onUpdate: ({ length }) => seen.push([length, service.get('k0'), service.get(`k${ROWS - 1}`)]),
    });
    let isRunning = true;
    const job = (async () => {
      for (let round = 1; isRunning; round++)
        await psql(directUrl, `UPDATE keyfall.entries SET value = '${round}' WHERE key LIKE 'k%'`);
    })();
    try {
      await expect.poll(() => seen.length).toBeGreaterThan(1);
      await service.set('limit', 2);
      expect(loadsOf(agent)).toBe(1);
      await service.addDomains(['plan']);
      const afterReload = seen.length;
      await expect.poll(() => seen.length).toBeGreaterThan(afterReload);
    } finally {
      isRunning = false;
      await job;
    }
    expect(seen).toEqual(seen.map(([, value]) => [ROWS, value, value]));
  });

  test('a call after a large one waits for it to be parsed', async ({ scene, expect }) => {
    const { service } = await scene.running({ timeoutMs: 60_000 });
    await Promise.all([service.put({ limit: 2, filler: '"'.repeat(500_000) }), service.set('limit', 3)]);
    expect((await service.history('limit')).map(({ newValue }) => newValue)).toEqual([3, 2, 1]);
  });

  test('one revision gives each of its namespaces only its own changes', async ({ scene, expect }) => {
    const { agent, directUrl, service } = await scene.running();
    const other = await scene.service(agent, { ...CREATE, namespace: 'other' });
    await psql(
      directUrl,
      `INSERT INTO keyfall.entries (namespace, key, value)
       SELECT CASE WHEN n % 6000 = 0 THEN 'other' ELSE '${NAMESPACE}' END, 'k' || n, '1' FROM generate_series(1, 12000) n`,
    );
    await Promise.all([service.sync(), other.sync()]);
    expect([service.fetch('k*').length, other.fetch('*').map(({ key }) => key)]).toEqual([
      11_998,
      ['k12000', 'k6000'],
    ]);
  });

  test('a deleted value reaches no new client and no cache file', async ({ scene, expect }) => {
    const cacheDir = scene.folder();
    const { agent, service } = await scene.running({ cacheDir });
    await service.set('a key with a SECRET', 'a value with a SECRET', { pattern: 'a tenant with a SECRET' });
    expect((await streamToNewClient(agent)).includes('SECRET')).toBe(true);
    await service.deleteKey('a key with a SECRET');
    expect((await streamToNewClient(agent)).includes('SECRET')).toBe(false);
    await service.close();
    await agent.stop();
    const files = [cacheDir, join(agent.dataDir, 'cache')].flatMap((folder) =>
      readdirSync(folder).map((name) => join(folder, name)),
    );
    expect(files.map((file) => readFileSync(file).includes('SECRET'))).toEqual([false, false]);
  });
});
