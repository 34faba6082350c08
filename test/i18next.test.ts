import { inMemory } from '@keyfall/sdk';
import { KeyfallBackend } from '@keyfall/sdk/i18next';
import fc from 'fast-check';
import i18next from 'i18next';
import { expect, test } from 'vitest';
import { startNode } from './support/agent.ts';
import { describeBackends } from './support/backends.ts';
import { agentForTest, openService, openSql } from './support/clients.ts';
import { createDatabase, hasPostgres } from './support/postgres.ts';

const DOMAINS = [{ name: 'language', ignoreCase: true }, { name: 'country', ignoreCase: true }, 'partner'];

const ENTRIES = [
  ['title', '*', 'Shop'],
  ['title', 'de', 'Laden'],
  ['title', 'de|AT', 'Geschäft'],
  ['title', 'de|*|acme', 'Acme-Laden'],
  ['menu.open', '*', 'Open'],
  ['menu.close', '*', 'Close'],
  ['menu.close', 'en|*|zenith', 'Leave'],
  ['Ready. Go!', '*', 'Ready, steady, go'],
  ['item_one', '*', '{{count}} item'],
  ['item_other', '*', '{{count}} items'],
  ['title', 'ru', 'Магазин'],
  ['errors:gone', '*', 'Gone'],
  ['errors:gone', 'de', 'Weg'],
  ['__proto__.polluted', '*', 'no'],
].map(([key, pattern, value]) => ({ key, pattern, value }));

async function instanceFor(texts, context, lng = 'de-AT') {
  const instance = i18next.createInstance().use(KeyfallBackend);
  await instance.init({ lng, fallbackLng: 'en', ns: ['translation', 'errors'], backend: { texts, context } });
  return instance;
}

describeBackends('The i18next backend', (open) => {
  test('serves two partners at once, each with its own overrides, and follows edits and deletions', async () => {
    const texts = await open({ domains: DOMAINS, entries: ENTRIES });
    const [acme, zenith] = await Promise.all([
      instanceFor(texts, { partner: 'acme' }),
      instanceFor(texts, { partner: 'zenith' }),
    ]);
    const both = (key, options?) => [acme.t(key, options), zenith.t(key, options)];
    expect(both('title')).toEqual(['Acme-Laden', 'Geschäft']);
    expect(both('menu.close')).toEqual(['Close', 'Leave']);
    expect(both('errors:gone')).toEqual(['Weg', 'Weg']);

    await texts.delete('title', { pattern: 'de|*|acme' });
    await texts.put({ 'menu.close': 'Zu', fresh: 'Neu' }, { pattern: 'de|*|zenith' });
    await texts.deleteKey('errors:gone');
    expect(both('title')).toEqual(['Geschäft', 'Geschäft']);
    expect(both('menu.close')).toEqual(['Close', 'Zu']);
    expect(both('fresh')).toEqual(['fresh', 'Neu']);
    expect(both('errors:gone')).toEqual(['gone', 'gone']);
  });

  test('follows new parents and new domains', async () => {
    const texts = await open({ domains: DOMAINS, entries: ENTRIES });
    const instance = await instanceFor(texts, { partner: 'acme-north' });
    expect(instance.t('title')).toBe('Geschäft');
    await texts.setParents('partner', { 'acme-north': 'acme' });
    expect(instance.t('title')).toBe('Acme-Laden');
    await texts.addDomains(['brand'], { before: 'partner' });
    await texts.set('title', 'Neu', { pattern: { language: 'de', partner: 'acme-north' } });
    expect(instance.t('title')).toBe('Neu');
    await texts.setParents('partner', {});
    await texts.delete('title', { pattern: { language: 'de', partner: 'acme-north' } });
    expect(instance.t('title')).toBe('Geschäft');
  });

  test('falls back for a key that only begins a translated sentence', async () => {
    const entries = [
      { key: 'help.More', pattern: '*', value: 'More' },
      { key: 'help.More...', pattern: 'de', value: 'Mehr …' },
      { key: 'help.More. Now', pattern: 'de', value: 'Mehr. Jetzt' },
    ];
    const instance = await instanceFor(await open({ domains: DOMAINS, entries }), {}, 'de');
    expect(entries.map(({ key }) => instance.t(key))).toEqual(['More', 'Mehr …', 'Mehr. Jetzt']);
  });

  test("hands over only a language's own entries, so that an English fallback keeps English plurals", async () => {
    const instance = await instanceFor(await open({ domains: DOMAINS, entries: ENTRIES }), {}, 'ru');
    expect(instance.getResourceBundle('ru', 'translation')).toEqual({ title: 'Магазин' });
    expect(instance.t('item', { count: 21 })).toBe('21 items');
    expect(instance.t('menu', { returnObjects: true })).toEqual({ open: 'Open', close: 'Close' });
    expect([instance.t('Ready. Go!'), {}.polluted]).toEqual(['Ready, steady, go', undefined]);
    await instance.changeLanguage('de');
    expect(instance.t('title')).toBe('Laden');
  });
});

