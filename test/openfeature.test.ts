import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inMemory, MapBackedDomainResolver } from '@keyfall/sdk';
import { internalsOf } from '@keyfall/sdk/internal';
import { KeyfallProvider } from '@keyfall/sdk/openfeature';
import { OpenFeature, ProviderEvents } from '@openfeature/server-sdk';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { startScript } from './support/agent.ts';
import { agentForTest, callAgent, openService } from './support/clients.ts';
import { createDatabase, hasPostgres } from './support/postgres.ts';

afterEach(() => OpenFeature.clearProviders());

test('evaluations carry reasons, variants and type mismatches', async () => {
  const entries = [
    { key: 'on', value: false },
    { key: 'on', pattern: 'acme', value: true },
    { key: 'limit', pattern: 'acme', value: 0 },
    { key: 'shape', value: { a: [1] } },
    { key: 'nothing', value: null },
  ];
  const toResolver = ({ targetingKey }) => ({ tenant: targetingKey });
  const flags = inMemory({ domains: ['tenant'], entries });
  await OpenFeature.setProviderAndWait(new KeyfallProvider(flags, { toResolver }));
  const client = OpenFeature.getClient();
  const acme = { targetingKey: 'acme' };
  expect(await client.getBooleanDetails('on', true)).toMatchObject({
    value: false,
    reason: 'STATIC',
    variant: '*',
  });
  expect(await client.getNumberDetails('limit', 9, acme)).toMatchObject({
    value: 0,
    reason: 'TARGETING_MATCH',
    variant: 'acme',
  });
  expect(await client.getNumberDetails('limit', 9)).toMatchObject({ value: 9, reason: 'DEFAULT' });
  expect(await client.getObjectValue('shape', {})).toEqual({ a: [1] });
  expect(await client.getStringDetails('on', 'x', acme)).toMatchObject({
    value: 'x',
    reason: 'ERROR',
    errorCode: 'TYPE_MISMATCH',
  });
  expect(await client.getObjectDetails('nothing', {})).toMatchObject({
    value: {},
    errorCode: 'TYPE_MISMATCH',
  });
  expect(await client.getBooleanDetails('nope', true)).toMatchObject({
    value: true,
    errorCode: 'FLAG_NOT_FOUND',
  });
  await OpenFeature.clearProviders();
  expect(flags.status).toBe('live');
});

test('new parents are announced as a change', async () => {
  const flags = inMemory({ domains: ['country'], entries: [{ key: 'on', pattern: 'DACH', value: true }] });
  await OpenFeature.setProviderAndWait('parents', new KeyfallProvider(flags));
  const client = OpenFeature.getClient('parents');
  const changed = new Promise((resolve) => client.addHandler(ProviderEvents.ConfigurationChanged, resolve));
  await flags.setParents('country', { AT: 'DACH' });
  await changed;
  expect(await client.getBooleanValue('on', false, { country: 'AT' })).toBe(true);
});

test('a provider that connects by itself reports ready, changed and stale, also when it starts from a cache', async () => {
  const agent = await agentForTest(hasPostgres ? { url: await createDatabase() } : {}).start();
  const writer = await openService(agent);
  await writer.put({ a: 'one', b: 'two' });
  const options = {
    namespace: writer.namespace,
    socket: agent.socket,
    cacheDir: join(agent.dataDir, 'own'),
    onError() {},
  };
  const client = OpenFeature.getClient('first');
  const events = [];
  await OpenFeature.setProviderAndWait('first', new KeyfallProvider(options));
  for (const name of [ProviderEvents.Ready, ProviderEvents.Stale, ProviderEvents.ConfigurationChanged]) {
    client.addHandler(name, ({ flagsChanged }) => events.push(flagsChanged?.toSorted() ?? name));
  }
  await writer.batch([
    { op: 'delete', key: 'b' },
    { op: 'set', key: 'c', value: 1 },
  ]);
  await expect.poll(() => events).toHaveLength(2);
  await agent.stop();
  await expect.poll(() => client.providerStatus).toBe('STALE');
  expect(await client.getStringDetails('a', '')).toMatchObject({ value: 'one', reason: 'STALE' });

  await OpenFeature.setProviderAndWait('second', new KeyfallProvider(options));
  await expect.poll(() => OpenFeature.getClient('second').providerStatus).toBe('STALE');
  await agent.start();
  await expect
    .poll(() => events)
    .toEqual([ProviderEvents.Ready, ['b', 'c'], ProviderEvents.Stale, ProviderEvents.Ready]);
});

/** An initialized provider, and the `flagsChanged` of each of its events. */
async function providerWithChanges(flags, options?) {
  const provider = new KeyfallProvider(flags, options);
  const changes = [];
  provider.events.addHandler(ProviderEvents.ConfigurationChanged, ({ flagsChanged }) =>
    changes.push(flagsChanged),
  );
  await provider.initialize();
  return { provider, changes };
}

