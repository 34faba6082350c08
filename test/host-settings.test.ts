import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, vi } from 'vitest';
import { openDatabase } from '../packages/agent/src/database/open.ts';
import { CREATE, NAMESPACE, probe, type Scene, setBySql, test } from './faults/scene.ts';
import { hasPgBouncer, PgBouncer } from './robustness/pgbouncer.ts';
import { runCli } from './support/agent.ts';
import { createDatabase, freePort, hasPostgres, psql, startCluster } from './support/postgres.ts';

/** Gives every later session these defaults, if the server knows them. */
async function configure(url: string, settings: Record<string, string>) {
  const known = (await psql(url, 'SELECT lower(name) FROM pg_settings')).split('\n');
  const statements = Object.entries(settings)
    .filter(([name]) => known.includes(name))
    .map(([name, value]) => `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET ${name} = '${value}';`);
  await psql(url, statements.join(''));
  return url;
}

async function open(scene: Scene, url: string) {
  const database = await openDatabase({ url });
  scene.afterwards(() => database.close());
  return database;
}

async function startWithHttp(scene: Scene, url: string) {
  const port = await freePort();
  const agent = await scene.agent({ url, args: ['--http', String(port)] }).start();
  return Object.assign(agent, { origin: `http://127.0.0.1:${port}` });
}

const TIMEOUTS = {
  statement_timeout: '300ms',
  lock_timeout: '300ms',
  idle_in_transaction_session_timeout: '300ms',
  transaction_timeout: '400ms',
};
const CURRENT = `SELECT current_setting('transaction_isolation'), current_setting('statement_timeout')`;

