import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { STORES, startAgent } from './support/agent.ts';
import {
  agentForTest,
  callAgent,
  failure,
  openService,
  openSql,
  recordHooks,
  writeThrough,
} from './support/clients.ts';
import { createDatabase, freePort, hasPostgres, psql } from './support/postgres.ts';

const SECRET = 'not-for-the-log';

for (const { store, isAvailable, options } of STORES) {
  describe.skipIf(!isAvailable)(`an agent on ${store}`, () => {
    let agent: Awaited<ReturnType<typeof startAgent>>;
    beforeAll(async () => {
      agent = await startAgent({ ...(await options()), args: ['--log-level', 'debug'] });
    });
    afterAll(() => agent?.destroy());

    test('opens its socket to its owner alone', () => {
      expect(statSync(agent.socket).mode & 0o777).toBe(0o600);
    });

    test('keeps its data directory and socket from a second agent', async () => {
      const { code, stderr } = await agent.cli(
        'agent',
        ...(agent.options.url ? ['--database-url', agent.options.url] : []),
      );
      expect(code).toBe(4);
      expect(stderr).toMatch(
        agent.options.url
          ? /Another agent is listening on .*its own --socket/
          : /Another agent is using the data directory .*its own --data-dir/,
      );
      expect(await callAgent(agent, 'status')).toMatchObject({
        status: 'live',
        pid: agent.process.child.pid,
      });
    });

    test('drops a namespace, whose services keep their data and refuse writes', async () => {
      const [service, other] = [await openService(agent), await openService(agent)];
      const { namespace } = service;
      await service.set('k', 1, { description: 'Old' });
      expect(await writeThrough(agent, 'dropNamespace', { namespace })).toMatchObject({ changed: 1 });
      await expect.poll(() => service.health()).toMatchObject({ status: 'stale', code: 'STORE_CHANGED' });
      await expect(writeThrough(agent, 'dropNamespace', { namespace })).rejects.toMatchObject(
        failure('UNKNOWN_NAMESPACE'),
      );

      const successor = await openService(agent, { namespace, domains: [], create: true });
      await expect(service.set('k', 2)).rejects.toMatchObject(failure('STORE_CHANGED', /Restart it/));
      expect([service.get('k'), successor.fetch('*'), await successor.description('k')]).toEqual([
        1,
        [],
        undefined,
      ]);
      await other.set('k', 3);
      expect(other.status).toBe('live');
    });

    test('logs no value and no password', async () => {
      const service = await openService(agent);
      const { namespace } = service;
      await service.set('k', SECRET);
      await expect(service.set('k', SECRET, { ifAbsent: true })).rejects.toMatchObject({ value: SECRET });
      await writeThrough(agent, 'setSchema', { namespace, glob: 'n', schema: { type: 'number' } });
      await expect(service.set('n', SECRET)).rejects.toMatchObject(failure('SCHEMA_VIOLATION'));
      await expect(writeThrough(agent, 'write', { namespace, write: SECRET })).rejects.toMatchObject(
        failure('INVALID_ARGUMENT'),
      );
      const { url } = agent.options;
      if (url) {
        await psql(url, "ALTER TABLE keyfall.entries ADD CHECK (key <> 'banned')");
        await expect(service.set('banned', SECRET)).rejects.toMatchObject(failure('DATABASE_ERROR'));
        expect(agent.log).not.toContain(new URL(url).password);
      }
      expect(agent.log).toContain(namespace);
      expect(agent.log).not.toContain(SECRET);
    });

    test('stops on SIGTERM under load, and has every answered write and its version after a restart', async () => {
      const service = await openService(agent, { timeoutMs: 30_000 });
      const versions = {};
      let count = 0;
      let isWriting = true;
      const writers = Array.from({ length: 4 }, async () => {
        const { namespace } = service;
        const writer = await openService(agent, { namespace, timeoutMs: 30_000 });
        const lane = async () => {
          while (isWriting) {
            const key = `k${count++}`;
            versions[key] = (await writer.set(key, key, { ifAbsent: true })).version;
          }
        };
        await Promise.all([lane(), sleep(3).then(lane), sleep(7).then(lane)]);
      });
      await expect.poll(() => count).toBeGreaterThan(50);
      const { code, stdout } = await agent.stop();
      isWriting = false;
      expect(code).toBe(0);
      expect(stdout).not.toContain('cut short');
      expect(existsSync(agent.socket)).toBe(false);

      await agent.start();
      await Promise.all(writers);
      const fresh = await openService(agent, { namespace: service.namespace });
      expect(Object.fromEntries(fresh.fetch('*').map(({ key, version }) => [key, version]))).toEqual(
        versions,
      );
    });
  });
}

test('SIGTERM while the embedded store opens leaves no socket, and a store that starts', async () => {
  const agent = agentForTest();
  agent.launch();
  await expect.poll(() => existsSync(join(agent.dataDir, 'postgres.new'))).toBe(true);
  expect(await agent.stop()).toMatchObject({ code: 0, stderr: '' });
  expect(existsSync(agent.socket)).toBe(false);
  await agent.start();
  expect(await callAgent(agent, 'status')).toMatchObject({ status: 'live' });
});

