import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { callAgent, openService } from '../support/clients.ts';
import { makeToken, send } from './client.ts';
import { describeNoah } from './noah.ts';

export function describeWatchers(rig) {
  const call = (line, body?, agent = rig.first) => send(agent, line, { token: rig.token, body });
  const watch = async (path, name) =>
    (await call('POST /watches', { path, endpoint: `${rig.receiver.origin}/${name}` })).json;
  const requestsTo = (name) => rig.receiver.requests.filter(({ path }) => path === `/${name}`);
  const taken = (name) =>
    requestsTo(name)
      .filter(({ status }) => status === 204)
      .map(({ event }) => event);

  describe('watchers', () => {
    test("post a node's changes once each, in order and signed, whichever agent takes them", async () => {
      const endpoint = `${rig.receiver.origin}/node`;
      const { secret } = (await call('PUT /e/watched/watch', { endpoint })).json;
      await call('PUT /e/watched', 'one');
      await call('PUT /e/watched/below', 'not watched');
      await call('PUT /e/watched', 'one', rig.second);
      await call('PUT /e/watched?ttl=1', 'two', rig.second);
      await expect.poll(() => taken('node').length).toBe(3);
      expect(taken('node')).toMatchObject([
        { sequence: 1, action: 'create', path: '/ephemerals/watched', data: 'one' },
        { sequence: 2, action: 'update', data: 'two' },
        { sequence: 3, action: 'delete', expired: true },
      ]);
      for (const { body, headers, event } of requestsTo('node'))
        expect(new Webhook(secret).verify(body, headers)).toEqual({ ...event, id: headers['webhook-id'] });
      expect((await call('DELETE /e/watched/watch', { endpoint })).json.action).toBe('delete');
      expect((await call('GET /watches')).json).toEqual([]);
    });

    test('follow configurations and globs, retry with the same id, and are not delayed by a dead endpoint', async () => {
      const service = await openService(rig.second);
      const glob = `/namespaces/${service.namespace}/a/*`;
      rig.receiver.answer = (path) =>
        ({
          '/hangs': undefined,
          '/moves': 307,
          '/flaky': requestsTo('flaky').length < 2 ? 500 : 204,
          '/glob': 204,
        })[path];
      const [, moves] = [
        await watch(glob, 'hangs'),
        await watch(glob, 'moves'),
        await watch(glob, 'glob'),
        await watch('/configurations/c', 'flaky'),
      ];
      await service.put({ 'a/1': 1, b: 2 }, { pattern: 'de' });
      await service.deleteKey('a/1');
      await call('PUT /configurations/c', { format: 'string', body: 'x' });
      await expect.poll(() => taken('glob').length + taken('flaky').length, { timeout: 9000 }).toBe(3);
      expect(taken('glob')).toMatchObject([
        {
          sequence: 1,
          action: 'create',
          path: glob.replace('*', '1'),
          key: 'a/1',
          pattern: { language: 'de' },
          value: 1,
        },
        { sequence: 2, action: 'delete' },
      ]);
      expect(new Set(requestsTo('flaky').map(({ body }) => body)).size).toBe(1);
      await expect
        .poll(async () => (await call(`GET /watches/${moves.id}`)).json)
        .toMatchObject({
          backlog: 2,
          isServed: true,
          lastError: 'The endpoint answered 307.',
        });
      expect(requestsTo('redirected')).toEqual([]);
      for (const { id } of (await call('GET /watches')).json) await call(`DELETE /watches/${id}`);
    });

    test('keep a bounded backlog, and announce the overflow with a gap', async () => {
      const service = await openService(rig.first);
      rig.receiver.answer = () => (taken('flood').length < 2 ? 204 : 503);
      const { id } = await watch(`/namespaces/${service.namespace}/*`, 'flood');
      await service.put(Object.fromEntries(Array.from({ length: 10_007 }, (_, n) => [n, n])));
      await expect.poll(() => taken('flood').length).toBe(2);
      expect(taken('flood')).toMatchObject([
        { action: 'gap', missed: 7, sequence: 7 },
        { action: 'create', sequence: 8 },
      ]);
      await service.put({ x: 1, y: 2, z: 3 });
      await expect
        .poll(async () => (await call(`GET /watches/${id}`)).json)
        .toMatchObject({ backlog: 10_000, delivered: 8 });
      await call(`DELETE /watches/${id}`);
    });

    test("take only endpoints that the operator allows, and only paths in the token's scope", async () => {
      const { origin } = rig.receiver;
      const endpoints = [
        'http://127.0.0.1:1/',
        `${origin}1/`,
        origin.replace('http', 'https'),
        `${origin}@127.0.0.1:1/`,
        'file:///x',
        'hooks',
      ];
      const statuses = [];
      for (const endpoint of endpoints)
        statuses.push((await call('POST /watches', { path: '/e/x', endpoint })).status);
      expect(statuses.map((status) => status === 400 || status === 403)).toEqual(endpoints.map(() => true));
      const { id } = await watch('/e/other', 'never');
      const token = await makeToken(rig.first, { role: 'write', nodePrefix: 'acme' });
      expect(
        (await send(rig.first, 'POST /watches', { token, body: { path: '/e/other', endpoint: origin } }))
          .status,
      ).toBe(403);
      expect((await send(rig.first, 'GET /watches', { token })).json).toEqual([]);
      expect((await send(rig.first, `DELETE /watches/${id}`, { token })).status).toBe(404);
      expect((await call(`DELETE /watches/${id}`)).status).toBe(200);
    });

    test('go with the token that added them last', async () => {
      const [old, renewed] = await Promise.all(
        ['old', 'renewed'].map((name) => makeToken(rig.first, { name })),
      );
      const add = (token, path) =>
        send(rig.first, 'POST /watches', { token, body: { path, endpoint: rig.receiver.origin } });
      for (const [token, path] of [
        [old, '/e/dropped'],
        [old, '/e/kept'],
        [renewed, '/e/kept'],
      ])
        await add(token, path);
      await callAgent(rig.first, 'revokeToken', { name: 'old' });
      expect((await call('GET /watches')).json).toMatchObject([
        { path: '/ephemerals/kept', token: 'renewed' },
      ]);
    });
  });

  describeNoah(rig);
}
