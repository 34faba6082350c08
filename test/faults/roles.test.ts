import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { runCli } from '../support/agent.ts';
import { createDatabase, hasPostgres, psql, startCluster } from '../support/postgres.ts';
import { roleLike } from '../support/roles.ts';
import { CREATE, NAMESPACE, probe, setBySql, test } from './scene.ts';

const migrate = (url) => runCli(['migrate'], { env: { KEYFALL_DATABASE_URL: url } });

describe.skipIf(!hasPostgres).concurrent('an agent', () => {
  test('whose role has no DDL rights says what it lacks, and then does all of its work', async ({
    scene,
    expect,
  }) => {
    const adminUrl = await createDatabase();
    const { url, grant } = await roleLike('keyfall_agent', adminUrl);
    const agent = scene.agent({ url });
    expect(await agent.launch().ended).toMatchObject({
      code: 4,
      stderr: expect.stringContaining('"keyfall migrate"'),
    });
    expect((await migrate(adminUrl)).code).toBe(0);
    expect(await agent.launch().ended).toMatchObject({
      code: 6,
      stderr: expect.stringMatching(/permission denied.*Grant/),
    });
    await grant();
    await expect(psql(url, 'CREATE TABLE keyfall.extra ()')).rejects.toThrow('permission denied');

    const service = await scene.service(await agent.start(), CREATE);
    const { revision } = await service.set('limit', 1, { description: 'Requests' });
    await service.set('limit', 2, { changeSet: 'draft' });
    await service.publishChangeSet('draft');
    await service.addDomains(['plan']);
    await service.set('brief', 1, { ttlSeconds: 1 });
    await expect
      .poll(() => psql(adminUrl, "SELECT count(*) FROM keyfall.entries WHERE key = 'brief'"))
      .toBe('0');
    const [catalog, dump] = ['de.json', 'dump'].map((name) => join(agent.dataDir, name));
    writeFileSync(catalog, '{"greeting": "Hallo"}');
    for (const command of [
      ['rollback', NAMESPACE, '--to', String(revision), '--yes'],
      ['import', 'texts', catalog, '--source-language', 'de'],
      ['retention', '--changes', '1', '--yes'],
      ['dump', dump],
      ['restore', dump, '--yes'],
    ]) {
      const { code, stderr } = await agent.cli(...command);
      expect(code, stderr).toBe(0);
    }
    await service.sync();
    expect([service.status, service.get('limit')]).toEqual(['live', 1]);
    expect(agent.log).not.toMatch(/"level":[45]0.*permission/);
  });

  test('whose role may only read is live, and refuses writes until the role may write', async ({
    scene,
    expect,
  }) => {
    const adminUrl = await createDatabase();
    await migrate(adminUrl);
    await psql(
      adminUrl,
      `INSERT INTO keyfall.namespaces (name) VALUES ('${NAMESPACE}'); ${setBySql('limit', 1)}`,
    );
    const { url, grant } = await roleLike('keyfall_reader', adminUrl);
    await grant();
    const agent = await scene.agent({ url }).start();
    const service = await scene.service(agent);
    await expect(service.set('limit', 9)).rejects.toMatchObject({ code: 'READ_ONLY' });
    await expect(scene.service(agent, { namespace: 'other', ...CREATE })).rejects.toMatchObject({
      code: 'READ_ONLY',
    });

    await psql(
      adminUrl,
      `${setBySql('limit', 2)} SELECT keyfall.set('${NAMESPACE}', 'brief', '1', ttl_seconds => 1)`,
    );
    await expect.poll(() => service.get('limit')).toBe(2);
    await expect.poll(() => service.get('brief')).toBeUndefined();
    expect((await service.history('limit')).map(({ newValue }) => newValue)).toEqual([2, 1]);
    expect(await probe(agent)).toMatchObject({ code: 0, status: 'live', isReadOnly: true });
    expect((await agent.cli('dump', join(agent.dataDir, 'dump'))).code).toBe(0);
    expect(service.statuses).toEqual([]);
    expect(agent.log).not.toMatch(/"level":[45]0/);

    await psql(
      adminUrl,
      `GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA keyfall TO ${new URL(url).username}`,
    );
    await service.sync();
    await service.set('limit', 3);
  });

  test('that starts on a standby says stale, serves nothing from there, and waits for a primary', async ({
    scene,
    expect,
  }) => {
    const primary = await startCluster({ settings: { fsync: 'off' } });
    scene.afterwards(primary.destroy);
    await migrate(primary.url());
    await psql(
      primary.url(),
      `INSERT INTO keyfall.namespaces (name) VALUES ('${NAMESPACE}'); ${setBySql('limit', 1)}`,
    );
    const standby = await startCluster({ standbyOf: primary });
    scene.afterwards(standby.destroy);

    const agent = await scene.agent({ url: standby.url() }).start();
    const waiting = { code: 'DATABASE_UNAVAILABLE', message: expect.stringContaining('standby') };
    expect(await probe(agent)).toMatchObject({ code: 1, status: 'stale', problem: waiting, namespaces: [] });
    await expect(scene.service(agent, { timeoutMs: 4000 })).rejects.toMatchObject(waiting);

    const connecting = scene.service(agent, { timeoutMs: 50_000 });
    expect(await agent.cli('status', '--started')).toMatchObject({ code: 1 });
    await psql(standby.url(), 'SELECT pg_promote()');
    const service = await connecting;
    expect([service.status, service.get('limit')]).toEqual(['live', 1]);
    await service.set('limit', 2);
  });

  test('a write that a standby refuses just before its promotion goes through', async ({ scene, expect }) => {
    const { directUrl, service } = await scene.running();
    // A sequence outlasts the rollback, so only the first try meets the standby's error.
    await psql(
      directUrl,
      `CREATE SEQUENCE tries;
      CREATE FUNCTION refuse_once() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF nextval('public.tries') = 1 THEN RAISE read_only_sql_transaction; END IF;
        RETURN NEW;
      END $$;
      CREATE TRIGGER refuse_once BEFORE INSERT ON keyfall.entries FOR EACH ROW EXECUTE FUNCTION refuse_once()`,
    );
    await service.set('new', 1);
    expect([service.get('new'), await psql(directUrl, 'SELECT last_value FROM tries')]).toEqual([1, '2']);
  });
});
