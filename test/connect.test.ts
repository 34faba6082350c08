import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, KeyfallError } from '@keyfall/sdk';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT, STORES, startNode, startScript, TestAgent, temporaryFolder } from './support/agent.ts';
import {
  agentForTest,
  callAgent,
  failure,
  openService,
  recordHooks,
  writeThrough,
} from './support/clients.ts';

test('without an agent, connect says where it looked and how to start one', async () => {
  const { socket } = agentForTest();
  const error = await connect({ namespace: 'n', socket, timeoutMs: 1500 }).catch((caught) => caught);
  expect(error).toBeInstanceOf(KeyfallError);
  expect(error).toMatchObject(
    failure('AGENT_UNAVAILABLE', /No agent is running at .*agent.sock.*"keyfall agent"/),
  );
});

for (const { store, isAvailable, options } of STORES) {
  describe.skipIf(!isAvailable)(`connect, on ${store}`, () => {
    let agent: TestAgent;
    let early: ReturnType<typeof startScript>;
    beforeAll(async () => {
      agent = new TestAgent(await options());
      early = startScript(
        `import { connect } from '@keyfall/sdk';
        const connecting = connect({ namespace: 'early', domains: [], create: true, timeoutMs: 50_000 });
        console.log('waiting');
        const service = await connecting;
        service.registerHook({ path: '*', onCreate() {} });
        await service.set('k', 'written', { ttlSeconds: 3600 });
        console.log(service.get('k'), service.status);`,
        agent.env,
      );
      await early.printed('waiting');
      await agent.start();
    });
    afterAll(() => {
      early?.child.kill();
      return agent?.destroy();
    });

    test('a script waits for a starting agent and for its write, then exits without close()', async () => {
      expect(await early.ended).toMatchObject({ code: 0, stdout: 'waiting\nwritten live\n', stderr: '' });
    });

    test('an unknown namespace is refused, and is not created', async () => {
      await expect(openService(agent, { namespace: 'typo', domains: [] })).rejects.toMatchObject(
        failure('UNKNOWN_NAMESPACE', /no namespace "typo".*keyfall namespace create typo/),
      );
      expect(await callAgent(agent, 'namespaces')).not.toContainEqual(
        expect.objectContaining({ name: 'typo' }),
      );
    });

    test('services that create one namespace together all get it', async () => {
      const wanted = { namespace: 'shared', domains: ['a', 'b'], create: true };
      const services = await Promise.all([1, 2, 3].map(() => openService(agent, wanted)));
      await services[0].set('k', 1);
      await services[2].sync();
      expect([services[2].get('k'), services[1].domains]).toEqual([1, ['a', 'b']]);
    });

    test('the given domains must exist, in their order', async () => {
      const { namespace } = await openService(agent);
      const opening = (domains, create = false) => openService(agent, { namespace, domains, create });
      expect((await opening(['tenant'])).domains).toEqual(['language', 'tenant']);
      await expect(opening(['region'], true)).rejects.toMatchObject(
        failure('DOMAIN_MISMATCH', /add-domains/),
      );
      await expect(opening(['tenant', 'language'])).rejects.toMatchObject(
        failure('DOMAIN_MISMATCH', /another place/),
      );
    });

    test('sync returns with everything that was committed before it', async () => {
      const reader = await openService(agent);
      const { namespace } = reader;
      for (let value = 0; value < 20; value++) {
        const write = { op: 'batch', operations: [{ op: 'set', key: 'k', value }] };
        const { revision } = await writeThrough(agent, 'write', { namespace, write });
        await reader.sync();
        expect([reader.get('k'), reader.revision]).toEqual([value, revision]);
      }
    });

    test('a reconnect replays what was missed, and never creates', async () => {
      const [service, widened, dropped] = [
        await openService(agent, { timeoutMs: 50_000 }),
        await openService(agent, { timeoutMs: 50_000 }),
        await openService(agent),
      ];
      const views = [];
      for (const each of [service, widened, dropped]) {
        await each.set('k', 'default');
        await each.set('k', 'of a', { pattern: '*|a' });
        views.push({ a: each.view({ tenant: 'a' }), b: each.view({ tenant: 'b' }) });
      }
      const answers = () => views.map(({ a, b }) => `${a.get('k')}, ${b.get('k')}`);
      const [hooks, widenedHooks] = [recordHooks(service), recordHooks(widened)];
      const statuses = [];
      service.on('status', (status) => statuses.push(status));
      expect(answers()).toEqual(Array(3).fill('of a, default'));

      // The same store changes behind another socket, where these services cannot see it.
      await agent.stop();
      const elsewhere = new TestAgent({ ...agent.options, dataDir: agent.dataDir });
      elsewhere.socket = elsewhere.env.KEYFALL_SOCKET = join(agent.dataDir, 'elsewhere.sock');
      onTestFinished(() => elsewhere.stop('SIGKILL'));
      await elsewhere.start();
      for (const { namespace } of [service, widened]) {
        const writer = await openService(elsewhere, { namespace });
        await writer.delete('k', { pattern: '*|a' });
        await writer.set('k', 'first', { pattern: '*|b' });
        await writer.set('k', 'of b', { pattern: '*|b' });
        if (namespace === widened.namespace) await writer.addDomains(['region'], { before: 'tenant' });
      }
      await writeThrough(elsewhere, 'dropNamespace', { namespace: dropped.namespace });
      await elsewhere.stop();
      expect(answers()).toEqual(Array(3).fill('of a, default'));

      const queued = service.set('later', 1);
      await agent.start();
      await Promise.all([queued, widened.sync()]);
      expect(hooks).toEqual([
        ['delete', 'k *|a of a'],
        ['create', 'k *|b first'],
        ['update', 'k *|b of b'],
        ['create', 'later * 1'],
      ]);
      // New domains need a snapshot, which gives the net difference.
      expect(widenedHooks).toEqual([
        ['delete', 'k *|a of a'],
        ['create', 'k *|*|b of b'],
      ]);
      await expect.poll(() => dropped.health().code).toBe('STORE_CHANGED');
      expect(answers()).toEqual(['default, of b', 'default, of b', 'of a, default']);
      expect(statuses).toEqual(['stale', 'live']);
      expect(await callAgent(agent, 'namespaces')).not.toContainEqual(
        expect.objectContaining({ name: dropped.namespace }),
      );
    });

    test('the ESM and CommonJS builds both work, and know each other’s errors', async () => {
      const { stdout, stderr } = await startScript(
        `import { createRequire } from 'node:module';
        import * as esm from '@keyfall/sdk';
        const cjs = createRequire(process.cwd() + '/')('@keyfall/sdk');
        for (const [sdk, other] of [[esm, cjs], [cjs, esm]]) {
          const service = await sdk.connect({ namespace: 'builds', domains: ['tenant'], create: true });
          await service.set('k', 'found', { pattern: 'a' });
          const error = await service.set('k', 1, { pattern: 'a', ifAbsent: true }).catch((caught) => caught);
          const resolver = new other.MapBackedDomainResolver().set('tenant', 'a');
          console.log(sdk.connect !== other.connect, service.get('k', resolver), error.code, error instanceof other.KeyfallError);
        }`,
        agent.env,
      ).ended;
      expect(stdout + stderr).toBe('true found VERSION_CONFLICT true\n'.repeat(2));
    });
  });
}

