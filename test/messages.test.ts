// Compares t() with the libraries whose syntax it reads, message by message, on texts that `keyfall import` stored.
import { join } from 'node:path';
import { connect, inMemory } from '@keyfall/sdk';
import { createTranslator } from '@keyfall/sdk/i18n';
import i18next from 'i18next';
import { IntlMessageFormat } from 'intl-messageformat';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startAgent } from './support/agent.ts';
import { CATALOGS, flatten, readJsonFiles } from './support/catalogs.ts';
import { createDatabase, hasPostgres } from './support/postgres.ts';

const COUNTS = [0, 1, 2, 5, 21, 1.5, 1234];
const MOMENT = new Date(Date.UTC(2031, 2, 4, 5, 6, 7));

/** Values for every argument of a parsed ICU message. `turn` varies the counts and the branches. */
function icuValues(elements, turn, values = {}) {
  for (const { type, value, options, children } of elements) {
    if (type === 1) values[value] ??= `<${value}>`;
    if (type === 2 || type === 6) values[value] = COUNTS[turn];
    if (type === 3 || type === 4) values[value] = MOMENT;
    if (type === 5) values[value] = Object.keys(options)[turn % Object.keys(options).length];
    if (type === 8) values[value] = (inside) => (turn % 2 ? `[${inside.join('')}]` : { tag: value, inside });
    for (const inner of [children ?? [], ...Object.values(options ?? {}).map((option) => option.value)])
      icuValues(inner, turn, values);
  }
  return values;
}

