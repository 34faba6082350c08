import { readdirSync, readFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeToken, send, urlOf } from './client.ts';
import { describeNodeAccess } from './node-access.ts';

/** `rig.first` and `rig.second` are two agents on one store, or the same one on the embedded store. */
export function describeNodes(rig) {
  const call = (line, options = {}) => send(rig.first, line, options);
  const asAdmin = (line, body?) => send(rig.second, line, { token: rig.token, body });

  describe('ephemeral nodes', () => {
    test('keep exact bytes, whatever type is claimed, and are the same on every agent', async () => {
      const form = { 'content-type': 'application/x-www-form-urlencoded' };
      const created = await call('PUT /ephemerals/acme/config/decrypt', { body: 'se=cr%et', headers: form });
      expect(created.json).toEqual({
        result: 'success',
        action: 'create',
        id: expect.any(String),
        path: '/acme/config/decrypt',
        data: 'se=cr%et',
      });
      const bytes = Buffer.from(Array.from({ length: 512 }, (_, n) => n % 256));
      for (const [body, type] of [
        [bytes, 'application/json'],
        ['', 'text/plain; charset=latin1'],
        ['{', 'no type;;'],
        [undefined],
        ['x'],
      ]) {
        const { json } = await call('PUT /e/acme/config/decrypt', {
          body,
          headers: type ? { 'content-type': type } : {},
        });
        expect(json).toMatchObject({ action: 'update', id: created.json.id });
        const read = await send(rig.second, 'GET /ephemerals/acme/config/decrypt');
        expect([read.status, read.headers['content-type'], read.data]).toEqual([
          200,
          'application/octet-stream',
          Buffer.from(body ?? ''),
        ]);
      }
      expect((await call('DELETE /e/acme/config/decrypt')).json).toMatchObject({
        result: 'success',
        action: 'delete',
      });
      for (const line of ['GET /e/acme/config/decrypt', 'DELETE /e/acme/config/decrypt']) {
        const { status, json } = await call(line);
        expect([status, json]).toEqual([404, { result: 'failure', error_message: expect.any(String) }]);
      }
    });

    test('take any path, above or below another, and refuse what is past a limit', async () => {
      const paths = [
        'p',
        'p/q',
        'p//q',
        'p/watch/q',
        'p/../q',
        'p;a=1',
        '%C3%A4%20%25%3F*',
        "';--",
        'l'.repeat(1024),
      ];
      for (const path of paths) await call(`PUT /e/${path}`, { body: path.slice(0, 99) });
      for (const path of paths) expect((await call(`GET /e/${path}`)).text).toBe(path.slice(0, 99));
      const refusals = [
        ['PUT /e/big', 413, { body: 'x'.repeat(513) }],
        ['PUT /e/big', 413, { body: 'x'.repeat(513), headers: { 'transfer-encoding': 'chunked' } }],
        [`PUT /e/${'l'.repeat(1025)}`, 413],
        ['PUT /e/watch', 400],
        ['PUT /e/a%00b', 400],
        ['PUT /e/a%E0', 400],
        ['PUT /e/big?ttl=0', 400],
        ['PUT /e/big?ttl=', 400],
        ['PUT /e/big?tll=5', 400],
        ['PUT /e/big', 400, { headers: { 'if-match': '' } }],
        ['GET /e/big', 404],
      ];
      for (const [line, status, options] of refusals)
        expect(await call(line, options), line).toMatchObject({ status, json: { result: 'failure' } });
    });

    test('expire unless a PUT renews them', async () => {
      const { headers } = await call('PUT /e/lease?ttl=3', { body: 'a' });
      expect((await call('PUT /e/lease?ttl=600', { body: 'a' })).headers.etag).toBe(headers.etag);
      await call('PUT /e/brief?ttl=3', { body: 'a' });
      await expect.poll(async () => (await call('GET /e/brief')).status).toBe(404);
      expect((await call('GET /e/lease')).status).toBe(200);
      expect((await call('PUT /e/brief', { headers: { 'if-none-match': '*' } })).json.action).toBe('create');
    });

    test('give compare-and-set across agents', async () => {
      const race = (headers, round) =>
        Promise.all(
          [0, 1, 2, 3].map((n) =>
            send([rig.first, rig.second][n % 2], 'PUT /e/lock', { headers, body: `${round}${n}` }),
          ),
        );
      const created = await race({ 'if-none-match': '*' }, 'a');
      const { etag } = created.find(({ status }) => status === 200).headers;
      expect((await call('GET /e/lock', { headers: { 'if-none-match': etag } })).status).toBe(304);
      for (const outcomes of [created, await race({ 'if-match': etag }, 'b')]) {
        expect(outcomes.map(({ status }) => status).sort()).toEqual([200, 412, 412, 412]);
      }
      expect((await call('DELETE /e/lock', { headers: { 'if-match': etag } })).status).toBe(412);
      expect((await call('PUT /e/absent', { headers: { 'if-match': '*' } })).status).toBe(412);
    });

    test('cannot be browsed, and show in no log, metric, cache or ordinary dump', async () => {
      await call('PUT /e/hush/path', { body: 'hush-data' });
      await asAdmin('PUT /e/hush/path/tag', { tags: ['quiet'] });
      for (const line of ['GET /ephemerals', 'GET /ephemerals/', 'GET /e/hush', 'GET /e/hush/*'])
        expect((await asAdmin(line)).status).toBe(404);
      const cache = rig.first.options.url
        ? readdirSync(join(rig.first.dataDir, 'cache')).filter((name) => name.endsWith('.snapshot'))
        : [];
      const visible = [
        rig.first.log,
        rig.second.log,
        (await asAdmin('GET /metrics')).text,
        (await rig.first.cli('dump')).stdout,
        ...cache.map((name) => readFileSync(join(rig.first.dataDir, 'cache', name), 'latin1')),
      ];
      expect(visible.join()).not.toMatch(/hush|68757368/);
      expect((await rig.first.cli('dump', '--with-ephemerals')).stdout).toContain('/ephemerals/hush/path');
    });

    test('are closed to web pages and to callers behind a proxy, unless they have a token', async () => {
      await call('PUT /e/private', { body: 'x' });
      const foreign = [
        { host: 'rebound.example:5678' },
        { host: 'localhost.example' },
        { origin: 'https://page.example' },
        { origin: 'null' },
        { origin: 'http://localhost:1' },
        { 'sec-fetch-site': 'cross-site' },
        { 'sec-fetch-site': 'same-site' },
        { 'x-forwarded-for': '192.0.2.1' },
        { forwarded: 'for=192.0.2.1' },
        { 'x-real-ip': '192.0.2.1' },
        { via: '1.1 proxy' },
      ];
      for (const headers of foreign) {
        for (const method of ['GET', 'PUT', 'DELETE'])
          expect((await call(`${method} /e/private`, { headers })).status).toBe(403);
        expect((await call('GET /e/private', { headers, token: rig.token })).text).toBe('x');
      }
      const old = createConnection(Number(new URL(urlOf(rig.first)).port), '127.0.0.1');
      old.write('GET /e/private HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n');
      expect((await old.toArray()).join()).toMatch(/^HTTP\/1.1 403/);
      for (const line of ['PUT /e/private/tag', 'PUT /e/private/%77atch', 'PUT /e/private%2Flink'])
        expect((await call(line, { body: {} })).status).toBe(401);
    });
  });

  test('a wrong method is no route, whatever its body holds', async () => {
    const { status, json } = await call('POST /e/acme/a', { body: 'secret' });
    expect([status, json.result]).toEqual([404, 'failure']);
  });

  test('configurations come back under their media type, and can be listed and deleted', async () => {
    const bodies = [
      ['json', '{"b": 1,  "a": 12345678901234567890}', 'application/json'],
      ['yaml', '# größe\na: 1\n', 'application/yaml'],
      ['xml', '<a/>', 'application/xml'],
      ['string', '', 'text/plain'],
    ];
    for (const [format, body, type] of bodies) {
      expect((await asAdmin(`PUT /configurations/as-${format}`, { format, body })).json).toMatchObject({
        action: 'create',
        name: `as-${format}`,
      });
      const { text, headers } = await call(`GET /configurations/as-${format}`, { token: rig.token });
      expect([text, headers['content-type'], headers['x-content-type-options']]).toEqual([
        body,
        `${type}; charset=utf-8`,
        'nosniff',
      ]);
    }
    for (const body of [
      { format: 'toml', body: '' },
      { format: 'json', body: '{' },
      { format: 'yaml', body: 'a: [' },
      { format: 'xml' },
      'x',
    ]) {
      expect((await asAdmin('PUT /configurations/as-json', body)).status).toBe(400);
    }
    const broken = await asAdmin('PUT /configurations/as-yaml', {
      format: 'yaml',
      body: `a: 1\n${']'.repeat(999)}`,
    });
    expect(broken.json.error_message).toMatch(/not valid yaml: .* at line 2\.$/);
    const large = { format: 'yaml', body: ']'.repeat(200_000) };
    expect((await asAdmin('PUT /configurations/as-yaml', large)).status).toBe(200);
    await asAdmin('DELETE /configurations/as-xml');
    expect(Object.keys((await asAdmin('GET /configurations')).json)).toEqual([
      'as-json',
      'as-string',
      'as-yaml',
    ]);
  });

  test("tags and links list the members that the caller's token may see, and go with their node", async () => {
    const acme = await makeToken(rig.first, { role: 'read', nodePrefix: 'acme' });
    await asAdmin('PUT /configurations/shared', { format: 'json', body: { a: 1 } });
    for (const path of ['/e/acme/a', '/e/acme2/a']) await call(`PUT ${path}`);
    for (const path of ['/e/acme/a', '/e/acme2/a', '/configurations/shared']) {
      expect((await asAdmin(`PUT ${path}/tag`, { tags: ['live', 'eu'] })).json.tags).toEqual(['eu', 'live']);
      await asAdmin(`PUT ${path}/link`, { link_name: 'all' });
    }
    const members = async (line, token) => {
      const { ephemerals = [], configurations = [] } = (await call(line, { token })).json;
      return [...ephemerals.map(({ path }) => path), ...configurations.map(({ name }) => name)];
    };
    expect(await members('GET /links/all', rig.token)).toEqual(['/acme/a', '/acme2/a', 'shared']);
    expect(await members('GET /tags/live', acme)).toEqual(['/acme/a']);
    await asAdmin('DELETE /configurations/shared/tag', { tags: 'live' });
    await call('DELETE /e/acme/a');
    await call('PUT /e/acme/a');
    expect(await members('GET /tags/live', rig.token)).toEqual(['/acme2/a']);
    expect((await asAdmin('PUT /e/nowhere/tag', { tags: ['x'] })).status).toBe(404);
    expect(
      (await asAdmin('PUT /e/acme/a/tag', { tags: Array.from({ length: 65 }, (_, n) => `${n}`) })).status,
    ).toBe(507);
  });

  describeNodeAccess(rig);
}
