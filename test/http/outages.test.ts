import { once } from 'node:events';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callAgent, writeThrough } from '../support/clients.ts';
import { createDatabase, hasPostgres, psql, startCluster } from '../support/postgres.ts';
import { makeToken, send, startHttpAgent, startReceiver, urlOf } from './client.ts';

describe.skipIf(!hasPostgres).concurrent('HTTP, when things go wrong', () => {
  async function agentFor({ onTestFinished }, url, ...args) {
    const agent = await startHttpAgent({ url, args });
    onTestFinished(() => agent.destroy());
    return agent;
  }

  test('without Postgres a node is 503 and look-ups go on, and afterwards all is as it was', async (context) => {
    const cluster = await startCluster();
    context.onTestFinished(() => cluster.destroy());
    const agent = await agentFor(context, cluster.url());
    const token = await makeToken(agent);
    await send(agent, 'PUT /v1/namespaces/n', { token, body: { domains: ['tenant'] } });
    await send(agent, 'PUT /v1/namespaces/n/entry?key=k', { token, body: { value: 1 } });
    await send(agent, 'PUT /e/kept', { body: 'x' });
    await cluster.stop('immediate');
    await context.expect.poll(async () => (await send(agent, 'GET /readyz')).status).toBe(503);
    for (const line of ['GET /e/kept', 'GET /e/absent', 'PUT /e/kept']) {
      const { status, text } = await send(agent, line);
      context.expect([status, text.includes('127.0.0.1')]).toEqual([503, false]);
    }
    context
      .expect(await send(agent, 'GET /v1/namespaces/n/resolve?key=k', { token }))
      .toMatchObject({ json: { value: 1 }, headers: { 'keyfall-status': 'stale' } });
    context.expect((await send(agent, 'GET /healthz')).status).toBe(200);
    await cluster.start();
    await context.expect.poll(async () => (await send(agent, 'GET /e/kept')).text).toBe('x');
  });

  test('a transaction that holds the writing lock, as an import does, holds up no node', async (context) => {
    const url = await createDatabase();
    const agent = await agentFor(context, url, '--max-nodes', '2');
    const holder = psql(url, 'SELECT keyfall.lock_for_writing(); SELECT pg_sleep(50)').catch(() => {});
    const sleeping = "FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    await context.expect.poll(() => psql(url, `SELECT count(*) ${sleeping}`)).toBe('1');
    const statuses = [];
    for (const line of [
      'PUT /e/a?ttl=5',
      'PUT /e/b',
      'PUT /e/c',
      'PUT /e/a?ttl=5',
      'DELETE /e/b',
      'PUT /e/c',
    ])
      statuses.push((await send(agent, line)).status);
    context.expect(statuses).toEqual([200, 200, 507, 200, 200, 200]);
    context.expect(await psql(url, `SELECT pg_terminate_backend(pid) ${sleeping}`)).toBe('t');
    await holder;
  });

  test.for(['SIGTERM', 'SIGKILL'])(
    'after %s another agent delivers what was waiting',
    async (signal, context) => {
      const [url, receiver] = [await createDatabase(), await startReceiver()];
      context.onTestFinished(receiver.close);
      const first = await agentFor(context, url, '--webhook-allow', receiver.origin);
      receiver.answer = () => undefined;
      await send(first, 'PUT /e/n/watch', {
        token: await makeToken(first),
        body: { endpoint: receiver.origin },
      });
      for (const body of ['1', '2']) await send(first, 'PUT /e/n', { body });
      await context.expect.poll(() => receiver.requests.length).toBe(1);
      await agentFor(context, url, '--webhook-allow', receiver.origin);
      receiver.answer = () => 204;
      await first.stop(signal);
      const taken = () => receiver.requests.filter(({ status }) => status).map(({ event }) => event);
      await context.expect
        .poll(() => taken().map(({ data }) => data), { timeout: signal === 'SIGKILL' ? 40_000 : 9000 })
        .toEqual(['1', '2']);
      context.expect(taken()[0].id).toBe(receiver.requests[0].event.id);
    },
  );

  test('a flag closes the open routes, and a slow or oversize request is cut off', async (context) => {
    const agent = await agentFor(context, await createDatabase(), '--require-token');
    const token = await makeToken(agent);
    const slow = createConnection(Number(new URL(urlOf(agent)).port), '127.0.0.1');
    slow.resume().write('GET /healthz HTTP/1.1\r\n');
    context
      .expect([(await send(agent, 'PUT /e/a')).status, (await send(agent, 'PUT /e/a', { token })).status])
      .toEqual([401, 200]);
    context
      .expect((await send(agent, 'GET /healthz', { headers: { padding: 'x'.repeat(20_000) } })).status)
      .toBe(431);
    context
      .expect(
        (
          await send(agent, 'POST /v1/namespaces/n/batch', {
            token,
            headers: { 'content-length': 2 ** 26 + 1 },
          })
        ).status,
      )
      .toBe(413);
    await once(slow, 'close');
  });

  test('a dump carries configurations, watches and tokens, and a restore spares nodes and revocations', async (context) => {
    const [source, target] = await Promise.all([
      agentFor(context, await createDatabase()),
      agentFor(context, await createDatabase()),
    ]);
    const token = await makeToken(source, { name: 'old' });
    const file = join(source.dataDir, 'dump');
    await writeThrough(source, 'createNamespace', { namespace: 'n', domains: [] });
    await send(source, 'PUT /configurations/c', { token, body: { format: 'yaml', body: 'a: 1' } });
    await send(source, 'PUT /configurations/c/tag', { token, body: { tags: ['t'] } });
    await send(target, 'PUT /e/own', { body: 'kept' });
    await source.cli('dump', file);
    context.expect(await target.cli('restore', file)).toMatchObject({ code: 0 });
    const read = async (line) => (await send(target, line, { token })).text;
    context
      .expect([await read('GET /configurations/c'), await read('GET /e/own'), await read('GET /tags/t')])
      .toEqual(['a: 1', 'kept', expect.stringContaining('"c"')]);
    await makeToken(target);
    await callAgent(target, 'revokeToken', { name: 'old' });
    context.expect(await target.cli('restore', file, '--yes')).toMatchObject({ code: 0 });
    context.expect((await send(target, 'GET /configurations/c', { token })).status).toBe(401);
  });
});