test('an instance that has followed edits has the bundles of one that starts after them', async () => {
  const key = fc
    .array(fc.constantFrom('a', 'b', ' c', ''), { minLength: 1, maxLength: 3 })
    .map((names) => names.join('.') || 'translation:a');
  const edit = fc.record({ key, value: fc.constantFrom(undefined, undefined, 'x', 'y', { z: 1 }) });
  const writes = fc.array(fc.array(edit, { minLength: 1, maxLength: 5 }), { maxLength: 15, size: 'max' });
  const property = fc.asyncProperty(writes, async (history) => {
    const texts = inMemory({ domains: DOMAINS });
    const following = await instanceFor(texts, {}, 'en');
    for (const edits of history) {
      await texts.batch(
        edits.map(({ key, value }) => (value ? { op: 'set', key, value } : { op: 'delete', key })),
      );
      expect(following.store.data).toEqual((await instanceFor(texts, {}, 'en')).store.data);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test.skipIf(!hasPostgres)('a new source language takes over the default texts', async () => {
  const agent = await agentForTest({ url: await createDatabase() }).start();
  const texts = await openService(agent, { domains: DOMAINS });
  await texts.set('title', 'Hotel');
  const instance = await instanceFor(texts, {}, 'de');
  const bundles = () => ['en', 'de'].map((language) => instance.getResourceBundle(language, 'translation'));
  expect(bundles()).toEqual([{ title: 'Hotel' }, {}]);
  await (await openSql(agent.options.url)).query(
    `UPDATE keyfall.namespaces SET translations = '{"sourceLanguage": "de", "syntaxes": {"": "i18next"}}'`,
  );
  await expect.poll(bundles).toEqual([{}, { title: 'Hotel' }]);
});

test('a large write reaches a language whole, with the edits that follow it', async () => {
  const keys = Array.from({ length: 5000 }, (_, index) => `page${index % 50}.text${index}`);
  const all = (value) => Object.fromEntries(keys.map((key) => [key, value]));
  const texts = inMemory({ domains: DOMAINS });
  await texts.put(all('old'));
  const instance = await instanceFor(texts, {}, 'en');
  const seen = new Set();
  const look = () => [keys[1], keys[2500], keys.at(-1)].map((key) => instance.t(key)).join();
  let announced = 0;
  instance.store.on('added', () => announced++);
  await texts.put(all('new'));
  await texts.set(keys[0], 'newer');
  while (instance.t(keys[0]) !== 'newer') {
    seen.add(look());
    await new Promise(setImmediate);
  }
  seen.delete('old,old,old');
  expect([...seen.add(look())]).toEqual(['new,new,new']);
  expect(announced).toBeGreaterThan(0);
});

test('dropped instances, translators, views and closed providers are collected, and leave nothing registered', async () => {
  const script = `
    import { setTimeout as sleep } from 'node:timers/promises';
    import { inMemory } from '@keyfall/sdk';
    import { createTranslator } from '@keyfall/sdk/i18n';
    import { KeyfallBackend } from '@keyfall/sdk/i18next';
    import { internalsOf } from '@keyfall/sdk/internal';
    import { KeyfallProvider } from '@keyfall/sdk/openfeature';
    import i18next from 'i18next';
    const open = () => inMemory({ domains: ['language'], entries: [{ key: 'k', value: 'old' }] });
    const [texts, other] = [open(), open()];
    async function instanceOn(texts) {
      const instance = i18next.createInstance().use(KeyfallBackend);
      await instance.init({ lng: 'en', backend: { texts } });
      return instance;
    }
    async function useAndDrop() {
      const [instance, translator, view] = [await instanceOn(texts), createTranslator(texts), texts.view({})];
      for (let count = 0; count < 300; count++) [instance.t('k'), translator.for('en')('k'), view.get('k')];
      const provider = new KeyfallProvider(texts);
      await provider.initialize();
      await provider.onClose();
      return [instance, translator, view, provider].map((each) => new WeakRef(each));
    }
    const dropped = await useAndDrop();
    // i18next's shared logger holds the options of the instance that started last.
    const { t } = await instanceOn(other);
    const { hooks, domainListeners } = internalsOf(texts).data;
    for (let round = 0; round < 10; round++) await sleep(10).then(() => gc());
    await other.set('k', 'new');
    const kept = dropped.map((each) => each.deref() !== undefined);
    console.log(JSON.stringify([kept, hooks.globs.length, domainListeners.size, t('k')]));`;
  const { stdout, stderr } = await startNode(['--expose-gc', '--input-type=module', '-e', script]).ended;
  expect(stdout.trim().split('\n').at(-1), stderr).toBe('[[false,false,false,false],0,0,"new"]');
});
