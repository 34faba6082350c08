import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, vi } from 'vitest';
import { CREATE, NAMESPACE, probe, type Scene, setBySql, test } from '../faults/scene.ts';
import { openClient } from '../robustness/traffic.ts';
import { CLI, startNode } from '../support/agent.ts';
import { createDatabase, hasPostgres, psql } from '../support/postgres.ts';
import { buildRelease, hasRelease, RELEASED_CLI, releasedSdk } from '../support/release.ts';
import { roleLike } from '../support/roles.ts';
import { Site } from './site.ts';

const VERSION = 'SELECT max(version) FROM keyfall.migrations';

function migrate(url: string, program = CLI) {
  return startNode([program, 'migrate'], { env: { KEYFALL_DATABASE_URL: url } });
}

async function openSql(scene: Scene, url: string) {
  const client = await openClient(url);
  scene.afterwards(() => client.end());
  return client;
}

/** Repeats each step until the returned function is called, which gives their counts or the first failure. */
function keepDoing(...steps: (() => Promise<unknown>)[]) {
  let isStopped = false;
  const counts = Promise.all(
    steps.map(async (step) => {
      let count = 0;
      for (; !isStopped; count++) await step().then(() => sleep(15));
      return count;
    }),
  );
  counts.catch(() => {});
  return () => {
    isStopped = true;
    return counts;
  };
}

describe.skipIf(!hasPostgres).concurrent('a newer schema', () => {
  const announce = (needed) =>
    `INSERT INTO keyfall.migrations (version, needs_version) VALUES (999, ${needed}); ${setBySql('limit', 2)}`;

  test('that older agents can work with leaves them following, writing and starting', async ({
    scene,
    expect,
  }) => {
    const { agent, service, directUrl } = await scene.running();
    await psql(directUrl, announce(`(${VERSION})`));
    await expect.poll(() => service.get('limit')).toBe(2);
    await agent.stop();
    await agent.start();
    await service.set('limit', 3);
    expect((await migrate(directUrl).ended).stdout).toContain('already has schema version 999');
  });

  test('that they cannot work with leaves them stale with their data, and writing nothing', async ({
    scene,
    expect,
  }) => {
    const { agent, service, directUrl } = await scene.running({ timeoutMs: 5000 });
    await psql(directUrl, announce(999));
    await expect.poll(() => service.health().reason).toMatch(/schema version 999.*Upgrade the agent/);
    await expect(service.set('limit', 3)).rejects.toThrow(/Upgrade the agent/);
    expect([service.get('limit'), (await probe(agent)).code]).toEqual([1, 1]);
    expect(await psql(directUrl, 'SELECT value FROM keyfall.entries')).toBe('2');
  });
});