describe.skipIf(!hasPostgres).concurrent("under a host's own settings", () => {
  test.for(['repeatable read', 'serializable'])(
    'concurrent writes through two agents all count: %s',
    async (level, { scene, expect }) => {
      const url = await configure(await createDatabase(), { default_transaction_isolation: level });
      const agents = await Promise.all([startWithHttp(scene, url), startWithHttp(scene, url)]);
      const options = { ...CREATE, timeoutMs: 30_000 };
      const services = await Promise.all(agents.map((agent) => scene.service(agent, options)));
      const turns = Array.from({ length: 20 }, (_, turn) => turn);
      const put = (turn) =>
        fetch(`${agents[turn % 2].origin}/ephemerals/n${turn % 5}`, { method: 'PUT', body: `${turn}` });
      // Both kinds of write then begin before a commit that they must see.
      const rival = psql(
        url,
        `${setBySql('other', 1)} UPDATE keyfall.node_count SET nodes = nodes; SELECT pg_sleep(0.5)`,
      );
      const sleepers = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`;
      await Promise.race([
        rival,
        vi.waitUntil(async () => (await psql(url, sleepers)) === '1', 15_000).catch(() => {}),
      ]);
      const [responses] = await Promise.all([
        Promise.all(turns.map(put)),
        ...turns.map((turn) => services[turn % 2].update('count', (count = 0) => count + 1)),
      ]);
      expect(responses.filter(({ ok }) => !ok).map(({ status }) => status)).toEqual([]);
      await services[0].sync();
      expect(services[0].get('count')).toBe(20);
      expect(await psql(url, 'SELECT nodes FROM keyfall.node_count')).toBe('5');
    },
  );

  test('no timeout ends a statement, a wait for a lock or a pause in a transaction', async ({
    scene,
    expect,
  }) => {
    const database = await open(scene, await configure(await createDatabase(), TIMEOUTS));
    const lock = 'SELECT pg_advisory_xact_lock(1)';
    let waiting: Promise<unknown>;
    await database.transaction('', async (session) => {
      await session.query(lock);
      waiting = Promise.all([database.query(lock), database.execute(lock)]);
      await session.query('SELECT pg_sleep(0.5)');
      await sleep(500);
    });
    await expect(waiting).resolves.toEqual([[['']], undefined]);
  });

  test('an import, a dump and a restore keep every byte, and outlast the timeouts', async ({
    scene,
    expect,
  }) => {
    const url = await configure(await createDatabase(), {
      search_path: '',
      client_encoding: 'LATIN1',
      datestyle: 'SQL, DMY',
      intervalstyle: 'sql_standard',
      timezone: 'Asia/Kathmandu',
      bytea_output: 'escape',
      standard_conforming_strings: 'off',
      extra_float_digits: '-10',
    });
    const agent = await startWithHttp(scene, url);
    const text = 'a\\b\'"é😀\\u0000';
    const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
    const service = await scene.service(agent, CREATE);
    await service.set('a\\b', text, { pattern: { tenant: 'é\\1' }, ttlSeconds: 3600, description: text });
    await fetch(`${agent.origin}/ephemerals/bytes`, { method: 'PUT', body: bytes });
    const before = [service.fetch('*')[0].expiresAt, await service.history('a\\b')];
    await agent.stop();

    await psql(
      url,
      `CREATE FUNCTION public.dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(0.5); RETURN NULL; END $$;
      CREATE TRIGGER dawdle AFTER INSERT ON keyfall.entries FOR EACH ROW WHEN (NEW.key = 'slow') EXECUTE FUNCTION public.dawdle()`,
    );
    await configure(url, { ...TIMEOUTS, idle_session_timeout: '300ms' });
    await agent.start();
    const [catalog, dump] = ['de.json', 'dump'].map((name) => join(agent.dataDir, name));
    writeFileSync(catalog, JSON.stringify({ slow: text }));
    for (const command of [
      ['import', 'texts', catalog, '--source-language', 'de'],
      ['dump', dump, '--with-ephemerals'],
      ['restore', dump, '--yes'],
    ]) {
      const { code, stderr } = await agent.cli(...command);
      expect(code, stderr).toBe(0);
    }
    const restored = await scene.service(agent);
    expect([restored.get('a\\b', { tenant: 'é\\1' }), await restored.description('a\\b')]).toEqual([
      text,
      text,
    ]);
    expect([restored.fetch('*')[0].expiresAt, await restored.history('a\\b')]).toEqual(before);
    expect((await scene.service(agent, { namespace: 'texts' })).fetch('slow')[0].value).toBe(text);
    const node = await fetch(`${agent.origin}/ephemerals/bytes`);
    expect(new Uint8Array(await node.arrayBuffer())).toEqual(bytes);
  });

  test('a database that is read-only by default gives a read-only agent', async ({ scene, expect }) => {
    const url = await createDatabase();
    await runCli(['migrate'], { env: { KEYFALL_DATABASE_URL: url } });
    await psql(url, `INSERT INTO keyfall.namespaces (name) VALUES ('${NAMESPACE}'); ${setBySql('limit', 1)}`);
    await configure(url, { default_transaction_read_only: 'on' });
    const agent = await scene.agent({ url }).start();
    const service = await scene.service(agent);
    await expect(service.set('limit', 2)).rejects.toMatchObject({ code: 'READ_ONLY' });
    expect(service.get('limit')).toBe(1);
    expect(await probe(agent)).toMatchObject({ code: 0, isReadOnly: true });
  });

  test('a statement that is cancelled all the same names the setting', async ({ scene, expect }) => {
    const database = await open(scene, await createDatabase());
    await expect(database.execute('SET LOCAL statement_timeout = 1; SELECT pg_sleep(5)')).rejects.toThrow(
      /statement_timeout/,
    );
  });

  test('a statement takes one round trip', async ({ scene, expect }) => {
    const { url, directUrl, network } = await scene.database();
    const database = await open(scene, url);
    await database.execute('CREATE TABLE numbers (n int)');
    // No reply gets through, so the statement can only commit if all of it was sent at once.
    network.stall('replies');
    database.query('INSERT INTO numbers VALUES ($1)', ['1']).catch(() => {});
    await expect.poll(() => psql(directUrl, 'SELECT n FROM numbers')).toBe('1');
  });

  test.skipIf(!hasPgBouncer)(
    "PgBouncer's other clients keep theirs, and a statement can be cancelled through it",
    async ({ scene, expect }) => {
      const settings = {
        fsync: 'off',
        default_transaction_isolation: 'serializable',
        statement_timeout: '9s',
      };
      const cluster = await startCluster({ settings });
      scene.afterwards(cluster.destroy);
      const bouncer = new PgBouncer(cluster);
      await bouncer.start();
      scene.afterwards(() => bouncer.kill());
      const url = Object.assign(new URL(cluster.url()), { port: bouncer.port }).href;
      const database = await open(scene, url);
      const ours = [['read committed', '0']];
      expect(await database.query(CURRENT)).toEqual(ours);
      expect(await database.transaction('', (session) => session.query(CURRENT))).toEqual(ours);
      await database.execute(CURRENT);
      const signal = AbortSignal.timeout(100);
      await expect(database.query('SELECT pg_sleep(20)', [], { signal })).rejects.toMatchObject({
        sqlState: '57014',
      });
      for (let turn = 0; turn < 3; turn++) expect(await psql(url, CURRENT)).toBe('serializable|9s');
    },
  );
});
