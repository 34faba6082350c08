import { deepEqual, equal } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, inMemory, type KeyValueResolver } from '@keyfall/sdk';
import { createTranslator, type Syntax } from '@keyfall/sdk/i18n';
import { KeyfallBackend } from '@keyfall/sdk/i18next';
import { Link } from '@keyfall/sdk/internal';
import i18next, { type i18n } from 'i18next';
import { type StallCase, serviceStall } from './cases.ts';
import { hostileTexts } from './hostile-texts.ts';

const DOMAINS = ['language', 'country', 'partner'];
const LANGUAGES =
  `en af ar be bg bn ca cs cy da de el es et eu fa fi fr ga gl he hi hr hu hy id is it ja ka ko lt lv
  mk ms nb nl pl pt ro ru sk sl sq sr sv th tr uk vi`.split(/\s+/);

const keysOf = (length: number): string[] =>
  Array.from({ length }, (_, index) => `page${index % 100}.text${index}`);
const valuesOf = (keys: string[], value: string): object =>
  Object.fromEntries(keys.map((key) => [key, value]));

function hostileTextsIn(syntax: Syntax): StallCase {
  return serviceStall(`the slowest ${syntax} texts`, async (_stage, measure) => {
    const calls = hostileTexts()
      .filter((text) => text.syntax === syntax)
      .map(({ name, values, isBroken }) => {
        const entries = values.map((value, index) => ({ key: String(index), value }));
        const codes: string[] = [];
        const texts = inMemory({ domains: DOMAINS, syntax, entries });
        const t = createTranslator(texts, { onError: ({ code }) => codes.push(code) }).for('en');
        return () => {
          t('0', { a: '<', n: 5, count: 2, b: (inside: unknown) => ({ inside }) });
          equal(codes.includes('BROKEN_MESSAGE'), isBroken, name);
        };
      });
    // A process loads the data of Intl once, whatever its texts are.
    new Intl.DateTimeFormat('en').format(0);
    await measure(async () => {
      for (const call of calls) await betweenTurns(call);
    });
  });
}

/** The monitor of the event loop runs on a timer, and would otherwise take several calls for one stall. */
async function betweenTurns(call: () => unknown): Promise<void> {
  await call();
  await sleep(2);
}

const unknownLocales = serviceStall('Accept-Language headers of unknown locales', async (_stage, measure) => {
  const translator = createTranslator(inMemory({ domains: DOMAINS, locales: LANGUAGES }));
  const tags = Array.from({ length: 20 }, (_, index) => `qa${String.fromCharCode(97 + index)}-Latn-US,`);
  await measure(async () => {
    for (const header of [tags.join(''), ','.repeat(2 ** 20), `de;q=${'0'.repeat(2 ** 20)}`])
      await betweenTurns(() => equal(translator.for(header).locale, 'en'));
  });
});

const manyHooks = serviceStall('10,000 hooks, and a write that reaches each', async ({ socket }, measure) => {
  const settings = await connect({ namespace: 'settings', socket, domains: [], create: true });
  const keys = keysOf(10_000);
  let calls = 0;
  for (const [index, key] of keys.entries())
    settings.registerHook({ path: index % 2 ? `${key}/*` : `${key}/value`, onCreate: () => calls++ });
  // The write is encoded beforehand and sent on a link of its own, as if another process made it.
  const operations = keys.map((key) => ({ op: 'set', key: `${key}/value`, value: 1 }));
  const envelope = { namespace: 'settings', requestId: randomUUID(), deadline: Date.now() + 120_000 };
  const params = JSON.stringify({ ...envelope, write: { op: 'batch', operations } });
  const link = new Link(socket, 'writer');
  await measure(async () => {
    await link.call('write', params);
    await settings.sync();
    equal(calls, keys.length);
  }).finally(() => {
    link.close();
    return settings.close();
  });
});

const manyBundles = serviceStall('a translator of 500 bundles after 256 edits', async (_stage, measure) => {
  const texts = inMemory({ domains: DOMAINS });
  const keys = keysOf(256);
  const partners = Array.from({ length: 500 }, (_, index) => `partner${index}`);
  await texts.put(valuesOf(keys, 'old'));
  for (const partner of partners) await texts.set('logo', partner, { pattern: { partner } });
  const translator = createTranslator(texts);
  const readers = partners.map((partner) => translator.for('en', { partner }));
  for (const t of readers) for (const key of keys) t(key);
  await texts.put(valuesOf(keys, 'new'));
  await measure(async () => {
    for (const t of readers) await betweenTurns(() => equal(t(keys[0]!), 'new'));
  });
});

/** An instance that has 3,000 texts loaded in each of 50 languages. `edit` makes the last text read `new` in each. */
function i18nextCase(
  name: string,
  edit: (texts: KeyValueResolver, key: string) => Promise<unknown>,
): StallCase {
  return serviceStall(`i18next with 50 languages of 3,000 texts, ${name}`, async ({ socket }, measure) => {
    const texts = await connect({
      namespace: 'texts',
      socket,
      domains: DOMAINS,
      create: true,
      timeoutMs: 120_000,
    });
    const keys = keysOf(3000);
    const key = keys.at(-1)!;
    for (const language of LANGUAGES) {
      await texts.put(valuesOf(keys, 'old'), { pattern: { language } });
      await texts.set(key, 'new', { pattern: { language, partner: 'group' } });
    }
    const instance: i18n = i18next.createInstance().use(KeyfallBackend);
    const shown = (): string[] => [...new Set(LANGUAGES.map((lng) => instance.t(key, { lng })))];
    await measure(async () => {
      await instance.init({
        lng: 'en',
        preload: LANGUAGES,
        backend: { texts, context: { partner: 'acme' } },
      });
      deepEqual(shown(), ['old']);
      await edit(texts, key);
      while (shown().includes('old')) await sleep(2);
      deepEqual(shown(), ['new']);
    }).finally(() => texts.close());
  });
}

export const serviceStalls: StallCase[] = [
  ...(['i18next', 'icu', 'gettext', 'rails', 'java'] as const).map(hostileTextsIn),
  unknownLocales,
  manyHooks,
  manyBundles,
  i18nextCase('loading and one edit in each', (texts, key) =>
    texts.batch(LANGUAGES.map((language) => ({ op: 'set', key, value: 'new', pattern: { language } }))),
  ),
  i18nextCase('loading and new parents', (texts) => texts.setParents('partner', { acme: 'group' })),
];
