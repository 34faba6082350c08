import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { runCli, startAgent, type TestAgent } from './support/agent.ts';
import { openService } from './support/clients.ts';
import { databaseIfAny } from './support/postgres.ts';

let agent: TestAgent;

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
});
afterAll(() => agent.destroy());

const refusal = (code, message) => ({ code, stderr: expect.stringMatching(message) });

test("set takes the type of the key's default, unless it is told another", async () => {
  const service = await openService(agent);
  await service.put({ checkout: true, version: '1.9', limit: 1 });
  const set = (...args) => agent.cli('set', service.namespace, ...args);
  const outcomes = await Promise.all([
    set('checkout', 'false'),
    set('checkout', 'false', 'tenant=acme', '--string'),
    set('version', '1.10', 'language=DE'),
    set('checkout', 'no', 'language=de'),
    set('limit', '12345678901234567890'),
    set('limit', '2', '--string', '--json'),
  ]);
  expect(outcomes).toMatchObject([
    ...Array(3).fill({ code: 0 }),
    refusal(2, /"checkout" takes true or false, going by its default, but this is "no".*--string/),
    refusal(2, /would round this number/),
    refusal(2, /cannot be used with/),
  ]);
  await service.sync();
  expect(service.fetch('*').map(({ value }) => value)).toEqual([false, 'false', 1, '1.9', '1.10']);
});

test("set takes the type of the key's schema", async () => {
  const service = await openService(agent);
  await agent.cli('schema', 'set', service.namespace, 'timeouts/*', '{"type":"integer"}');
  const set = (value) => agent.cli('set', service.namespace, 'timeouts/a', value);
  expect(await Promise.all(['30', 'soon', '1.5'].map(set))).toMatchObject([
    { code: 0 },
    refusal(4, /takes a number, going by its schema/),
    refusal(4, /must be integer/),
  ]);
  await service.sync();
  expect(service.get('timeouts/a')).toBe(30);
});

/** A socket that leads to the agent, and holds the first write back until `meanwhile` is done. */
async function socketThatDelaysWrite(meanwhile) {
  const path = join(agent.dataDir, 'delaying.sock');
  let isDone = false;
  const server = createServer((client) => {
    const upstream = connect(agent.socket).on('error', () => {});
    upstream.pipe(client.on('error', () => {}).on('close', () => upstream.destroy()));
    client.on('data', async (chunk) => {
      if (!isDone && chunk.includes('"method":"write"')) {
        isDone = true;
        client.pause();
        await meanwhile();
        client.resume();
      }
      upstream.write(chunk);
    });
  });
  await once(server.listen(path), 'listening');
  onTestFinished(() => void server.close());
  return path;
}

test.for([
  ['is made', {}],
  ['changes its type', { checkout: 'soon' }],
])('if the entry %s after set has read the type, set reads it again', async ([, values]) => {
  const service = await openService(agent);
  await service.put(values);
  const socket = await socketThatDelaysWrite(() => service.set('checkout', true));
  const outcome = await runCli(['set', service.namespace, 'checkout', 'false', '--socket', socket]);
  await service.sync();
  expect([outcome.code, service.get('checkout')]).toEqual([0, false]);
});
