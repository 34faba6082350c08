import { KeyfallBackend } from '@keyfall/sdk/i18next';
import i18next from 'i18next';
import { expect, test } from 'vitest';
import { describeBackends } from './support/backends.ts';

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