function compareIcu(t, key, text, locale, tally) {
  let theirs: IntlMessageFormat;
  try {
    theirs = new IntlMessageFormat(text, locale);
  } catch {
    tally.unparsed++;
    return;
  }
  for (const turn of /[{<]/.test(text) ? COUNTS.keys() : [0]) {
    const values = icuValues(theirs.getAst(), turn);
    const [expected, actual] = [theirs.format(values), t(key, values)];
    // Their result is a bare object where a tag wraps the whole message.
    const isSame = JSON.stringify([actual].flat()) === JSON.stringify([expected].flat());
    if (!isSame) tally.differences.push({ locale, key, expected, actual });
  }
  tally.compared++;
}

const i18nextValues = (text, count) => ({
  ...Object.fromEntries([...text.matchAll(/\{\{-?\s*(\w+)/g)].map(([, name]) => [name, `<${name}/'&">`])),
  ...(count !== undefined && { count }),
});

test('every feature of ICU MessageFormat gives what intl-messageformat gives', () => {
  const messages = [
    "It''s '{'quoted'}' and '<b>'",
    '{n, plural, offset:1 =0 {nobody} =1 {you} one {you and # other} few {# few} other {you and # others}}',
    '{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}',
    '{g, select, a {{n, plural, one {<b># a</b>} other {# as}}} b {b} other {{g}}}',
    '{n, number} {n, number, integer} {n, number, percent} {n, number, ::currency/EUR} {n, number, ::compact-short scale/100}',
    '{d, date} {d, date, short} {d, date, medium} {d, date, long} {d, date, full} {d, date, ::yMMMd}',
    '{d, time} {d, time, short} {d, time, long} {d, time, ::jmm}',
    '<a>one <b>{name}</b></a> <i></i>',
  ];
  const tally = { compared: 0, unparsed: 0, differences: [] };
  for (const locale of ['en', 'ru', 'ar', 'de-CH', 'pt-PT']) {
    const entries = messages.map((value) => ({ key: value, value }));
    const t = createTranslator(
      inMemory({ domains: ['language', 'country'], entries, sourceLanguage: locale }),
    ).for(locale);
    for (const text of messages) compareIcu(t, text, text, locale, tally);
  }
  expect(tally).toEqual({ compared: 40, unparsed: 0, differences: [] });
});

test("every feature of i18next's syntax gives what i18next gives", async () => {
  const en = {
    hello: 'Hi {{name}}, {{- name}}, {{ user.city }} {{absent}}',
    item_zero: 'no items',
    item_one: '{{count}} item',
    item_other: '{{count}} items',
    place_ordinal_one: '{{count}}st',
    place_ordinal_two: '{{count}}nd',
    place_ordinal_other: '{{count}}th',
    friend: 'a friend',
    friend_male: 'a boyfriend',
    friend_male_other: '{{count}} boyfriends',
    nested: '$t(friend) and $t(item, {"count": {{n}} }), $t(hello, {"name": "{{word}}"}), $t({{word}})',
    formats:
      '{{n, number}} {{n, number(minimumFractionDigits: 2)}} {{n, currency(EUR)}} {{d, datetime}} {{n, relativetime(quarter)}} {{l, list}}',
  };
  const ru = { item_one: '{{count}} вещь', item_few: '{{count}} вещи', friend: 'друг' };
  const theirs = i18next.createInstance();
  await theirs.init({ fallbackLng: 'en', resources: { en: { translation: en }, ru: { translation: ru } } });
  const entriesOf = (texts, pattern) =>
    Object.entries(texts).map(([key, value]) => ({ key, value, pattern }));
  const entries = [...entriesOf(en, '*'), ...entriesOf(ru, 'ru')];
  const translator = createTranslator(
    inMemory({ domains: ['language'], entries, syntax: 'i18next', onError() {} }),
  );
  const calls = COUNTS.flatMap((count) => [
    ['hello', { name: '<A&B>', user: { city: "L'Aquila" } }],
    ['item', { count }],
    ['place', { count, ordinal: true }],
    ['friend', { count, context: 'male' }],
    ['friend', { context: 'other' }],
    ['nested', { n: count, word: 'friend', user: {} }],
    ['unknown', { defaultValue: 'Default {{n}}', n: count }],
  ]);
  for (const [locale, each] of [
    ['en', [...calls, ['formats', { n: 1234.5, d: MOMENT, l: ['a', 'b'] }]]],
    ['ru', calls],
  ]) {
    const t = translator.for(locale);
    expect(each.map(([key, values]) => t(key, values))).toEqual(
      each.map(([key, values]) => theirs.t(key, { ...values, lng: locale })),
    );
  }
});

describe.skipIf(!CATALOGS)('real catalogs', () => {
  let agent: Awaited<ReturnType<typeof startAgent>>;
  beforeAll(async () => {
    agent = await startAgent(hasPostgres ? { url: await createDatabase() } : {});
  });
  afterAll(() => agent?.destroy());

  async function importAndTranslate(namespace, folder) {
    expect(
      await agent.cli('import', namespace, join(CATALOGS, folder), '--source-language', 'en'),
    ).toMatchObject({ code: 0 });
    const texts = await connect({ namespace, socket: agent.socket, onError() {} });
    onTestFinished(() => texts.close());
    return createTranslator(texts);
  }

  test.for([
    ['overseerr', 'overseerr/src/i18n/locale', 16_000],
    ['mattermost', 'mattermost-mobile/assets/base/i18n', 12_000],
  ])('%s reads as with intl-messageformat', async ([namespace, folder, atLeast]) => {
    const translator = await importAndTranslate(namespace, folder);
    const tally = { compared: 0, unparsed: 0, differences: [] };
    for (const [name, texts] of readJsonFiles(folder)) {
      const locale = name.replace('_', '-');
      const t = translator.for(locale);
      for (const [key, text] of Object.entries(texts)) if (text) compareIcu(t, key, text, locale, tally);
    }
    expect(tally.differences).toEqual([]);
    expect(tally.compared).toBeGreaterThan(atLeast);
    expect(tally.unparsed).toBeLessThan(20);
  });

  test('grist reads as with i18next', async () => {
    const folder = 'grist/static/locales';
    const translator = await importAndTranslate('grist', folder);
    const resources = {};
    for (const [name, tree] of readJsonFiles(folder)) {
      const [locale, namespace] = name.replace('_', '-').split('.');
      resources[locale] = { ...resources[locale], [namespace]: Object.fromEntries(flatten(tree)) };
    }
    const theirs = i18next.createInstance();
    // Grist's keys are sentences, so it turns the separators off too.
    await theirs.init({
      resources,
      fallbackLng: 'en',
      keySeparator: false,
      nsSeparator: false,
      returnEmptyString: false,
    });
    const differences = [];
    let compared = 0;
    for (const [lng, namespaces] of Object.entries(resources)) {
      const t = translator.for(lng);
      for (const [ns, texts] of Object.entries(namespaces)) {
        for (const [stored, text] of Object.entries(texts)) {
          const key = stored.replace(/_(one|other)$/, '');
          for (const count of key === stored ? [undefined] : COUNTS) {
            const values = i18nextValues(text, count);
            if (!theirs.exists(key, { ...values, lng, ns }) || text === '') continue;
            const [expected, actual] = [
              theirs.t(key, { replace: values, count, lng, ns }),
              t(`${ns}:${key}`, values),
            ];
            if (actual !== expected) differences.push({ lng, key, count, expected, actual });
          }
          compared++;
        }
      }
    }
    expect(differences.slice(0, 10)).toEqual([]);
    expect(compared).toBeGreaterThan(56_000);
  });
});
