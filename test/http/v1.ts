import { describe, expect, test } from 'vitest';
import { openService } from '../support/clients.ts';
import { makeToken, openEvents, send } from './client.ts';

/** A namespace with a greeting, and a function that calls its routes. */
export async function setUpNamespace(agent, grant = {}) {
  const service = await openService(agent);
  await service.put({ greeting: 'Hello', 'limits/rate': 5 });
  await service.set('greeting', 'Hallo', { pattern: 'de' });
  const base = `/v1/namespaces/${service.namespace}`;
  const token = await makeToken(agent, { role: 'write', namespace: service.namespace, ...grant });
  const call = (line, options = {}) => send(agent, line.replace(' ', ` ${base}`), { token, ...options });
  return { service, base, token, call };
}

export function describeV1(rig) {
  const setUp = (grant = {}) => setUpNamespace(rig.first, grant);

  describe('/v1', () => {
    test('resolves and explains, from a query or from JSON', async () => {
      const { service, call } = await setUp({ role: 'read' });
      await service.set('greeting', 'Entwurf', { pattern: 'de', changeSet: 'next' });
      const { json, headers } = await call('GET /resolve?key=greeting&language=DE&tenant=');
      expect([json, headers['keyfall-status']]).toEqual([
        service.getEntry('greeting', { language: 'de' }),
        'live',
      ]);
      expect((await call('GET /resolve?key=greeting&context.language=de&changeSet=next')).json.value).toBe(
        'Entwurf',
      );
      expect(
        (await call('POST /resolve', { body: { key: 'greeting', context: { language: null, tenant: 7 } } }))
          .json.value,
      ).toBe('Hello');
      expect((await call('POST /bundle', { body: { glob: 'g*', context: 'de|' } })).json).toEqual({
        values: { greeting: 'Hallo' },
      });
      expect((await call('GET /explain?key=greeting&language=fr')).json).toEqual({
        ...service.explain('greeting', { language: 'fr' }),
        loserCount: 2,
      });
      const refusals = [
        ['?key=nope', 404],
        ['?key=greeting&langauge=de', 400],
        ['?key=greeting&language=de&language=fr', 400],
        ['', 400],
      ];
      for (const [query, status] of refusals)
        expect(await call(`GET /resolve${query}`)).toMatchObject({
          status,
          json: { code: expect.any(String) },
        });
    });

    test("a bundle's ETag depends on its answer, on any agent, and an expired entry is not in it", async () => {
      const { service, base, token, call } = await setUp();
      const { headers, json } = await call('GET /bundle?language=de');
      expect(json).toEqual({ values: { greeting: 'Hallo', 'limits/rate': 5 } });
      const poll = async (agent) =>
        (
          await send(agent, `GET ${base}/bundle?language=de`, {
            token,
            headers: { 'if-none-match': headers.etag },
          })
        ).status;
      await service.set('greeting', 'Salut', { pattern: 'fr' });
      const inFrench = () => send(rig.second, `GET ${base}/resolve?key=greeting&language=fr`, { token });
      await expect.poll(async () => (await inFrench()).json.value).toBe('Salut');
      expect(await poll(rig.second)).toBe(304);
      await service.set('limits/rate', 6, { pattern: 'de', ttlSeconds: 3 });
      expect(await poll(rig.first)).toBe(200);
      await expect.poll(() => poll(rig.first)).toBe(304);
    });

    test('writes entries on condition, as the token, and never widens a write by mistake', async () => {
      const { service, call } = await setUp({ name: `deploy ${Math.random()}` });
      const entry = '/entry?key=greeting&pattern=de';
      const { etag } = (await call(`GET ${entry}`)).headers;
      const written = await call(`PUT ${entry}`, {
        body: { value: null, message: 'why' },
        headers: { 'if-match': etag },
      });
      expect((await call(`GET ${entry}`)).headers.etag).toBe(written.headers.etag);
      expect(await call(`DELETE ${entry}`, { headers: { 'if-match': etag } })).toMatchObject({
        status: 412,
        json: { value: null, version: written.json.version },
      });
      expect(
        (await call(`PUT ${entry}`, { body: { value: 1 }, headers: { 'if-none-match': '*' } })).status,
      ).toBe(412);
      const mistakes = [
        ['PUT /entry?key=greeting&pattern=', { value: 1 }],
        ['PUT /entry?key=greeting&language=de', { value: 1 }],
        ['PUT /entry?key=greeting', { value: 1, pattern: 'de' }],
        ['PUT /entry?key=greeting', '{"value": 12345678901234567890}'],
        ['PUT /entry?key=greeting', '{"value": '],
        ['DELETE /entry?key=greeting', { pattern: 'de' }],
        ['POST /batch', { operations: [{ op: 'delete', key: 'greeting', pattern: null }] }],
        ['POST /batch', { operations: [{ op: 'delete', key: 'greeting', pattern: { tenant: '' } }] }],
      ];
      for (const [line, body] of mistakes) expect((await call(line, { body })).status, line).toBe(400);
      await service.sync();
      expect(service.get('greeting')).toBe('Hello');
      expect((await call('GET /history?limit=1')).json).toMatchObject({
        records: [{ actor: expect.stringMatching(/^deploy/), message: 'why', oldValue: 'Hallo' }],
      });
    });

    test('applies a batch once, pages through entries, publishes a change set and rolls a key back', async () => {
      const { service, call } = await setUp();
      const before = service.revision;
      const operations = ['greeting', '__proto__'].map((key) => ({
        op: 'set',
        key,
        value: 'Hi',
        changeSet: 'a/b',
        ifAbsent: true,
      }));
      const batch = () =>
        call('POST /batch', { body: { operations }, headers: { 'idempotency-key': 'one' } });
      expect((await batch()).json).toEqual((await batch()).json);
      const listed = [];
      for (let after = ''; after !== undefined; ) {
        const { entries, next } = (await call(`GET /entries?limit=2${after}`)).json;
        listed.push(...entries);
        after = next && `&after=${next}`;
      }
      await service.set('greeting', 'Hello!');
      expect(listed.map(({ key, pattern }) => key + pattern)).toEqual(
        service.fetch('*').map(({ key, pattern }) => key + pattern),
      );
      expect((await call('GET /change-sets')).json).toEqual({ changeSets: [{ name: 'a/b', entries: 2 }] });
      expect((await call('GET /change-sets/a%2Fb')).json.changes).toMatchObject([
        { isInConflict: false },
        { isInConflict: true, live: { value: 'Hello!' } },
      ]);
      expect((await call('POST /change-sets/a%2Fb/publish')).status).toBe(409);
      await call('POST /change-sets/a%2Fb/publish', { body: { force: true } });
      expect((await call('GET /resolve?key=greeting')).json.value).toBe('Hi');
      expect((await call('POST /rollback', { body: { revision: before } })).status).toBe(403);
      await call('POST /rollback', { body: { revision: before, key: 'greeting' } });
      expect((await call('GET /resolve?key=greeting')).json.value).toBe('Hello');
    });

    test('streams changes, and resumes on another agent with nothing missed', async () => {
      const { service, base, token } = await setUp({ role: 'read' });
      const first = await openEvents(rig.first, `${base}/events?glob=g*`, token);
      await expect.poll(() => first.events.map(({ event }) => event)).toEqual(['reset', 'status']);
      await service.put({ greeting: 'line\n\ndata: 1', other: 1 }, { pattern: 'fr' });
      await expect
        .poll(() => first.named('change'))
        .toMatchObject([
          {
            data: { changes: [{ action: 'set', key: 'greeting', pattern: 'fr', value: 'line\n\ndata: 1' }] },
          },
        ]);
      first.close();
      await service.set('greeting', 1);
      await service.delete('greeting');
      const second = await openEvents(rig.second, `${base}/events`, token, first.named('change')[0].id);
      await expect
        .poll(() => second.named('change').map(({ data }) => data.changes[0].action))
        .toEqual(['set', 'delete']);
      expect(second.named('reset')).toEqual([]);
      await service.addDomains(['plan']);
      await expect.poll(() => second.named('reset')).toHaveLength(1);
    });

    test('refuses a body that is nested too deeply, with an Idempotency-Key too', async () => {
      const { call } = await setUp();
      const put = (depth) =>
        call('PUT /entry?key=deep', {
          body: `{"value":${'['.repeat(depth)}${']'.repeat(depth)}}`,
          headers: { 'idempotency-key': 'same' },
        });
      expect(await put(100_000)).toMatchObject({
        status: 413,
        json: { message: expect.stringContaining('nested') },
      });
      // The same key with another body is another request.
      expect([(await put(64)).json.changed, (await put(63)).json.changed]).toEqual([1, 1]);
      expect((await call('GET /entry?key=deep')).text).toContain(`:${'['.repeat(63)}]`);
    });

    test('names the operation of a batch that is wrong, and documents its shape', async () => {
      const { call, token } = await setUp();
      const operations = [
        { op: 'delete', key: 'greeting' },
        { op: 'set', key: 'a', value: 1, keepExpiry: true },
      ];
      expect(await call('POST /batch', { body: { operations } })).toMatchObject({
        status: 400,
        json: { message: expect.stringMatching(/operations\/1 .*keepExpiry/) },
      });
      const { paths } = (await send(rig.first, 'GET /openapi.json', { token })).json;
      expect(JSON.stringify(paths['/v1/namespaces/{namespace}/batch'])).toContain('ttlSeconds');
    });
  });

  describe('tokens', () => {
    test('every route in the OpenAPI document but health and open nodes needs one, in its scope and role', async () => {
      const { base } = await setUp();
      const [reader, stranger] = [
        await makeToken(rig.first, { role: 'read' }),
        await makeToken(rig.first, { namespace: 'elsewhere' }),
      ];
      const { paths, openapi } = (await send(rig.first, 'GET /openapi.json', { token: reader })).json;
      const lines = Object.entries(paths).flatMap(([path, methods]) =>
        Object.keys(methods).map(
          (method) =>
            `${method.toUpperCase()} ${path.replace('/v1/namespaces/{namespace}', base).replace(/\{.*\}/, 'x')}`,
        ),
      );
      expect([openapi, lines.length > 35]).toEqual(['3.1.0', true]);
      const linesWhere = async (candidates, token, isWanted) => {
        const statuses = await Promise.all(
          candidates.map(async (line) => (await send(rig.first, line, { token })).status),
        );
        return candidates.filter((_, index) => isWanted(statuses[index])).sort();
      };
      const open = [
        'DELETE /ephemerals/x',
        'GET /ephemerals/x',
        'GET /healthz',
        'GET /readyz',
        'PUT /ephemerals/x',
      ];
      expect(await linesWhere([...lines, 'GET /openapi.json'], '', (status) => status !== 401)).toEqual(open);
      expect(await linesWhere(lines, 'kf_wrong', (status) => status !== 401)).toEqual([
        'GET /healthz',
        'GET /readyz',
      ]);
      const scoped = lines.filter(
        (line) => line.includes(base) || /ephemerals\/|configurations\/|metrics/.test(line),
      );
      expect(await linesWhere(scoped, stranger, (status) => status !== 403)).toEqual([]);
      const writes = lines.filter((line) => !/^GET|resolve|bundle|explain|ofrep/.test(line));
      expect(await linesWhere(writes, reader, (status) => status !== 403)).toEqual([]);
    });

    test('for one namespace learn nothing of the others, even once theirs is deleted', async () => {
      const other = (await setUp()).service.namespace;
      const { service, base, token, call } = await setUp({ role: 'admin' });
      const { paths } = (await send(rig.first, 'GET /openapi.json', { token })).json;
      const stream = await openEvents(rig.first, `${base}/events`, token);
      const askAll = async () => {
        const lines = Object.entries(paths).flatMap(([path, methods]) =>
          Object.keys(methods)
            .map((method) => `${method.toUpperCase()} ${path.replace('/v1/namespaces/{namespace}', base)}`)
            .filter((line) => line !== `PUT ${base}` && !line.endsWith('/events')),
        );
        const bodies = [undefined, { key: 'k' }, { value: 1 }, { operations: [] }, { revision: 1 }];
        const answers = lines.flatMap((line) =>
          (line.startsWith('GET') ? [undefined] : bodies).map((body) => {
            const query = /entry$|GET.*(resolve|explain)$/.test(line) ? '?key=k' : '';
            return send(rig.first, line.replace(/\{.*\}/, 'x') + query, { token, body });
          }),
        );
        return (await Promise.all(answers)).map(({ text }) => text).join('\n');
      };
      expect(await askAll()).not.toContain(other);
      await rig.first.cli('namespace', 'delete', service.namespace, '--yes');
      await expect.poll(() => stream.named('error')).toHaveLength(1);
      const refusals = [await askAll(), (await call('GET /events')).text];
      for (const text of refusals) expect(text).toContain('UNKNOWN_NAMESPACE');
      expect(refusals + JSON.stringify(stream.events)).not.toContain(other);
      const probe = async (name) => {
        const { status, text } = await send(rig.first, `GET /v1/namespaces/${name}/bundle`, { token });
        return [status, text];
      };
      expect(await probe(other)).toEqual(await probe('absent'));
    });

    test('are made, listed and revoked by the command line, and are stored only as a hash', async () => {
      const { base } = await setUp();
      const { stdout } = await rig.first.cli('token', 'create', 'cron', '--role', 'write');
      expect(stdout).toMatch(/^kf_[\w-]{43}\n$/);
      const token = stdout.trim();
      const stream = await openEvents(rig.second, `${base}/events`, token);
      const listed = (await rig.first.cli('token', 'list', '--json')).stdout;
      expect(JSON.parse(listed)).toContainEqual({
        name: 'cron',
        role: 'write',
        createdAt: expect.any(String),
      });
      expect(listed + (await rig.first.cli('dump')).stdout + rig.first.log).not.toContain(token);
      expect((await send(rig.second, 'GET /metrics', { token })).text).toMatch(/^keyfall_live 1$/m);
      await rig.first.cli('token', 'revoke', 'cron', '--yes');
      expect((await send(rig.first, 'GET /metrics', { token })).status).toBe(401);
      await expect.poll(() => stream.hasEnded).toBe(true);
      expect((await send(rig.second, 'GET /metrics', { token })).status).toBe(401);
    });
  });
}
