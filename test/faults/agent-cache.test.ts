import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { cacheFileOf, readCacheLabel, readSnapshotFile } from '@keyfall/sdk/internal';
import { describe } from 'vitest';
import { recordHooks } from '../support/clients.ts';
import { hasPostgres, psql } from '../support/postgres.ts';
import { CREATE, NAMESPACE, setBySql, test } from './scene.ts';

const cacheOf = (agent) => join(agent.dataDir, 'cache');
const fileOf = (agent, namespace = NAMESPACE) => cacheFileOf(cacheOf(agent), namespace);

describe.skipIf(!hasPostgres).concurrent("the agent's disk cache", () => {
  test('outlasts kill -9, serves as stale while Postgres is down, and gives way to live data', async ({
    scene,
    expect,
  }) => {
    const { agent, service: writer, network, directUrl } = await scene.running();
    const { revision } = await writer.set('limit', 2, { pattern: 'acme' });
    await expect.poll(async () => (await readCacheLabel(fileOf(agent))).revision).toBe(revision);
    await agent.stop('SIGKILL');
    expect([fileOf(agent), cacheOf(agent)].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o600, 0o700,
    ]);
    expect(readFileSync(fileOf(agent), 'latin1')).not.toContain(new URL(directUrl).password);

    network.refuse();
    await psql(directUrl, setBySql('limit', 3));
    await agent.start();
    const service = await scene.service(agent);
    const hooks = recordHooks(service);
    expect(agent.log).toContain('"status":"stale"');
    expect([service.get('limit'), service.get('limit', { tenant: 'acme' }), service.revision]).toEqual([
      1,
      2,
      revision,
    ]);
    expect(service.health()).toMatchObject({
      status: 'stale',
      code: 'DATABASE_UNAVAILABLE',
      confirmedAt: expect.any(Date),
    });
    // The cache cannot show that a namespace is missing or empty.
    for (const options of [{}, CREATE]) {
      await expect(
        scene.service(agent, { namespace: 'other', timeoutMs: 4000, ...options }),
      ).rejects.toMatchObject({
        code: 'DATABASE_UNAVAILABLE',
      });
    }

    network.heal();
    await expect.poll(() => [service.status, service.get('limit')]).toEqual(['live', 3]);
    expect(hooks).toEqual([['update', 'limit * 3']]);
    await service.set('limit', 4);
    await expect.poll(() => [writer.status, writer.get('limit')]).toEqual(['live', 4]);
  });

  test('is discarded file by file when damaged, and with none left the agent does not start', async ({
    scene,
    expect,
  }) => {
    const { agent, network } = await scene.running();
    const harms = {
      flipped: (bytes) => bytes.with(-9, bytes.at(-9) ^ 1),
      truncated: (bytes) => bytes.subarray(0, -1),
      emptied: () => '',
      alien: () => '{"limit": 99}',
      renamed: () => readFileSync(fileOf(agent)),
    };
    for (const namespace of Object.keys(harms)) await scene.service(agent, { namespace, ...CREATE });
    await agent.stop();
    for (const [name, harm] of Object.entries(harms))
      writeFileSync(fileOf(agent, name), harm(readFileSync(fileOf(agent, name))));

    network.refuse();
    await agent.start();
    expect((await scene.service(agent)).get('limit')).toBe(1);
    for (const namespace of Object.keys(harms)) {
      expect(agent.log).toContain(`${fileOf(agent, namespace)} was discarded`);
      expect(existsSync(fileOf(agent, namespace))).toBe(false);
    }
    await expect(scene.service(agent, { namespace: 'flipped', timeoutMs: 4000 })).rejects.toMatchObject({
      code: 'DATABASE_UNAVAILABLE',
    });

    await agent.stop();
    writeFileSync(fileOf(agent), harms.flipped(readFileSync(fileOf(agent))));
    const { code, stdout, stderr } = await agent.launch().ended;
    expect([code, stderr]).toEqual([3, expect.stringContaining('Cannot connect')]);
    expect(stdout).not.toContain('Ready');
  });

  test('outlasts a mistyped URL, whether or not that leads to a database, and serves only its own', async ({
    scene,
    expect,
  }) => {
    const { agent, network, url, service } = await scene.running();
    const other = await scene.database();
    await service.close();
    await agent.stop();
    agent.options.url = new URL('/mistyped', url).href;
    expect(await agent.launch().ended).toMatchObject({
      code: 3,
      stdout: expect.not.stringContaining('Ready'),
    });

    agent.options.url = other.url;
    const stranger = await scene.service(await agent.start(), CREATE);
    expect(stranger.get('limit')).toBeUndefined();
    await stranger.set('limit', 7);
    await stranger.close();
    await agent.stop();

    for (const each of [network, other.network]) each.refuse();
    for (const [address, limit] of [
      [url, 1],
      [other.url, 7],
    ]) {
      agent.options.url = address;
      const reader = await scene.service(await agent.start());
      expect([reader.status, reader.get('limit')]).toEqual(['stale', limit]);
      await reader.close();
      await agent.stop();
    }
  });

  test('keeps those of three earlier databases, for a week, and no file that a crash left', async ({
    scene,
    expect,
  }) => {
    const { agent } = await scene.running();
    await agent.stop();
    const leave = (name, days) => {
      const path = join(cacheOf(agent), name);
      if (name.endsWith('.tmp')) writeFileSync(path, '');
      else mkdirSync(path);
      const seconds = Date.now() / 1000 - days * 86_400;
      utimesSync(path, seconds, seconds);
    };
    const leftAfterStart = async () => {
      await (await agent.start()).stop();
      return readdirSync(cacheOf(agent)).filter((name) => !name.endsWith('.snapshot'));
    };
    leave('earlier-8', 8);
    leave('earlier-4', 4);
    leave('dropped.snapshot.1.tmp', 1);
    expect(await leftAfterStart()).toEqual(['earlier-4']);
    for (const days of [1, 2, 3]) leave(`earlier-${days}`, days);
    expect(await leftAfterStart()).toEqual(['earlier-1', 'earlier-2', 'earlier-3']);
  });

  test('never replaces newer data in a service, and does replace older', async ({ scene, expect }) => {
    const [olderDir, newerDir, backup] = [scene.folder(), scene.folder(), scene.folder()];
    const { agent, network, service: first } = await scene.running({ cacheDir: olderDir });
    await first.close();
    const running = await scene.service(agent, { cacheDir: newerDir });
    const { revision } = await running.set('limit', 2);
    await expect.poll(async () => (await readCacheLabel(fileOf(agent))).revision).toBe(revision);
    cpSync(fileOf(agent), join(backup, 'file'));
    await running.set('limit', 3);
    const hooks = recordHooks(running);
    await agent.stop();
    await expect
      .poll(async () => (await readCacheLabel(cacheFileOf(newerDir, NAMESPACE))).revision)
      .toBe(revision + 1);
    cpSync(join(backup, 'file'), fileOf(agent));

    network.refuse();
    await agent.start();
    await expect.poll(() => running.health().code).toBe('DATABASE_UNAVAILABLE');
    const older = await scene.service(agent, { cacheDir: olderDir });
    const services = [running, await scene.service(agent, { cacheDir: newerDir }), older];
    const states = () => services.map((each) => `${each.status} ${each.get('limit')}`);
    expect(states()).toEqual(['stale 3', 'stale 3', 'stale 2']);

    network.heal();
    await expect.poll(states).toEqual(['live 3', 'live 3', 'live 3']);
    expect(hooks).toEqual([]);
  });

  test('of a dropped namespace does not replace its successor in a service', async ({ scene, expect }) => {
    const [cacheDir, backup] = [scene.folder(), scene.folder()];
    const { agent, network, directUrl } = await scene.running();
    await expect.poll(() => existsSync(fileOf(agent))).toBe(true);
    cpSync(fileOf(agent), join(backup, 'file'));
    await psql(directUrl, 'DELETE FROM keyfall.namespaces');
    await expect.poll(() => existsSync(fileOf(agent))).toBe(false);
    const successor = await scene.service(agent, { cacheDir, ...CREATE });
    await successor.set('limit', 2);
    await successor.close();
    await agent.stop();
    cpSync(join(backup, 'file'), fileOf(agent));

    network.refuse();
    const service = await scene.service(await agent.start(), { cacheDir });
    expect([service.status, service.get('limit')]).toEqual(['stale', 2]);
    network.heal();
    await expect.poll(() => [service.status, service.get('limit')]).toEqual(['live', 2]);
  });

  test('serves while Postgres is silent, also under --adopt-store, and its entries expire', async ({
    scene,
    expect,
  }) => {
    const { agent, network, directUrl, service: writer } = await scene.running();
    await writer.set('limit', 2, { pattern: 'acme', ttlSeconds: 4 });
    await writer.close();
    await agent.stop();
    const { replica } = await readSnapshotFile(fileOf(agent));
    expect(replica.entryCount).toBe(2);
    network.stall('requests', 'replies');
    agent.options.args = ['--adopt-store'];
    const service = await scene.service(await agent.start());
    expect([service.status, service.get('limit', { tenant: 'acme' })]).toEqual(['stale', 1]);

    await psql(directUrl, setBySql('limit', 3));
    network.heal();
    await expect.poll(() => [service.status, service.get('limit')]).toEqual(['live', 3]);
  });

  test('that cannot be written costs a warning and nothing else', async ({ scene, expect }) => {
    const agent = scene.agent({ url: (await scene.database()).url });
    writeFileSync(cacheOf(agent), 'in the way');
    const service = await scene.service(await agent.start(), CREATE);
    await expect.poll(() => agent.log).toContain('CACHE_FAILED');
    await service.set('limit', 1);
    expect([service.status, (await agent.stop()).code]).toEqual(['live', 0]);
  });
});