describe.skipIf(!hasPostgres || !hasRelease).concurrent('an upgrade from the last release', () => {
  beforeAll(buildRelease, 600_000);

  test('loses no write, and the running agent goes on with the rights that it had', async ({
    scene,
    expect,
  }) => {
    const url = await createDatabase();
    await migrate(url, RELEASED_CLI).ended;
    const role = await roleLike('keyfall_agent', url);
    await role.grant();
    const old = await new Site(scene).start('released', { url: role.url });
    const token = await old.run('token', 'create', 'ops', '--role', 'write');
    const service = await old.connect(NAMESPACE, CREATE);
    await service.put({ sdk: 0, sql: 0 });
    const sql = await openSql(scene, url);
    // The migration lingers, so that statements which began on the old schema go on under the new.
    await sql.query(`
      CREATE FUNCTION linger() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(0.05); END $$;
      CREATE EVENT TRIGGER linger ON ddl_command_end WHEN TAG IN ('GRANT') EXECUTE FUNCTION linger()`);
    let turn = 0;
    const stop = keepDoing(
      () => service.update('sdk', (count) => count + 1),
      () => sql.query(`UPDATE keyfall.entries SET value = to_json(value::text::int + 1) WHERE key = 'sql'`),
      // Each makes the agent load the namespace again.
      () => service.setParents('tenant', { acme: `group${++turn}` }).then(() => sleep(200)),
    );
    scene.afterwards(() => stop().catch(() => {}));
    const site = await new Site(scene).start('today', { url });
    expect(await psql(url, VERSION)).not.toBe('1');
    const excess = `SELECT count(*) FROM pg_class WHERE relnamespace = 'keyfall'::regnamespace AND has_table_privilege(oid, 'TRUNCATE')`;
    expect(await psql(role.url, excess)).toBe('0');
    const newcomer = await site.connect(NAMESPACE);
    const seen = newcomer.get('sdk');
    await vi.waitUntil(() => newcomer.get('sdk') > seen + 3, 30_000).catch(() => {});
    // A writer's own failure says more than the lack of progress, so it comes first.
    const [bySdk, bySql] = await stop();
    expect(newcomer.get('sdk'), old.agent.log + site.agent.log).toBeGreaterThan(seen + 3);
    await newcomer.set('new', 1);
    await expect.poll(() => ['sdk', 'sql', 'new'].map((key) => service.get(key))).toEqual([bySdk, bySql, 1]);

    // Every other call that the old agent makes of the schema.
    const { revision } = await service.set('new', 2, { changeSet: 'draft', description: 'New' });
    await service.publishChangeSet('draft');
    await service.set('brief', 1, { ttlSeconds: 1 });
    await service.deleteAll('sq*');
    await old.request(token, 'PUT', '/configurations/mailer', { format: 'string', body: 'old' });
    await old.request(token, 'PUT', '/configurations/mailer/tag', { tags: ['production'] });
    expect(await site.request(token, 'GET', '/configurations/mailer')).toBe('old');
    await old.request(token, 'DELETE', '/configurations/mailer');
    const [catalog, dump] = ['de.json', 'dump'].map((name) => join(old.agent.dataDir, name));
    writeFileSync(catalog, '{"greeting": "Hallo"}');
    await old.run('import', 'texts', catalog, '--source-language', 'de');
    await old.run('schema', 'set', NAMESPACE, 'new', '{"type":"integer"}');
    await old.run('rollback', NAMESPACE, '--to', String(revision), '--yes');
    expect((await old.json('history', NAMESPACE)).length).toBeGreaterThan(0);
    await old.run('dump', dump);
    await old.run('restore', dump, '--yes');
    await old.run('retention', '--changes', '1', '--yes');
    await Promise.all([service.sync(), newcomer.sync()]);
    expect([newcomer.get('new'), newcomer.get('sql')]).toEqual([1, bySql]);
    expect(newcomer.fetch('*')).toEqual(service.fetch('*'));
    expect(old.agent.log).not.toMatch(/"level":50|SQLSTATE 42/);
  });

  // A call that waits for the migration is already inside a function, and goes on with its old body.
  test('keeps every function callable, also those that only other functions call', async ({ expect }) => {
    const url = await createDatabase();
    const callable = async () => {
      const calls = `SELECT format('%s(%s)', proname, array_to_string((proargtypes::regtype[])[0:given - 1], ', '))
        FROM pg_proc, generate_series(pronargs - pronargdefaults, pronargs::int) AS given
        WHERE pronamespace = 'keyfall'::regnamespace`;
      return (await psql(url, calls)).split('\n');
    };
    await migrate(url, RELEASED_CLI).ended;
    const before = await callable();
    await migrate(url).ended;
    const after = await callable();
    expect(after.length).toBeGreaterThan(before.length);
    expect(before.filter((call) => !after.includes(call))).toEqual([]);
  });

  test('waits behind a long transaction, names it, and holds nobody up meanwhile', async ({
    scene,
    expect,
  }) => {
    const url = await createDatabase();
    await migrate(url, RELEASED_CLI).ended;
    await psql(url, `INSERT INTO keyfall.namespaces (name) VALUES ('${NAMESPACE}')`);
    const [report, writer, observer] = await Promise.all([1, 2, 3].map(() => openSql(scene, url)));
    await report.query('BEGIN; SELECT FROM keyfall.entries, keyfall.nodes');
    // Writers would queue behind a migration that asks for the report's tables. A `lock_timeout` cannot
    // show that: every commit that notifies also waits for a lock which the whole cluster shares.
    const queued = `SELECT query FROM pg_stat_activity WHERE ${report.processID} = ANY (pg_blocking_pids(pid))`;
    const stop = keepDoing(
      () => writer.query(setBySql('limit', Math.random())),
      async () => expect((await observer.query(queued)).rows).toEqual([]),
    );
    const migration = migrate(url);
    scene.afterwards(() => migration.child.kill('SIGKILL'));
    await expect
      .poll(() => migration.output.stderr, { timeout: 60_000 })
      .toContain(`process ${report.processID}`);
    expect(Math.min(...(await stop()))).toBeGreaterThan(1);
    expect(await psql(url, VERSION)).toBe('1');
    await report.query('COMMIT');
    expect(await migration.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('now has') });
  });

  test('gives way in a deadlock, and tries again', async ({ scene, expect }) => {
    const url = await createDatabase();
    await migrate(url, RELEASED_CLI).ended;
    const [gate, job] = await Promise.all([openSql(scene, url), openSql(scene, url)]);
    const waiters = (type) =>
      `SELECT FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database() AND NOT granted AND locktype = '${type}'`;
    // The job begins after the migration has found the way clear.
    await gate.query("BEGIN; SELECT pg_advisory_xact_lock(hashtext('keyfall.migrate'))");
    const migration = migrate(url);
    scene.afterwards(() => migration.child.kill('SIGKILL'));
    await expect
      .poll(() => gate.query(waiters('advisory')), { timeout: 60_000 })
      .toMatchObject({ rowCount: 1 });
    await job.query('BEGIN; SELECT FROM keyfall.nodes');
    // The migration waits for only half a second, which a busy test process could miss. So the server watches.
    const closeTheCircle = `DO $$ BEGIN
        WHILE NOT EXISTS (${waiters('relation')}) LOOP PERFORM pg_sleep(0.005); END LOOP;
      END $$; SELECT FROM keyfall.head; COMMIT`;
    await Promise.all([job.query(closeTheCircle), gate.query('COMMIT')]);
    expect((await migration.ended).code).toBe(0);
  });

  test("leaves its services working with today's agent", async ({ scene, expect }) => {
    const url = await createDatabase();
    const old = await new Site(scene).start('released', { url });
    const service = await old.connect(NAMESPACE, CREATE);
    await service.set('limit', 1);
    await old.agent.stop();
    await psql(url, setBySql('limit', 2));
    const site = await new Site(scene).start('today', { url, dataDir: old.agent.dataDir });
    await expect.poll(() => [service.status, service.get('limit')]).toEqual(['live', 2]);

    await service.set('limit', 3, { pattern: 'acme', changeSet: 'draft', description: 'Requests' });
    await service.publishChangeSet('draft');
    await service.update('limit', (limit) => limit * 2);
    await service.setParents('tenant', { subsidiary: 'acme' });
    await service.addDomains(['plan']);
    await service.set('brief', 1, { ttlSeconds: 2 });
    await expect(service.set('limit', 0, { ifAbsent: true })).rejects.toMatchObject({
      code: 'VERSION_CONFLICT',
    });
    // More than one frame of the last release's deltas could hold.
    const many = Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [`many/${index}`, index]));
    await (await site.connect(NAMESPACE)).put(many);
    const late = await site.connect(NAMESPACE, {}, await releasedSdk());
    for (const each of [service, late]) {
      await each.sync();
      expect([
        each.get('limit'),
        each.get('limit', { tenant: 'subsidiary' }),
        each.get('many/10000'),
      ]).toEqual([4, 3, 10_000]);
      await expect.poll(() => each.get('brief')).toBeUndefined();
    }
    expect([await late.description('limit'), (await late.history('limit'))[0].newValue]).toEqual([
      'Requests',
      4,
    ]);
  });
});
