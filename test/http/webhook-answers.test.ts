import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { TestClock } from '../support/clock.ts';
import { createDatabase, hasPostgres, psql } from '../support/postgres.ts';
import { makeToken, send, startHttpAgent, startReceiver } from './client.ts';

const HOUR_MS = 3_600_000;

async function setUp(receiver, env = {}) {
  const url = await createDatabase();
  const agent = await startHttpAgent({ url, env, args: ['--webhook-allow', receiver.origin] });
  onTestFinished(() => Promise.all([agent.destroy(), receiver.close()]));
  const token = await makeToken(agent);
  const call = (line, body?) => send(agent, line, { token, body });
  const watch = async (name = 'n') =>
    (await call(`PUT /e/${name}/watch`, { endpoint: receiver.origin })).json;
  const status = async ({ id }) => (await call(`GET /watches/${id}`)).json;
  return { url, agent, call, watch, status };
}

describe.skipIf(!hasPostgres)('webhooks', () => {
  test('stop after 410, and go on where they stopped once the watch is added again', async () => {
    // The Fetch standard blocks these ports.
    const receiver = await startReceiver(10080).catch(() => startReceiver(6566));
    const { call, watch, status } = await setUp(receiver);
    receiver.answer = () => 410;
    const added = await watch();
    await call('PUT /e/n', '1');
    await expect.poll(() => status(added)).toMatchObject({ isGone: true, isServed: false });
    receiver.answer = () => 204;
    for (const body of ['2', '3']) await call('PUT /e/n', body);
    await sleep(1500);
    expect(receiver.requests).toHaveLength(1);
    expect((await watch()).secret).toBe(added.secret);
    await expect.poll(() => status(added)).toMatchObject({ isGone: false, backlog: 0 });
    expect(receiver.requests.map(({ event }) => event.data)).toEqual(['1', '1', '2', '3']);
    expect(new Set(receiver.requests.slice(1).map(({ clientPort }) => clientPort)).size).toBe(1);
  });

  test("tell a node's watcher of a restore, and pass no revoked token's watch to a namesake", async () => {
    const receiver = await startReceiver();
    const { agent, call, watch, status } = await setUp(receiver);
    const [own, token] = [await watch(), await makeToken(agent, { name: 'vendor' })];
    const body = { endpoint: `${receiver.origin}/vendor` };
    const vendors = (await send(agent, 'PUT /e/n/watch', { token, body })).json;
    const file = join(agent.dataDir, 'dump');
    await agent.cli('dump', file, '--with-ephemerals');
    await agent.cli('token', 'revoke', 'vendor', '--yes');
    await makeToken(agent, { name: 'vendor' });
    const heard = () => receiver.requests.map(({ event }) => [event.watch, event.sequence, event.action]);
    await call('PUT /e/n', 'lost');
    await expect.poll(() => status(own)).toMatchObject({ backlog: 0 });

    expect(await agent.cli('restore', file, '--yes')).toMatchObject({ code: 0 });
    await call('PUT /e/n', 'secret');
    await expect.poll(heard).toHaveLength(3);
    await sleep(1500);
    expect(heard()).toEqual([
      [own.id, 1, 'create'],
      [own.id, 2, 'gap'],
      [own.id, 3, 'create'],
    ]);
    expect(await status(vendors)).toMatchObject({ isServed: false });
  });

  test('wait as Retry-After asks, also across a restart', async () => {
    const receiver = await startReceiver();
    const { agent, call, watch, status } = await setUp(receiver);
    Object.assign(receiver, { answer: () => 429, headers: { 'retry-after': '4' } });
    const added = await watch();
    await call('PUT /e/n', '1');
    await expect.poll(() => status(added)).toHaveProperty('retryAt');
    receiver.answer = () => 204;
    await call('PUT /e/n', '2');
    await agent.stop();
    await agent.start();
    await expect.poll(() => receiver.requests.length, { timeout: 15_000 }).toBe(3);
    expect(receiver.requests[1].at - receiver.requests[0].at).toBeGreaterThan(3990);
  });

  test("read Retry-After within bounds, and keep to the database's clock when the host's is wrong", async () => {
    const receiver = await startReceiver();
    const { url, call, watch, status } = await setUp(receiver, new TestClock(5 * HOUR_MS).nodeEnv);
    receiver.answer = () => 503;
    const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toUTCString();
    const cases = [
      [{ 'retry-after': inMinutes(10) }, 10],
      [{ 'retry-after': inMinutes(10), date: 'unknown' }, 10],
      [{ 'retry-after': 'Sun Nov  6 08:59:37 1994', date: 'Sunday, 06-Nov-94 08:49:37 GMT' }, 10],
      [{ 'retry-after': '9'.repeat(400) }, 60],
      [{ 'retry-after': inMinutes(1e6) }, 60],
      [{ 'retry-after': inMinutes(-5) }, Number.NaN],
      [{ 'retry-after': 'soon' }, Number.NaN],
    ];
    for (const [index, [headers, minutes]] of cases.entries()) {
      receiver.headers = headers;
      const added = await watch(`n${index}`);
      await call(`PUT /e/n${index}`, 'x');
      await expect.poll(() => status(added)).toHaveProperty('lastError');
      const { retryAt } = await status(added);
      expect(Math.round((Date.parse(retryAt) - Date.now()) / 60_000), `case ${index}`).toBe(minutes);
      await call(`DELETE /watches/${added.id}`);
    }

    const { id, secret } = await watch();
    await psql(url, 'UPDATE keyfall.watches SET queued = 3');
    const gap = () => receiver.requests.find(({ event }) => event.watch === id);
    await expect.poll(gap).toMatchObject({ event: { action: 'gap' } });
    expect(Math.abs(Date.parse(gap().event.timestamp) - Date.now())).toBeLessThan(60_000);
    expect(new Webhook(secret).verify(gap().body, gap().headers)).toEqual(gap().event);
  });
});
