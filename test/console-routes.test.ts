import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeToken, send, startHttpAgent } from './http/client.ts';
import type { TestAgent } from './support/agent.ts';
import { openService } from './support/clients.ts';

let agent: TestAgent;
let token: string;

beforeAll(async () => {
  agent = await startHttpAgent({});
  token = await makeToken(agent, { name: 'reader', role: 'read' });
});
afterAll(() => agent?.destroy());

async function setUp(entries, domains = ['language', 'country', 'tenant']) {
  const service = await openService(agent, { domains });
  await service.batch(entries.map(([key, pattern, value]) => ({ op: 'set', key, pattern, value })));
  const get = (path) => send(agent, `GET /v1/namespaces/${service.namespace}/${path}`, { token });
  const keys = async (query) =>
    (await get(`keys?${new URLSearchParams(query)}`)).json.keys.map(({ key }) => key);
  return { service, get, keys };
}

test('the page is public, runs only its own script and cannot be framed', async () => {
  for (const path of ['/console', '/console/main.js', '/console/style.css', '/console/icon.svg']) {
    const { status, headers } = await send(agent, `GET ${path}`);
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
  }
  expect((await send(agent, 'GET /console/')).headers.location).toBe('../console');
  expect((await send(agent, 'GET /openapi.json', { token })).text).not.toContain('/console');
  expect((await send(agent, 'GET /v1/token', { token })).json).toEqual({ name: 'reader', role: 'read' });
});

test('a search finds literal text in keys and values, in any case, and follows changes', async () => {
  const { service, get, keys } = await setUp([
    ['a.b', '*', 'say "hi"'],
    ['axb', '*', { limit: 250 }],
    ['long', 'de', `${'x'.repeat(500)} ÄRGER`],
    ['long', 'fr', 'autre'],
  ]);
  expect(await keys({ search: 'A.B' })).toEqual(['a.b']);
  expect(await keys({ search: 'y "hi' })).toEqual(['a.b']);
  expect(await keys({ search: '250' })).toEqual(['axb']);
  expect(await keys({ search: '([\\' })).toEqual([]);
  expect((await get('keys?search=%C3%A4rger')).json.keys).toEqual([
    { key: 'long', entries: 2, samples: [{ pattern: 'de', text: `…${'x'.repeat(23)} ÄRGER` }] },
  ]);
  await service.set('new', 250);
  expect(await keys({ search: '250' })).toEqual(['axb', 'new']);
});

test('pages by offset hold every key once', async () => {
  const names = Array.from({ length: 256 }, (_, index) => `key${1000 + index}`);
  const { get, keys } = await setUp(names.map((key) => [key, '*', 1]));
  const pages = await Promise.all([0, 100, 200, 300].map((offset) => keys({ offset })));
  expect(pages.flat()).toEqual(names);
  expect((await get('keys?limit=1')).json).toMatchObject({ total: 256, keys: [{ key: 'key1000' }] });
  expect((await get('keys?offset=-1')).status).toBe(400);
});

test('coverage and gaps agree with keyfall check', async () => {
  const { service, get, keys } = await setUp([
    ...['a', 'b', 'c'].map((key) => [key, '*', key]),
    ['a', 'de', 'a'],
    ['b', 'de|CH', 'b'],
    ['c', 'de|*|acme', 'c'],
    ['stray', 'fr', 'x'],
  ]);
  await service.set('b', 'staged', { pattern: 'de', changeSet: 'draft' });
  const { json } = await get('coverage');
  expect(json.coverage.map(({ locale, missing }) => `${locale} ${missing}`)).toEqual([
    'de 2',
    'de-CH 1',
    'fr 3',
  ]);
  expect(JSON.parse((await agent.cli('check', service.namespace, '--json')).stdout)).toMatchObject(json);
  expect(await keys({ missing: 'de' })).toEqual(['b', 'c']);
  expect(await keys({ missing: 'de_ch' })).toEqual(['c']);
  expect(await keys({ missing: 'fr', search: 'b' })).toEqual(['b']);

  const settings = await setUp([['a', '*', 1]], ['tenant']);
  expect((await settings.get('coverage')).json.code).toBe('UNKNOWN_DOMAIN');
});
