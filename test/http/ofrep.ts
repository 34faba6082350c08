import { OFREPProvider } from '@openfeature/ofrep-provider';
import { OpenFeature } from '@openfeature/server-sdk';
import { describe, expect, onTestFinished, test } from 'vitest';
import { makeToken, send, urlOf } from './client.ts';
import { setUpNamespace } from './v1.ts';

const FLAGS = 'POST /ofrep/v1/evaluate/flags';

export function describeOfrep(rig) {
  const setUp = (grant = {}) => setUpNamespace(rig.first, grant);

  describe('OFREP', () => {
    test("serves OpenFeature's own remote provider", async () => {
      const { service, base, token, call } = await setUp({ role: 'read' });
      await service.put({ on: true, shape: { a: [1] } });
      await service.set('beta', 'neu', { pattern: 'de' });
      onTestFinished(() => OpenFeature.close());
      for (const baseUrl of [urlOf(rig.first), urlOf(rig.first) + base]) {
        await OpenFeature.setProviderAndWait(
          new OFREPProvider({ baseUrl, headers: [['Authorization', `Bearer ${token}`]] }),
        );
        const client = OpenFeature.getClient();
        const context = { targetingKey: 'u1', language: 'de', unrelated: { a: 1 } };
        expect(await client.getStringDetails('greeting', '', context)).toMatchObject({
          value: 'Hallo',
          reason: 'TARGETING_MATCH',
          variant: 'de',
        });
        expect(await client.getNumberDetails('limits/rate', 0)).toMatchObject({ value: 5, reason: 'STATIC' });
        expect([await client.getBooleanValue('on', false), await client.getObjectValue('shape', {})]).toEqual(
          [true, { a: [1] }],
        );
        expect(await client.getBooleanDetails('greeting', false)).toMatchObject({
          value: false,
          errorCode: 'TYPE_MISMATCH',
        });
        expect(await client.getStringValue('beta', 'own', { language: 'fr' })).toBe('own');
        expect(await client.getBooleanDetails('nope', true)).toMatchObject({
          value: true,
          errorCode: 'FLAG_NOT_FOUND',
        });
      }
      const all = (headers = {}) =>
        call('POST /ofrep/v1/evaluate/flags', { body: { context: { language: 'de' } }, headers });
      const { json, headers } = await all();
      expect(json.flags.map(({ key, value }) => [key, value])).toEqual([
        ...service.view({ language: 'de' }).all(),
      ]);
      expect((await all({ 'if-none-match': headers.etag })).status).toBe(304);
    });

    test('a flag without a match has no value, and a key that is only staged is no flag', async () => {
      const { service, call } = await setUp();
      await service.set('beta', true, { pattern: 'de' });
      await service.set('draft', true, { changeSet: 'next' });
      const unmatched = { key: 'beta', reason: 'DEFAULT' };
      const { status, json } = await call(`${FLAGS}/beta`);
      expect([status, json]).toEqual([200, unmatched]);
      expect(await call(`${FLAGS}/draft`)).toMatchObject({
        status: 404,
        json: { key: 'draft', errorCode: 'FLAG_NOT_FOUND' },
      });
      const { flags } = (await call(FLAGS)).json;
      expect([flags[0], flags.map(({ key }) => key)]).toEqual([
        unmatched,
        ['beta', 'greeting', 'limits/rate'],
      ]);
    });

    test('a number above 2^53 selects exactly its own entry, and has no effect outside a domain', async () => {
      const { service, call } = await setUp();
      for (const tenant of ['9007199254740992', '9007199254740993'])
        await service.set('greeting', tenant, { pattern: { tenant } });
      const valueFor = async (attribute) =>
        (await call(`${FLAGS}/greeting`, { body: `{"context":{${attribute}}}` })).json.value;
      expect(await valueFor('"userId":12345678901234567890,"language":"de"')).toBe('Hallo');
      expect(await valueFor('"tenant":9007199254740993')).toBe('9007199254740993');
      expect(await valueFor('"tenant":9007199254740992')).toBe('9007199254740992');
      expect(await valueFor('"tenant":9007199254740992.5')).toBe('Hello');
    });

    test("fails with the protocol's statuses and codes", async () => {
      const { call } = await setUp();
      const failureOf = ({ status, json }) => [status, json.key, json.errorCode];
      const mistakes = [
        ['{"context":', 'PARSE_ERROR'],
        [Buffer.from([0xff]), 'PARSE_ERROR'],
        [{ context: 'de' }, 'INVALID_CONTEXT'],
        ['['.repeat(200), 'GENERAL'],
      ];
      for (const [body, code] of mistakes) {
        expect(failureOf(await call(`${FLAGS}/greeting`, { body }))).toEqual([400, 'greeting', code]);
        expect(failureOf(await call(FLAGS, { body }))).toEqual([400, undefined, code]);
      }
      const token = await makeToken(rig.first);
      const inAbsent = FLAGS.replace(' ', ' /v1/namespaces/absent');
      const lines = [`${inAbsent}/a`, inAbsent, `${FLAGS}/a`, `${FLAGS}/%zz`];
      expect(
        (await Promise.all(lines.map((line) => send(rig.first, line, { token })))).map(failureOf),
      ).toEqual([
        [404, 'a', 'FLAG_NOT_FOUND'],
        [400, undefined, 'GENERAL'],
        [400, 'a', 'GENERAL'],
        [400, undefined, 'GENERAL'],
      ]);
    });
  });
}
