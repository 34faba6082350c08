// The last release stores one of everything, and today's code must find all of it and go on from there.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe } from 'vitest';
import { type Scene, test } from '../faults/scene.ts';
import { embeddedDataDir } from '../support/agent.ts';
import { createDatabase, databaseIfAny, hasPostgres } from '../support/postgres.ts';
import { buildRelease, hasRelease } from '../support/release.ts';
import { Site, startEndpoint } from './site.ts';

const AWKWARD = { z: 'é😀\\ "\u0000', a: [1.5, null, {}] };

async function fill(scene: Scene, site: Site, hooks: string) {
  const domains = [{ name: 'country', ignoreCase: true }, 'tenant'];
  const shop = await site.connect('shop', { domains, create: true, actor: 'founder' });
  await shop.setParents('country', { ch: 'dach' });
  const early = await shop.put({ fee: 1, banner: 'Hello', gone: true }, { message: 'Open the shop' });
  await shop.set('fee', 2, { description: 'In francs' });
  await shop.set('fee', 3, { pattern: { country: 'DACH' } });
  await shop.set('awkward', AWKWARD, { pattern: { tenant: 'a|b' } });
  await shop.set('sale', true, { ttlSeconds: 86_400 });
  await shop.delete('gone');
  await shop.put({ fee: 4, fresh: 1 }, { changeSet: 'clean' });
  await shop.set('banner', 'Draft', { changeSet: 'overtaken' });
  await shop.set('banner', 'Edited');
  await shop.addDomains(['plan'], { before: 'tenant' });

  const locales = scene.folder();
  const files = {
    'en.json': '{"greeting": "Hello {name}", "pay": "Pay", "old": "Old"}',
    'pt_BR.json': '{"greeting": "Olá {name}", "pay": "Pagar"}',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(locales, name), text);
  const importing = ['import', 'texts', locales, '--source', 'web', '--source-language', 'en'];
  const [admin, narrow] = await Promise.all([
    site.run('token', 'create', 'ops', '--role', 'admin'),
    site.run('token', 'create', 'reader', '--namespace', 'texts'),
    site.run('schema', 'set', 'shop', 'fee', '{"type":"integer"}'),
    site.run('retention', '--days', '400', '--changes', '6000000'),
    site.run(...importing),
  ]);
  await (await site.connect('texts')).set('pay', 'Pay now');

  for (const [method, path, body] of [
    ['PUT', '/ephemerals/locks/backup?ttl=86400', 'web1'],
    ['PUT', '/configurations/mailer', { format: 'yaml', body: 'workers: 4' }],
    // The last release kept a trailing slash as part of the name.
    ['PUT', '/ephemerals/slashed/', 'kept'],
    ['PUT', '/configurations/mailer/tag', { tags: ['production'] }],
    ['PUT', '/ephemerals/locks/backup/link', { link_name: 'nightly' }],
    ['POST', '/watches', { path: '/configurations/mailer', endpoint: `${hooks}/nodes` }],
    ['POST', '/watches', { path: '/namespaces/shop/fee*', endpoint: `${hooks}/fees` }],
    // The endpoint refuses this event, so it stays in the backlog.
    ['PUT', '/configurations/mailer', { format: 'yaml', body: 'workers: 5' }],
  ] as const)
    await site.request(admin, method, path, body);
  return { admin, narrow, importing, locales, early: early.revision };
}

type Filled = Awaited<ReturnType<typeof fill>>;

/** All that can be read, through the site's own release. */
async function observe(site: Site, { admin }: Filled) {
  const get = (path) => site.request(admin, 'GET', path);
  const namespaces = {};
  for (const name of ['shop', 'texts']) {
    const service = await site.connect(name);
    const entries = service.fetch('*');
    const keys = ['gone', ...new Set(entries.map(({ key }) => key))];
    namespaces[name] = {
      entries,
      domains: service.domainDefinitions,
      histories: await Promise.all(keys.map((key) => service.history(key))),
      descriptions: await Promise.all(keys.map((key) => service.description(key))),
    };
    await service.close();
  }
  const [schemas, tokens, retention] = await Promise.all([
    site.json('schema', 'list', 'shop'),
    site.json('token', 'list'),
    site.json('retention'),
  ]);
  const watches = Object.values<object>(JSON.parse(await get('/watches'))).flat();
  return {
    namespaces,
    schemas,
    tokens,
    retention,
    coverage: JSON.parse(await get('/v1/namespaces/texts/coverage')),
    nodes: await Promise.all(
      ['/ephemerals/locks/backup', '/ephemerals/slashed/', '/configurations/mailer'].map(get),
    ),
    labels: (await Promise.all(['/tags/production', '/links/nightly'].map(get))).map((text) =>
      JSON.parse(text),
    ),
    watches: watches.map(({ id, path, endpoint }) => `${id} ${path} ${endpoint}`).sort(),
  };
}

