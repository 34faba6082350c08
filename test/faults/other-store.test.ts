import { describe } from 'vitest';
import { runCli } from '../support/agent.ts';
import { recordHooks } from '../support/clients.ts';
import { createDatabase, hasPostgres, psql } from '../support/postgres.ts';
import { CREATE, probe, test } from './scene.ts';

const SCHEMAS = "SELECT count(*) FROM pg_namespace WHERE nspname = 'keyfall'";

async function expectToHoldOut(expect, service) {
  await expect.poll(() => service.health()).toMatchObject({ status: 'stale', code: 'STORE_CHANGED' });
  await expect(service.set('limit', 99)).rejects.toMatchObject({ code: 'STORE_CHANGED' });
  expect(service.get('limit')).toBe(1);
}

describe.skipIf(!hasPostgres).concurrent('services keep their data and refuse writes', () => {
  test('while the agent is pointed at an empty database, and are live once it is pointed back', async ({
    scene,
    expect,
  }) => {
    const { agent, service, url } = await scene.running();
    const hooks = recordHooks(service);
    await agent.stop();
    agent.options.url = await createDatabase();
    await agent.start();
    await expectToHoldOut(expect, service);
    await expect(scene.service(agent)).rejects.toMatchObject({ code: 'UNKNOWN_NAMESPACE' });
    expect(await psql(agent.options.url, 'SELECT count(*) FROM keyfall.namespaces')).toBe('0');

    await agent.stop();
    agent.options.url = url;
    await agent.start();
    await expect.poll(() => service.status).toBe('live');
    expect(hooks).toEqual([]);
    await service.set('limit', 2);
  });

  test('when the schema is dropped and made anew, until --adopt-store and their own restart', async ({
    scene,
    expect,
  }) => {
    const cacheDir = scene.folder();
    const { agent, service, directUrl } = await scene.running({ cacheDir });
    const hooks = recordHooks(service);
    // It can lose a deadlock with the agent's poll.
    await expect.poll(() => psql(directUrl, 'DROP SCHEMA keyfall CASCADE')).toBe('');
    await expectToHoldOut(expect, service);

    await agent.stop();
    await agent.start();
    await expectToHoldOut(expect, await scene.service(agent, CREATE));
    expect(await psql(directUrl, SCHEMAS)).toBe('0');

    await runCli(['migrate'], { env: { KEYFALL_DATABASE_URL: directUrl } });
    await expect.poll(() => service.health().reason).toMatch(/another store.*--adopt-store/);
    await expectToHoldOut(expect, service);
    expect(await probe(agent)).toMatchObject({ code: 1, problem: { code: 'STORE_CHANGED' } });

    await agent.stop();
    agent.options.args = ['--adopt-store'];
    await agent.start();
    await (await scene.service(agent, CREATE)).set('limit', 2);
    await expectToHoldOut(expect, service);
    expect(hooks).toEqual([]);
    await service.close();
    const restarted = await scene.service(agent, { cacheDir });
    expect([restarted.status, restarted.get('limit'), restarted.errors]).toEqual([
      'live',
      2,
      ['CORRUPT_SNAPSHOT'],
    ]);

    // The flag is needed only once.
    await agent.stop();
    agent.options.args = [];
    await agent.start();
    await restarted.set('limit', 3);
  });

  test('when their namespace is dropped and made anew, while other namespaces go on', async ({
    scene,
    expect,
  }) => {
    const { agent, service, directUrl } = await scene.running();
    const bystander = await scene.service(agent, { namespace: 'other', ...CREATE });
    const hooks = recordHooks(service);
    await psql(directUrl, "DELETE FROM keyfall.namespaces WHERE name = 'settings'");
    await expectToHoldOut(expect, service);
    const restarted = await scene.service(agent, CREATE);
    await restarted.set('limit', 2);
    await expectToHoldOut(expect, service);
    await bystander.set('limit', 3);
    await restarted.sync();
    expect([hooks, bystander.statuses, restarted.get('limit')]).toEqual([[], [], 2]);
  });
});
