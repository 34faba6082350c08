import { copyFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  cacheFileOf,
  readCacheLabel,
  readSnapshotFile,
  takeSnapshot,
  writeSnapshotFile,
} from '@keyfall/sdk/internal';
import { describe } from 'vitest';
import { recordHooks } from '../support/clients.ts';
import { hasPostgres, psql } from '../support/postgres.ts';
import { CREATE, NAMESPACE, setBySql, test } from './scene.ts';

describe.skipIf(!hasPostgres).concurrent("a service's cacheDir", () => {
  test('serves as stale while the agent is down, with expiry and hooks, until it is back', async ({
    scene,
    expect,
  }) => {
    const cacheDir = join(scene.folder(), 'cache');
    const { agent, directUrl, service: writer } = await scene.running({ cacheDir });
    await writer.set('limit', 2, { pattern: 'acme', ttlSeconds: 8 });
    await writer.close();
    await agent.stop('SIGKILL');
    const modes = [cacheFileOf(cacheDir, NAMESPACE), cacheDir].map((path) => statSync(path).mode & 0o777);
    expect(modes).toEqual([0o600, 0o700]);

    const service = await scene.service(agent, { cacheDir, domains: ['tenant'] });
    const hooks = recordHooks(service);
    expect(service.get('limit', { tenant: 'acme' })).toBe(2);
    expect(service.health()).toMatchObject({
      status: 'stale',
      code: 'AGENT_UNAVAILABLE',
      confirmedAt: expect.any(Date),
    });
    expect(service.errors).toEqual(['AGENT_UNAVAILABLE']);
    await expect(scene.service(agent, { cacheDir, domains: ['plan'] })).rejects.toMatchObject({
      code: 'DOMAIN_MISMATCH',
    });
    await expect.poll(() => hooks).toEqual([['delete', 'limit acme 2']]);
    expect(service.get('limit', { tenant: 'acme' })).toBe(1);

    await psql(directUrl, setBySql('limit', 3));
    await agent.start();
    await expect.poll(() => service.statuses).toEqual(['live']);
    expect(hooks.slice(1)).toEqual([['update', 'limit * 3']]);
  });

  test("expires entries by the database's clock from the start", async ({ scene, expect }) => {
    const cacheDir = scene.folder();
    const { agent, service: writer } = await scene.running({ cacheDir });
    await writer.set('limit', 2, { pattern: 'acme', ttlSeconds: 5 });
    await writer.close();
    await agent.stop();
    const file = cacheFileOf(cacheDir, NAMESPACE);
    const { label, replica } = await readSnapshotFile(file);
    expect(label.clockSkewMs).toBeTypeOf('number');
    await writeSnapshotFile(file, { ...label, clockSkewMs: -600_000 }, takeSnapshot(replica));
    await sleep(5000);
    expect((await scene.service(agent, { cacheDir })).get('limit', { tenant: 'acme' })).toBe(2);
  });

  test.for([
    ['has dropped entries before their time', Date.now() + 3_600_000],
    ['may hold deleted values, as an older release left them', undefined],
  ])('gives way to a snapshot if it %s', async ([, expiredThrough], { scene, expect }) => {
    const cacheDir = scene.folder();
    const { agent, service: writer } = await scene.running({ cacheDir });
    await writer.close();
    const file = cacheFileOf(cacheDir, NAMESPACE);
    const { label, replica } = await readSnapshotFile(file);
    await writeSnapshotFile(file, { ...label, expiredThrough }, takeSnapshot(replica.copyOf([])));
    const service = await scene.service(agent, { cacheDir });
    expect([service.status, service.get('limit'), service.errors]).toEqual(['live', 1, []]);
  });

  test('serves while the agent is frozen', async ({ scene, expect }) => {
    const cacheDir = scene.folder();
    const { agent, service: writer } = await scene.running({ cacheDir });
    await writer.close();
    agent.process.child.kill('SIGSTOP');
    const service = await scene.service(agent, { cacheDir, timeoutMs: 600_000 });
    expect([service.status, service.get('limit')]).toEqual(['stale', 1]);
    agent.process.child.kill('SIGCONT');
    await expect.poll(() => service.status).toBe('live');
  });

  test('is discarded with a warning when damaged or foreign, and never passes for an empty store', async ({
    scene,
    expect,
  }) => {
    const cacheDir = scene.folder();
    const file = cacheFileOf(cacheDir, NAMESPACE);
    const { agent, service: writer } = await scene.running({ cacheDir });
    await writer.close();
    await scene.service(agent, { cacheDir, namespace: 'other', ...CREATE });
    const whole = readFileSync(file);
    const harms = [
      () => writeFileSync(file, whole.with(-9, whole.at(-9) ^ 1)),
      () => writeFileSync(file, whole.subarray(0, -1)),
      () => writeFileSync(file, ''),
      () => writeFileSync(file, '{"limit": 99}'),
      () => copyFileSync(cacheFileOf(cacheDir, 'other'), file),
    ];
    const nowhere = { socket: join(cacheDir, 'no-agent.sock') };
    for (const harm of harms) {
      harm();
      const errors = [];
      const options = { cacheDir, timeoutMs: 200, onError: ({ code }) => errors.push(code) };
      await expect(scene.service(nowhere, options)).rejects.toMatchObject({ code: 'AGENT_UNAVAILABLE' });
      expect(errors).toEqual(['CORRUPT_SNAPSHOT']);

      harm();
      const mender = await scene.service(agent, { cacheDir });
      expect([mender.status, mender.get('limit'), mender.errors]).toEqual(['live', 1, ['CORRUPT_SNAPSHOT']]);
      await mender.close();
      expect((await scene.service(nowhere, { cacheDir })).get('limit')).toBe(1);
    }
  });

  test('gets the newest data though a neighbour saved older data with a later confirmation', async ({
    scene,
    expect,
  }) => {
    const cacheDir = scene.folder();
    const file = cacheFileOf(cacheDir, NAMESPACE);
    const { service, directUrl } = await scene.running({ cacheDir });
    const savedRevision = async () => (await readCacheLabel(file)).revision;
    await expect.poll(savedRevision).toBe(service.revision);
    // A delta carries no confirmation, so the save that it causes may bear an earlier one than the neighbour's.
    for (let round = 2; round <= 4; round++) {
      const { label, replica } = await readSnapshotFile(file);
      await sleep(1500);
      await writeSnapshotFile(file, { ...label, confirmedAt: Date.now() }, takeSnapshot(replica));
      const revision = Number(await psql(directUrl, setBySql('limit', round)));
      await expect.poll(savedRevision).toBe(revision);
    }
  });

  test('that cannot be written costs one warning, and is written once it can be', async ({
    scene,
    expect,
  }) => {
    const cacheDir = join(scene.folder(), 'cache');
    writeFileSync(cacheDir, 'in the way');
    const { service } = await scene.running({ cacheDir });
    const { revision } = await service.set('limit', 2);
    expect([service.status, service.errors]).toEqual(['live', ['CACHE_FAILED']]);
    rmSync(cacheDir);
    await expect
      .poll(async () => (await readCacheLabel(cacheFileOf(cacheDir, NAMESPACE))).revision)
      .toBe(revision);
  });
});