async function expectToGoOn(expect, site: Site, filled: Filled, endpoint) {
  const { admin, narrow, importing, locales, early } = filled;
  const [shop, texts] = await Promise.all([site.connect('shop'), site.connect('texts')]);
  expect([shop.get('fee', { country: 'CH' }), shop.get('awkward', { tenant: 'a|b' })]).toEqual([3, AWKWARD]);
  await expect(shop.set('fee', 'free')).rejects.toMatchObject({ code: 'SCHEMA_VIOLATION' });
  await expect(shop.publishChangeSet('overtaken')).rejects.toMatchObject({ code: 'VERSION_CONFLICT' });
  await shop.publishChangeSet('clean');
  await shop.set('banner', 'Again', { ifVersion: shop.getEntry('banner').version });
  expect([shop.get('fee'), shop.get('fresh')]).toEqual([4, 1]);

  const statuses = ['texts', 'shop'].map(
    async (name) => (await site.fetch(narrow, 'GET', `/v1/namespaces/${name}/entries`)).ok,
  );
  expect(await Promise.all(statuses)).toEqual([true, false]);
  await site.request(admin, 'PUT', '/configurations/mailer', { format: 'yaml', body: 'workers: 6' });
  await expect
    .poll(() => endpoint.events.map(({ data, value }) => data ?? value), { timeout: 60_000 })
    .toEqual(expect.arrayContaining(['workers: 6', 4]));

  // Only the manifest can tell an edit from a conflict, and knows what may be pruned.
  await texts.sync();
  const { revision } = texts;
  expect(await site.run(...importing)).toContain('4 unchanged, 1 kept');
  await texts.sync();
  expect(texts.revision).toBe(revision);
  writeFileSync(join(locales, 'en.json'), '{"greeting": "Hi {name}", "pay": "Pay"}');
  await site.run(...importing, '--prune', '--yes');
  await texts.sync();
  expect(['greeting', 'pay', 'old'].map((key) => texts.get(key))).toEqual([
    'Hi {name}',
    'Pay now',
    undefined,
  ]);

  const preview = (name) => site.json('rollback', name, '--to', String(early), '--dry-run');
  expect(await preview('texts')).toMatchObject({ lacksSettings: true });
  await site.run('rollback', 'shop', '--to', String(early), '--yes');
  await shop.sync();
  expect(shop.fetch('*').map(({ key, value }) => [key, value])).toEqual([
    ['banner', 'Hello'],
    ['fee', 1],
    ['gone', true],
  ]);
  expect(shop.domainDefinitions[0].parents).toEqual({ ch: 'dach' });
}

describe.skipIf(!hasRelease).concurrent("today's code opens what the last release wrote", () => {
  beforeAll(buildRelease, 600_000);

  for (const kind of ['a Postgres store', 'an embedded store', 'a dump']) {
    test.skipIf(kind === 'a Postgres store' && !hasPostgres)(kind, async ({ scene, expect }) => {
      const endpoint = await startEndpoint(scene);
      const url = kind === 'an embedded store' ? undefined : await databaseIfAny();
      const released = await new Site(scene).start('released', { url }, endpoint.origin);
      const filled = await fill(scene, released, endpoint.origin);
      const before = await observe(released, filled);
      expect([before.namespaces.shop.entries.length, before.watches.length]).toEqual([8, 2]);
      const dump = join(scene.folder(), 'dump.jsonl');
      if (kind === 'a dump') await released.run('dump', dump, '--with-ephemerals');
      await released.agent.stop();

      endpoint.isOpen = true;
      const fresh = async () =>
        hasPostgres ? { url: await createDatabase() } : { dataDir: embeddedDataDir() };
      const place = kind === 'a dump' ? await fresh() : { url, dataDir: released.agent.dataDir };
      const site = await new Site(scene).start('today', place, endpoint.origin);
      if (kind === 'a dump') await site.run('restore', dump, '--yes');
      expect(await observe(site, filled)).toMatchObject(before);

      await expectToGoOn(expect, site, filled, endpoint);
      // A dump holds no backlog.
      expect(endpoint.events.some(({ data }) => data === 'workers: 5')).toBe(kind !== 'a dump');
      await site.run('dump', dump);
      await site.run('restore', dump, '--yes');
    });
  }
});