test('a draft does not show until it is published', async () => {
  const flags = inMemory({ domains: ['tenant'] });
  const { provider, changes } = await providerWithChanges(flags);
  const evaluate = () => provider.resolveBooleanEvaluation('on', false, {});
  await flags.set('on', true, { pattern: 'acme', changeSet: 'draft' });
  await flags.set('on', true, { pattern: 'zenith', changeSet: 'draft' });
  await flags.set('on', true, { changeSet: 'other' });
  expect(await evaluate()).toMatchObject({ errorCode: 'FLAG_NOT_FOUND' });
  expect(changes).toEqual([]);
  await flags.publishChangeSet('draft');
  expect(await evaluate()).toEqual({ value: false, reason: 'DEFAULT' });
  expect(changes).toEqual([['on']]);
});

test('a provider whose resolver previews a change set announces edits to it', async () => {
  const flags = inMemory({ domains: [] });
  const toResolver = () => new MapBackedDomainResolver().addActiveChangeSets('draft');
  const { provider, changes } = await providerWithChanges(flags, { toResolver });
  expect(await provider.resolveBooleanEvaluation('on', false, {})).toMatchObject({ value: false });
  await flags.set('on', true, { changeSet: 'draft' });
  expect(await provider.resolveBooleanEvaluation('on', false, {})).toMatchObject({ value: true });
  expect(changes).toEqual([['on']]);
});

test('initializing twice announces each change once, and closing leaves nothing registered', async () => {
  const flags = inMemory({ domains: [] });
  const { provider, changes } = await providerWithChanges(flags);
  await provider.initialize();
  await flags.set('a', 1);
  await provider.onClose();
  await flags.set('b', 1);
  const { hooks, domainListeners } = internalsOf(flags).data;
  expect([hooks.globs.length, domainListeners.size]).toEqual([0, 0]);
  await provider.initialize();
  await flags.set('c', 1);
  expect(changes).toEqual([['a'], ['c']]);
});

describe('a provider that cannot connect at first', () => {
  /** A socket that accepts connections and never answers. */
  async function silentAgent() {
    const { socket } = agentForTest();
    const connections = { made: 0, open: 0 };
    const server = createServer((connection) => {
      connections.made++;
      connections.open++;
      connection
        .on('error', () => {})
        .on('close', () => connections.open--)
        .resume();
    });
    await once(server.listen(socket), 'listening');
    onTestFinished(() => void server.close());
    return { socket, connections };
  }

  test('becomes ready when the agent comes and the namespace is made', async () => {
    const agent = agentForTest(hasPostgres ? { url: await createDatabase() } : {});
    const provider = new KeyfallProvider({
      namespace: 'late',
      socket: agent.socket,
      timeoutMs: 300,
      onError() {},
    });
    await expect(OpenFeature.setProviderAndWait('late', provider)).rejects.toMatchObject({
      code: 'AGENT_UNAVAILABLE',
    });
    const client = OpenFeature.getClient('late');
    expect(client.providerStatus).toBe('ERROR');
    await agent.start();
    await expect
      .poll(() => client.getBooleanDetails('on', false))
      .toMatchObject({
        errorCode: 'PROVIDER_NOT_READY',
        errorMessage: expect.stringMatching(/no namespace/),
      });

    const writer = await openService(agent, { namespace: 'late', domains: [], create: true });
    await writer.set('on', true);
    await expect.poll(() => client.providerStatus).toBe('READY');
    await expect.poll(() => client.getBooleanValue('on', false)).toBe(true);
    await provider.initialize();
    const followers = async () => (await callAgent(agent, 'status')).clients;
    expect(await followers()).toHaveLength(2);
    await provider.onClose();
    await expect.poll(followers).toHaveLength(1);
  });

  test('gives up a connect that is under way when it is closed', async () => {
    const { socket, connections } = await silentAgent();
    const provider = new KeyfallProvider({ namespace: 'flags', socket, timeoutMs: 3_600_000 });
    const outcomes = Promise.allSettled([provider.initialize(), provider.initialize()]);
    await expect.poll(() => connections.open).toBe(1);
    await provider.onClose();
    expect(await outcomes).toMatchObject(Array(2).fill({ reason: { code: 'CLOSED' } }));
    await expect.poll(() => connections).toEqual({ made: 1, open: 0 });
  });

  test('stops trying when it is closed', async () => {
    const { socket, connections } = await silentAgent();
    const provider = new KeyfallProvider({ namespace: 'flags', socket, timeoutMs: 20 });
    await expect(provider.initialize()).rejects.toMatchObject({ code: 'AGENT_UNAVAILABLE' });
    await expect.poll(() => connections.made).toBeGreaterThan(1);
    await provider.onClose();
    await sleep(50);
    const { made } = connections;
    await sleep(600);
    expect(connections).toEqual({ made, open: 0 });
  });

  test('lets the process end while it tries', async () => {
    const { socket, connections } = await silentAgent();
    const { child, ended, printed } = startScript(`
      import { KeyfallProvider } from '@keyfall/sdk/openfeature';
      const options = { namespace: 'flags', socket: ${JSON.stringify(socket)}, timeoutMs: 200 };
      await new KeyfallProvider(options).initialize().catch(({ code }) => console.log(code));
      // From now on, an attempt that held the process would hold it for an hour.
      options.timeoutMs = 3_600_000;
      process.stdin.resume();`);
    onTestFinished(() => void child.kill());
    await printed('AGENT_UNAVAILABLE');
    await expect.poll(() => connections).toEqual({ made: 2, open: 1 });
    child.stdin.end();
    expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });
});
