import { describe, expect, test } from 'vitest';
import { makeToken, send } from './client.ts';

export function describeNoah(rig) {
  const call = (line, body?, token = rig.token) => send(rig.first, line, { token, body });
  const heard = (name) =>
    rig.receiver.requests.filter(({ path }) => path === `/${name}`).map(({ event }) => event.path);
  const watching = (pattern, name) => ({ pattern, endpoint: `${rig.receiver.origin}/${name}` });

  describe("Noah's routes", () => {
    test('a pattern watches a path and all below it, by whole segments', async () => {
      rig.receiver.answer = () => 204;
      const bodies = [
        watching('//noah/ephemerals/tree', 'tree'),
        watching('/e/tree/a/', 'branch'),
        watching('//noah/configurations', 'root'),
      ];
      for (const body of bodies)
        expect((await call('PUT /watches', body)).json).toMatchObject({ action: 'create', ...body });
      const exact = (await call('POST /watches', { path: '/e/tree', endpoint: bodies[0].endpoint })).json;
      expect(exact.action).toBe('create');
      await call(`DELETE /watches/${exact.id}`);
      const { name, action } = (await call('PUT /watches/', watching('/ephemerals/tree/', 'tree'))).json;
      expect(action).toBe('update');
      expect((await call(`GET /watches/${name}/`)).json).toMatchObject(bodies[0]);

      for (const path of ['tree2', 'tree', 'tree/ab', 'tree/a//b']) await call(`PUT /e/${path}`, 'x');
      await call('PUT /configurations/deep/down', { format: 'string', body: '' });
      await expect
        .poll(() => ['tree', 'branch', 'root'].map(heard))
        .toEqual([
          ['/ephemerals/tree', '/ephemerals/tree/ab', '/ephemerals/tree/a//b'],
          ['/ephemerals/tree/a//b'],
          ['/configurations/deep/down'],
        ]);
      expect((await call('DELETE /e/tree/watch', { endpoint: bodies[0].endpoint })).status).toBe(404);
      for (const body of bodies) {
        const answers = await Promise.all([1, 2, 3].map(() => call('DELETE /watches', body)));
        expect(answers.map(({ status }) => status).sort()).toEqual([200, 404, 404]);
        expect(answers.find(({ status }) => status === 200).json).toMatchObject({
          action: 'delete',
          ...body,
        });
      }
    });

    test("a pattern must be of nodes, and within the token's prefix", async () => {
      const token = await makeToken(rig.first, { role: 'write', nodePrefix: 'acme/own' });
      const status = async (method, pattern) =>
        (await call(`${method} /watches`, watching(pattern, 'scope'), token)).status;
      const above = watching('//noah/ephemerals', 'scope');
      await call('PUT /watches', above);
      for (const pattern of [
        '//noah/ephemerals',
        '/e/',
        '/e/acme',
        '/e/acme/owner',
        '/configurations/acme/own',
      ])
        expect([await status('PUT', pattern), await status('DELETE', pattern)], pattern).toEqual([403, 404]);
      expect((await call('GET /watches', undefined, token)).json).toEqual([]);
      for (const pattern of ['//noah', '/', '', '//noah/hosts', '/namespaces/n/a', '/e/acme/own/*'])
        expect(await status('PUT', pattern), pattern).toBe(400);
      for (const body of [{ ...above, path: '/e/a' }, { endpoint: above.endpoint }])
        expect((await call('PUT /watches', body)).status).toBe(400);
      expect([await status('PUT', '/e/acme/own'), await status('DELETE', '/e/acme/own')]).toEqual([200, 200]);
      await call('DELETE /watches', above);
    });

    test.each(['tag', 'link'])('GET /%ss lists those that the token may see', async (kind) => {
      const label = (path, name) =>
        call(`PUT ${path}/${kind}`, kind === 'tag' ? { tags: name } : { link_name: name });
      const [own, other] = [`/${kind}ged/own`, `/${kind}ged/owner`];
      const { id } = (await call(`PUT /e${own}`)).json;
      await call(`PUT /e${other}`);
      await call('PUT /configurations/listed', { format: 'string', body: '' });
      for (const path of [`/e${own}`, `/e${other}`, '/configurations/listed']) await label(path, '__proto__');
      await label(`/e${other}`, 'unseen');
      const all = new Map(Object.entries((await call(`GET /${kind}s`)).json));
      expect(all.get('__proto__')).toMatchObject({
        ephemerals: [{ path: own }, { path: other }],
        configurations: [{ name: 'listed', format: 'string' }],
      });
      expect(all.get('unseen')).toMatchObject({ ephemerals: [{ path: other }], configurations: [] });
      const limited = await makeToken(rig.first, { role: 'read', nodePrefix: own });
      expect(Object.entries((await call(`GET /${kind}s/`, undefined, limited)).json)).toEqual([
        ['__proto__', { ephemerals: [{ id, path: own }], configurations: [] }],
      ]);
      const ofKeys = await makeToken(rig.first, { namespace: 'texts' });
      for (const line of [`GET /${kind}s`, 'GET /configurations'])
        expect((await call(line, undefined, ofKeys)).json).toEqual({});
    });

    test('a trailing slash is no part of any name', async () => {
      const endpoint = `${rig.receiver.origin}/slash`;
      expect((await call('PUT /e/slash//', 'x')).json).toMatchObject({ action: 'create', path: '/slash' });
      expect((await call('PUT /configurations/slash/', { format: 'string', body: 'x' })).json.name).toBe(
        'slash',
      );
      for (const node of ['/ephemerals/slash', '/configurations/slash']) {
        for (const path of [node, `${node}/`]) expect((await call(`GET ${path}`)).text).toBe('x');
        expect((await call(`PUT ${node}/tag/`, { tags: ['cut/', 'cut'] })).json.tags).toEqual(['cut']);
        expect((await call(`PUT ${node}//link/`, { link_name: 'cut/' })).json.links).toEqual(['cut']);
        expect((await call(`PUT ${node}/watch/`, { endpoint })).json.path).toBe(node);
        expect((await call('POST /watches', { path: `${node}/`, endpoint })).json.action).toBe('update');
        expect((await call(`DELETE ${node}/watch/`, { endpoint })).status).toBe(200);
      }
      for (const line of ['GET /tags/cut/', 'GET /links/cut/'])
        expect((await call(line)).json).toMatchObject({ name: 'cut', ephemerals: [{ path: '/slash' }] });
      expect((await call('GET /configurations/')).json).toHaveProperty('slash');
      expect((await call('PUT /e/slash/tag/', { tags: 'x' }, '')).status).toBe(401);
      for (const line of ['PUT /e/slash/watch/', 'PUT /e//']) expect((await call(line)).status).toBe(400);
      expect((await call('PUT /e/slash/tag', { tags: '/' })).status).toBe(400);
      expect((await call('DELETE /e/slash/')).json).toMatchObject({ action: 'delete', path: '/slash' });
    });
  });
}
