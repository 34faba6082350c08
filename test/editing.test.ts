import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { STORES, startAgent, startScript } from './support/agent.ts';
import { callAgent, failure, openService, recordHooks, writeThrough } from './support/clients.ts';
import { hasPostgres, psql } from './support/postgres.ts';

const VIOLATION = failure('SCHEMA_VIOLATION', /"limits\/timeout".*must be number/);

for (const { store, isAvailable, options } of STORES) {
  describe.skipIf(!isAvailable)(`editing, on ${store}`, () => {
    let agent: Awaited<ReturnType<typeof startAgent>>;
    /** The embedded store has only one agent, which then plays both parts. */
    let second: typeof agent;
    beforeAll(async () => {
      const settings = await options();
      [agent, second = agent] = await Promise.all([
        startAgent(settings),
        settings.url && startAgent(settings),
      ]);
    });
    afterAll(() => Promise.all([...new Set([agent, second])].map((each) => each?.destroy())));

    const setSchema = ({ namespace }, rest = {}) =>
      writeThrough(agent, 'setSchema', { namespace, glob: 'limits/*', schema: { type: 'number' }, ...rest });
    const rollBack = ({ namespace }, target) => writeThrough(second, 'rollback', { namespace, ...target });
    const preview = ({ namespace }, target) =>
      callAgent(second, 'previewRollback', { namespace, limit: 10, ...target });
    const contents = (service) => service.fetch('*').map(({ version: _, ...entry }) => entry);

    // The long race also takes history past one page. It is slow on the embedded store, so Postgres runs it if it can.
    const rounds = store === 'Postgres' || !hasPostgres ? 200 : 25;
    const total = 8 * rounds;

    test(`eight processes each update one counter ${rounds} times, and hooks see every step`, async () => {
      const service = await openService(agent);
      await service.set('counter', 0);
      const hooks = recordHooks(service);
      const scripts = Array.from({ length: 8 }, (_, index) =>
        startScript(
          `import { connect } from '@keyfall/sdk';
          const service = await connect({ namespace: '${service.namespace}' });
          for (let round = 0; round < ${rounds}; round++) await service.update('counter', (count) => count + 1);`,
          [agent, second][index % 2].env,
        ),
      );
      onTestFinished(() => scripts.map(({ child }) => child.kill()));
      for (const { ended } of scripts) expect(await ended).toMatchObject({ code: 0, stderr: '' });
      await service.sync();
      expect(service.get('counter')).toBe(total);
      expect(hooks).toEqual(
        Array.from({ length: total }, (_, index) => ['update', `counter * ${index + 1}`]),
      );

      const history = await service.history('counter');
      expect(history.map(({ newValue }) => newValue)).toEqual(
        Array.from({ length: total + 1 }, (_, index) => total - index),
      );
      expect(await service.history('counter', { limit: 1001 })).toEqual(history.slice(0, 1001));
    });

    test('a conflict carries the current value exactly', async () => {
      const service = await openService(agent);
      const value = { zebra: 'NUL \0', a: 'half a pair \ud800' };
      const { version } = await service.set('k', value);
      const conflict = await service.set('k', 1, { ifAbsent: true }).catch((error) => error);
      expect(conflict).toMatchObject({ code: 'VERSION_CONFLICT', version });
      expect(JSON.stringify(conflict.value)).toBe(JSON.stringify(value));
    });

    test('history pages through one revision, and through large values', async () => {
      const service = await openService(agent);
      const { namespace } = service;
      await service.batch(
        ['a', 'b', 'c'].map((tenant) => ({ op: 'set', key: 'k', value: tenant, pattern: { tenant } })),
      );
      const first = await callAgent(second, 'history', { namespace, limit: 2 });
      const rest = await callAgent(second, 'history', { namespace, limit: 2, before: first.next });
      expect([...first.records, ...rest.records].map(({ newValue }) => newValue).sort()).toEqual([
        'a',
        'b',
        'c',
      ]);
      expect(rest.next).toBeUndefined();

      for (const digit of '12345') await service.set('large', digit.repeat(1_000_000));
      expect((await service.history('large')).map(({ newValue }) => newValue[0]).join('')).toBe('54321');
    });

    test('an expiry reaches each hook once, and history once', async () => {
      const service = await openService(agent);
      const other = await openService(second, { namespace: service.namespace });
      const hooks = [recordHooks(service), recordHooks(other)];
      await service.set('k', 1, { ttlSeconds: 1 });
      await expect.poll(() => other.history('k')).toHaveLength(2);
      await service.set('end', 1);
      await other.sync();
      for (const calls of hooks) {
        expect(calls).toEqual([
          ['create', 'k * 1'],
          ['delete', 'k * 1'],
          ['create', 'end * 1'],
        ]);
      }
      expect(await service.history('k')).toMatchObject([
        { action: 'delete', actor: 'expiry', oldValue: 1 },
        { action: 'create', expiresAt: expect.any(Date) },
      ]);
    });

    test('a schema holds at once on every agent, for sets, batches and publishing', async () => {
      const service = await openService(second);
      await service.set('limits/timeout', '30', { changeSet: 'draft' });
      await expect(setSchema(service)).rejects.toMatchObject(
        failure('SCHEMA_VIOLATION', /stored value.*--force/),
      );
      await setSchema(service, { force: true });
      await expect(service.set('limits/timeout', '30')).rejects.toMatchObject(VIOLATION);
      await expect(service.put({ free: 1, 'limits/timeout': '30' })).rejects.toMatchObject(VIOLATION);
      await expect(service.publishChangeSet('draft')).rejects.toMatchObject(VIOLATION);
      expect(service.view().all().size).toBe(0);

      await service.put({ free: '30', 'limits/timeout': 30 });
      await setSchema(service, { schema: undefined });
      await service.set('limits/timeout', '30');
      await expect(setSchema(service, { schema: { tpye: 'number' } })).rejects.toMatchObject(
        failure('INVALID_ARGUMENT', /tpye/),
      );
    });

    test('a schema holds for an import, also one that is under way', async () => {
      const service = await openService(agent);
      const upload = {
        namespace: service.namespace,
        domains: service.domainDefinitions,
        uploadId: randomUUID(),
      };
      const send = (value) =>
        callAgent(second, 'upload', {
          ...upload,
          part: 1,
          keys: [{ key: 'limits/timeout', set: { '*': value }, delete: [] }],
        });
      const merge = () => writeThrough(second, 'import', { ...upload, parts: 1 });
      await send('30');
      await setSchema(service);
      await expect(send('30')).rejects.toMatchObject(VIOLATION);
      await expect(merge()).rejects.toThrow(/schemas changed.*Run it again/);
      await send(30);
      expect(await merge()).toMatchObject({ changed: 1 });
    });

    test('a schema holds for a rollback', async () => {
      const service = await openService(agent);
      const { revision } = await service.set('limits/timeout', '30');
      await service.set('limits/timeout', 30);
      await setSchema(service);
      await expect(rollBack(service, { revision })).rejects.toMatchObject(VIOLATION);
      await expect(preview(service, { revision })).rejects.toMatchObject(VIOLATION);
    });

    test('a key, then its namespace, go back to a revision as their previews say', async () => {
      const [service, neighbour] = [await openService(agent), await openService(agent)];
      await service.set('a', 1, { pattern: 'de', ttlSeconds: 3600 });
      await service.set('b', 'staged', { changeSet: 'draft' });
      const { revision } = await service.put({ a: null, same: 1 });
      const before = contents(service);
      await service.deleteKey('a');
      await service.put({ a: 2, same: 2, added: 1 });
      await service.set('same', 1);
      await service.publishChangeSet('draft');
      const last = await neighbour.set('a', 'kept');
      const hooks = recordHooks(service);

      expect(await preview(service, { key: 'a', revision })).toEqual({
        asOf: last.revision,
        settings: 0,
        lacksSettings: false,
        counts: { create: 1, update: 1, delete: 0 },
        changes: [
          { action: 'update', key: 'a', pattern: '*', currentJson: '2', pastJson: 'null' },
          { action: 'create', key: 'a', pattern: 'de', pastJson: '1' },
        ],
      });
      const undone = await rollBack(service, { key: 'a', revision });
      expect(undone).toEqual({ revision: last.revision + 1, changed: 2 });
      await service.sync();
      expect(hooks).toEqual([
        ['create', 'a de 1'],
        ['update', 'a * null'],
      ]);
      expect(await service.history('a', { limit: 1 })).toMatchObject([
        { actor: 'operator', message: `Roll back to revision ${revision}` },
      ]);

      expect(await preview(service, { revision, limit: 1 })).toEqual({
        asOf: undone.revision,
        settings: 0,
        lacksSettings: false,
        counts: { create: 1, update: 0, delete: 2 },
        changes: [{ action: 'delete', key: 'added', pattern: '*', currentJson: '1' }],
      });
      expect(await rollBack(service, { revision })).toMatchObject({ changed: 3 });
      expect(await rollBack(service, { revision })).toEqual({ revision: undone.revision + 1, changed: 0 });
      await Promise.all([service.sync(), neighbour.sync()]);
      expect([contents(service), neighbour.get('a')]).toEqual([before, 'kept']);
      await expect(rollBack(service, { revision: 1e9 })).rejects.toMatchObject(
        failure('HISTORY_UNAVAILABLE'),
      );
    });

    test('a rollback undoes a drop, once the namespace has its domains again', async () => {
      const service = await openService(agent);
      const { namespace } = service;
      const { revision } = await service.set('k', 1, { pattern: { tenant: 'a' } });
      await writeThrough(agent, 'dropNamespace', { namespace });
      const successor = await openService(agent, { namespace, domains: [], create: true });
      expect(await successor.history('k')).toMatchObject([
        { pattern: '{"tenant":"a"}' },
        { action: 'create' },
      ]);
      await expect(preview(service, { revision })).rejects.toThrow(/"tenant" is not a domain/);
      await expect(rollBack(service, { revision })).rejects.toThrow(/"tenant" is not a domain/);
      await successor.addDomains(['tenant']);
      await rollBack(service, { revision });
      await successor.sync();
      expect(successor.get('k', { tenant: 'a' })).toBe(1);
    });

    test('history is pruned to its number of changes, and followers go on', async () => {
      const service = await openService(agent);
      const follower = await openService(second, { namespace: service.namespace });
      const hooks = recordHooks(follower);
      const revisions = [];
      for (let value = 0; value < 10; value++) revisions.push((await service.set('k', value)).revision);
      await follower.sync();
      expect(await callAgent(agent, 'retention', { changes: 3 })).toEqual({
        days: 90,
        changes: 3,
        bytes: 10 * 2 ** 30,
      });
      onTestFinished(() => callAgent(agent, 'retention', { changes: 5_000_000 }));

      expect((await service.history('k')).map(({ newValue }) => newValue)).toEqual([9, 8, 7]);
      await expect(rollBack(service, { revision: revisions[5] })).rejects.toMatchObject(
        failure('HISTORY_UNAVAILABLE', new RegExp(`revisions ${revisions[6]} to ${revisions[9]}`)),
      );
      await rollBack(service, { revision: revisions[6] });
      await follower.sync();
      expect(hooks.map(([, entry]) => entry.at(-1)).join('')).toBe('01234567896');
      expect([follower.status, follower.errors]).toEqual(['live', []]);
    });

    // Only plain SQL can make a revision old.
    if (store === 'Postgres') {
      test('history is pruned to its number of days', async () => {
        const service = await openService(agent);
        const ages = [40, 31, 29, 0];
        for (const days of ages) {
          const { revision } = await service.set('k', days);
          await psql(
            agent.options.url,
            `UPDATE keyfall.revisions SET written_at = now() - interval '${days} days' WHERE revision = ${revision}`,
          );
        }
        await callAgent(second, 'retention', { days: 30 });
        expect((await service.history('k')).map(({ newValue }) => newValue)).toEqual([0, 29]);
      });
    }

    // Last, because it stops the agent.
    test('a service without its agent falls through on time', async () => {
      const service = await openService(agent);
      await service.set('k', 'default');
      await service.set('k', 'offer', { pattern: 'de', ttlSeconds: 4 });
      const { value, expiresAt } = service.getEntry('k', { language: 'de' });
      const deleted = new Promise((resolve) =>
        service.registerHook({ path: 'k', onDelete: () => resolve(Date.now()) }),
      );
      await agent.stop('SIGKILL');
      expect(await deleted).toBeGreaterThanOrEqual(expiresAt.getTime());
      expect([value, service.get('k', { language: 'de' }), service.status]).toEqual([
        'offer',
        'default',
        'stale',
      ]);
    });
  });
}