test.for([
  [
    'is not one',
    async () => `mysql://u:${SECRET}@127.0.0.1/db`,
    /does not start with postgres:\/\/.*Write it as/,
    2,
  ],
  [
    'has nothing behind it',
    async () => `postgres://u:${SECRET}@127.0.0.1:${await freePort()}/db`,
    /connection was refused.*Start Postgres/,
    3,
  ],
])('a database URL that %s names the cause and the cure', async ([, url, message, code]) => {
  const agent = agentForTest({ url: await url(), args: ['--log-level', 'debug'] });
  expect(await agent.launch().ended).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect(agent.log).not.toContain(SECRET);
  expect(existsSync(agent.socket)).toBe(false);
});

test('a socket path that is too long names the limit and the cure, and creates no store', async () => {
  const agent = agentForTest();
  const { code, stderr } = await agent.cli('agent', '--socket', join(agent.dataDir, 's'.repeat(108)));
  expect(code).toBe(2);
  expect(stderr).toMatch(/too long.*the limit is 10\d.*shorter one/);
  expect(existsSync(join(agent.dataDir, 'postgres'))).toBe(false);
});

describe.skipIf(!hasPostgres)('agents on Postgres', () => {
  test('a wrong password names the cause and the cure, and is not shown', async () => {
    const url = Object.assign(new URL(await createDatabase()), { password: SECRET }).href;
    const agent = agentForTest({ url, args: ['--log-level', 'debug'] });
    expect((await agent.launch().ended).stderr).toMatch(/user or password was refused. Correct them/);
    expect(agent.log).not.toContain(SECRET);
  });

  test('two migrate together, and a third refuses a newer schema', async () => {
    const url = await createDatabase();
    const lock = await holdMigrations(url);
    const agents = [agentForTest({ url }), agentForTest({ url })];
    const started = Promise.all(agents.map((agent) => agent.start()));
    await expect.poll(() => countWaiting(url)).toBe(2);
    await lock.query('COMMIT');
    await started;
    const [one, two] = await Promise.all(agents.map((agent) => callAgent(agent, 'status')));
    expect(one).toMatchObject({ status: 'live', storeId: two.storeId });

    await psql(url, 'INSERT INTO keyfall.migrations (version, needs_version) VALUES (999, 999)');
    const { code, stderr } = await agentForTest({ url }).launch().ended;
    expect(code).toBe(6);
    expect(stderr).toMatch(/schema version 999.*Upgrade the agent/);
  });

  test('SIGTERM ends a start that is waiting for the database', async () => {
    const url = await createDatabase();
    await holdMigrations(url);
    const agent = agentForTest({ url });
    agent.launch();
    await expect.poll(() => countWaiting(url)).toBe(1);
    expect(await agent.stop()).toMatchObject({ code: 0, stderr: '' });
    expect(existsSync(agent.socket)).toBe(false);
  });

  test('SIGTERM lets a write that is under way finish', async () => {
    const url = await createDatabase();
    const agent = await agentForTest({ url }).start();
    const service = await openService(agent);
    const blocker = await openSql(url);
    await blocker.query('BEGIN; SELECT keyfall.lock_for_writing()');
    const written = service.set('k', 1);
    await expect.poll(() => countWaiting(url)).toBe(1);
    const stopped = agent.stop();
    await agent.process.printed('"Stopping"');
    await blocker.query('COMMIT');
    await written;
    expect([service.get('k'), (await stopped).code]).toEqual([1, 0]);
  });

  test('a service sees eight concurrent SQL writers in commit order, and misses nothing', async () => {
    const url = await createDatabase();
    const service = await openService(await agentForTest({ url }).start());
    await service.set('counter', 0);
    const hooks = recordHooks(service);
    const increment = `UPDATE keyfall.entries SET value = to_json(value::text::int + 1) WHERE key = 'counter'`;
    await Promise.all(
      Array.from({ length: 8 }, async (_, writer) => {
        const client = await openSql(url);
        for (let round = 0; round < 50; round++) {
          await client.query(`BEGIN; SELECT keyfall.set('${service.namespace}', '${writer}/${round}', '1')`);
          await client.query(`${increment}; ${round % 10 === 9 ? 'ROLLBACK' : 'COMMIT'}`);
        }
      }),
    );
    await service.sync();
    expect(hooks.filter(([action]) => action === 'update')).toEqual(
      Array.from({ length: 360 }, (_, index) => ['update', `counter * ${index + 1}`]),
    );
    expect(service.fetch('*')).toHaveLength(361);
  });
});

async function holdMigrations(url) {
  const client = await openSql(url);
  await client.query("BEGIN; SELECT pg_advisory_xact_lock(hashtext('keyfall.migrate'))");
  return client;
}

async function countWaiting(url) {
  const sql =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
  return Number(await psql(url, sql));
}