test('the types resolve for an ESM and a CommonJS consumer', async () => {
  const folder = temporaryFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'node_modules/@keyfall'), { recursive: true });
  symlinkSync(join(ROOT, 'packages/sdk'), join(folder, 'node_modules/@keyfall/sdk'));
  const consumer = `
    import { connect, inMemory, KeyfallError, type KeyValueResolver, MapBackedDomainResolver } from '@keyfall/sdk';
    interface Context { language: string; tenant?: number | null }
    interface Tenant { tenant: string }
    interface Limits { low: number; high: number }
    export async function use(context: Context, tenant: Tenant, limits: Limits): Promise<string> {
      const texts: KeyValueResolver = await connect({ namespace: 'texts', domains: ['language'] });
      const count: number = texts.get('count', 1, context);
      const { version } = await texts.set('limits', limits, { pattern: { ...tenant } });
      await texts.put(limits, { pattern: { ...tenant } });
      await texts.deleteAll('*', { pattern: { ...tenant } });
      await texts.update<number>('count', (old = count) => old + 1);
      texts.view(context).get('k');
      inMemory({ domains: [] }).get('k', new MapBackedDomainResolver());
      // @ts-expect-error: text is no resolver
      texts.get('k', 'de');
      // @ts-expect-error: a list is no pattern
      await texts.set('k', 1, { pattern: ['de'] });
      // @ts-expect-error: a pattern cannot be undefined
      await texts.set('k', 1, { pattern: { tenant: undefined } });
      // @ts-expect-error: there is no such code
      new KeyfallError('NO_SUCH_CODE', '');
      return version;
    }`;
  const files = ['consumer.mts', 'consumer.cts'];
  for (const file of files) writeFileSync(join(folder, file), consumer);
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const flags = ['--noEmit', '--strict', '--module', 'node16', '--target', 'es2022', '--lib', 'es2022'];
  const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
  expect(await startNode([tsc, ...flags, ...types, ...files], { cwd: folder }).ended).toMatchObject({
    code: 0,
    stdout: '',
  });
});

test('updates that queue for longer than timeoutMs all succeed while the agent answers', async () => {
  const agent = await agentForTest().start();
  const { namespace } = await openService(agent);
  const service = await openService(agent, { namespace, timeoutMs: 3000 });
  const slowly = (count = 0) => new Promise((resolve) => setTimeout(resolve, 100, count + 1));
  await Promise.all([
    ...Array.from({ length: 35 }, () => service.update('count', slowly)),
    service.set('last', 1),
  ]);
  expect([service.get('count'), service.get('last')]).toEqual([35, 1]);
});
