import { join } from 'node:path';
import { inMemory } from '@keyfall/sdk';
import { KeyfallProvider } from '@keyfall/sdk/openfeature';
import { OpenFeature, ProviderEvents } from '@openfeature/server-sdk';
import { afterEach, expect, test } from 'vitest';
import { agentForTest, openService } from './support/clients.ts';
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
