import { describe, expect, test } from 'vitest';
import { setUpNamespace } from './v1.ts';

export function describeV1Writes(rig) {
  const setUp = (grant = {}) => setUpNamespace(rig.first, grant);

  describe('/v1 writes', () => {
    test('where lists, recalls and deletes every entry that names a value, and a mistake deletes nothing', async () => {
      const { service, call } = await setUp();
      for (const pattern of ['*|acme', 'de|acme', 'de|other']) await service.set('greeting', 1, { pattern });
      const patternsIn = async (line, list) => (await call(line)).json[list].map(({ pattern }) => pattern);
      const { next } = (await call('GET /entries?where.tenant=acme&limit=1')).json;
      expect(await patternsIn('GET /entries?where.tenant=acme', 'entries')).toEqual(['*|acme', 'de|acme']);
      expect(await patternsIn(`GET /entries?where.tenant=acme&after=${next}`, 'entries')).toEqual([
        'de|acme',
      ]);
      expect(await patternsIn('GET /entries?where.tenant=acme&where.language=DE', 'entries')).toEqual([
        'de|acme',
      ]);
      expect(await patternsIn('GET /history?where.tenant=acme', 'records')).toEqual(['de|acme', '*|acme']);
      const mistakes = [
        '',
        'glob=',
        'pattern=',
        'tenant=acme',
        'where.tenant=',
        'where.tennant=acme',
        'where.__proto__=a',
        'where.tenant=a&where.tenant=b',
      ];
      for (const query of mistakes) expect((await call(`DELETE /entries?${query}`)).status, query).toBe(400);
      expect((await call('DELETE /entries?glob=*', { body: { where: { tenant: 'acme' } } })).status).toBe(
        400,
      );
      expect((await call('DELETE /entries?where.tenant=acme')).json.changed).toBe(2);
      expect(await patternsIn('GET /entries?glob=greeting', 'entries')).toEqual(['*', 'de', 'de|other']);
      expect((await call('DELETE /entries?glob=g*')).json.changed).toBe(3);
    });

    test('take If-Match and If-None-Match as RFC 9110 has them', async () => {
      const { call } = await setUp();
      let value = 0;
      const statusOf = async (name, header, line = 'PUT /entry?key=greeting') => {
        const { etag } = (await call('GET /entry?key=greeting')).headers;
        const body = line.startsWith('PUT') ? { value: value++ } : undefined;
        return (await call(line, { body, headers: { [name]: header.replace('TAG', etag) } })).status;
      };
      const cases = [
        [200, 'if-match', '*'],
        [412, 'if-match', '*', 'PUT /entry?key=absent'],
        [412, 'if-match', '*', 'DELETE /entry?key=absent'],
        [200, 'if-match', '"other", TAG'],
        [412, 'if-match', 'W/TAG'],
        [412, 'if-none-match', '"other", W/TAG'],
        [200, 'if-none-match', '"other"'],
        [200, 'if-match', '*', 'DELETE /entry?key=greeting'],
      ];
      for (const [status, ...asked] of cases) expect(await statusOf(...asked), asked.join(' ')).toBe(status);
    });

    test('never ignore a condition that a route cannot test', async () => {
      const { call } = await setUp();
      const headers = { 'if-match': '"1-00000000"' };
      expect((await call('DELETE /entries?glob=*', { headers })).status).toBe(400);
      const body = { operations: [{ op: 'delete', key: 'greeting' }] };
      expect((await call('POST /batch', { headers, body })).status).toBe(400);
      expect((await call('GET /entry?key=greeting')).status).toBe(200);
    });

    test("only rebase clears a draft's conflict, and an unknown change set cannot be published", async () => {
      const { service, call } = await setUp();
      const stage = (body) => call('PUT /entry?key=greeting&changeSet=next', { body });
      const publish = async () => (await call('POST /change-sets/next/publish')).status;
      expect(await publish()).toBe(404);
      await stage({ value: 'draft' });
      await service.set('greeting', 'Hello!');
      await stage({ value: 'edited' });
      expect(await publish()).toBe(409);
      await stage({ value: 'edited', rebase: true });
      expect(await publish()).toBe(200);
    });

    test('unchangedSince holds a bulk write to what its caller has seen', async () => {
      const { service, call } = await setUp();
      const { revision } = await service.set('greeting', 'seen', { changeSet: 'next' });
      await service.set('greeting', 'unseen', { changeSet: 'next' });
      const writes = (unchangedSince) => [
        ['POST /change-sets/next/publish', { unchangedSince }],
        [`DELETE /change-sets/next?unchangedSince=${unchangedSince}`],
        [`DELETE /entries?glob=*&unchangedSince=${unchangedSince}`],
        ['POST /rollback', { revision, key: 'greeting', unchangedSince }],
      ];
      for (const [line, body] of writes(revision))
        expect((await call(line, { body })).status, line).toBe(409);
      const [[line, body]] = writes(
        Number((await call('GET /change-sets/next')).headers['keyfall-revision']),
      );
      expect((await call(line, { body })).status).toBe(200);
    });

    test("history shows a change of the namespace's settings, and a whole rollback undoes it", async () => {
      const { service, call } = await setUp({ role: 'admin' });
      const { revision } = service;
      await service.setParents('language', { gsw: 'de' });
      const setting = { setting: 'parents', domain: 'language', child: 'gsw', key: '' };
      expect((await call('GET /history?limit=1')).json.records).toMatchObject([
        { ...setting, newValue: 'de' },
      ]);
      const preview = (await call('POST /rollback', { body: { revision, dryRun: true } })).json;
      expect(preview).toMatchObject({ settings: 1, changes: [setting] });
      await call('POST /rollback', { body: { revision, unchangedSince: preview.asOf } });
      expect((await call('GET /resolve?key=greeting&language=gsw')).json.value).toBe('Hello');
    });
  });
}
