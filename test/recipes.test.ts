import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type KeyValueResolver } from '@keyfall/sdk';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { ROOT, startAgent, startNode, startScript, type TestAgent } from './support/agent.ts';
import { databaseIfAny, freePort } from './support/postgres.ts';

let agent: TestAgent;
let settings: KeyValueResolver;

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
  vi.stubEnv('KEYFALL_SOCKET', agent.socket);
  settings = await connect({ namespace: 'settings', domains: ['tenant'], create: true });
  await settings.set('currency', 'CHF', { pattern: 'acme' });
  await settings.set('currency', 'USD', { pattern: 'globex' });
});

afterAll(async () => {
  await (await import('../examples/recipes/request-context.js')).settings.close();
  await settings.close();
  await agent.destroy();
});

test.for([
  ['examples/recipes', 'docs/recipes.md'],
  ['deploy', 'docs/deployment.md'],
])('each file of %s is in %s, to the letter', ([folder, page]) => {
  const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');
  for (const name of readdirSync(join(ROOT, folder)))
    expect(read(page)).toContain(`\n${read(folder, name)}\`\`\``);
});

test.for([
  ['fastify', (app) => app.listen({ host: '127.0.0.1', port: 0 }).then(() => app.server)],
  ['express', (app) => app.listen(0, '127.0.0.1')],
])('%s keeps overlapping requests apart', async ([name, listen]) => {
  const server = await listen((await import(`../examples/recipes/${name}.js`)).app);
  onTestFinished(() => void server.close());
  if (!server.listening) await once(server, 'listening');

  async function* slowBody(delayMs) {
    yield Buffer.from('{');
    await sleep(delayMs);
    yield Buffer.from('}');
  }
  const cases = Array.from({ length: 10 }, () => [
    ['acme', 'CHF'],
    ['globex', 'USD'],
    [undefined, 'EUR'],
  ]).flat();
  const answers = cases.map(async ([tenant], index) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}/orders`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(tenant && { 'x-tenant': tenant }) },
      body: slowBody(60 - index),
      duplex: 'half',
    });
    return [tenant, (await response.json()).currency];
  });
  expect(await Promise.all(answers)).toEqual(cases);
});

test('the context lasts across awaits, and a null in it is not given', async () => {
  const { context, setting } = await import('../examples/recipes/request-context.js');
  const later = (tenant) => context.run({ tenant }, () => sleep(5).then(() => setting('currency', 'EUR')));
  expect(await Promise.all(['acme', 'globex', null].map(later))).toEqual(['CHF', 'USD', 'EUR']);
  expect(setting('currency', 'EUR')).toBe('EUR');
});

test('reloads share one client, and a failed connect is not kept', async () => {
  const script = `
    const load = (round) => import('./examples/recipes/hot-reload.js?' + round);
    const socket = process.env.KEYFALL_SOCKET;
    process.env.KEYFALL_SOCKET = 'far-too-long'.repeat(20);
    console.log(await load(0).catch((error) => error.code));
    process.env.KEYFALL_SOCKET = socket;
    const [first, second] = await Promise.all([load(1), load(2)]);
    console.log(first === second, first.settings === second.settings, second.settings.status);`;
  expect(await startScript(script, { KEYFALL_SOCKET: agent.socket }).ended).toMatchObject({
    stdout: 'INVALID_ARGUMENT\nfalse true live\n',
    stderr: '',
  });
});

test('every worker of a cluster sees an edit', async () => {
  const port = await freePort();
  const primary = startNode(['examples/recipes/cluster.js'], { env: { ...agent.env, PORT: String(port) } });
  onTestFinished(async () => {
    primary.child.kill();
    await primary.ended;
    await settings.delete('currency');
  });
  await primary.printed('Worker 1');
  await primary.printed('Worker 2');
  await settings.set('currency', 'GBP');
  const ask = async () => text((await once(get({ host: '127.0.0.1', port, agent: false }), 'response'))[0]);
  await expect
    .poll(async () => [await ask(), await ask()].sort())
    .toEqual(['Worker 1 charges in GBP', 'Worker 2 charges in GBP']);
});

test('a rollout keeps its members as it grows, and a pinned tenant stays out', async () => {
  const rollout = await import('../examples/recipes/rollout.js');
  onTestFinished(() => rollout.settings.close());
  const ids = ['acme', ...Array.from({ length: 1000 }, (_, index) => `tenant-${index}`)];
  const members = (plan) => ids.filter((id) => rollout.settingsFor({ id, plan }).get('checkout') === 'new');

  await rollout.startRollout();
  const first = members('free');
  expect(first.length / 1000).toBeCloseTo(0.1, 1);

  await rollout.settings.set('rollout/percent', 50);
  expect(members('free').length / 1000).toBeCloseTo(0.5, 1);
  expect(members('free')).toEqual(expect.arrayContaining(first));

  await rollout.settings.set('rollout/percent', 100);
  await rollout.settings.set('rollout/percent', 0, { pattern: { plan: 'enterprise' } });
  expect(members('free')).toEqual(ids.slice(1));
  expect(members('enterprise')).toEqual([]);
});
