import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inMemory } from '../index.ts';
import { createTranslator } from './index.ts';

const DOMAINS = [{ name: 'language', ignoreCase: true }, { name: 'country', ignoreCase: true }, 'partner'];

/** Takes texts by key and then by pattern. */
function setUp(texts, options = {}, translatorOptions = {}) {
  const entries = Object.entries(texts).flatMap(([key, byPattern]) =>
    Object.entries(byPattern).map(([pattern, value]) => ({ key, pattern, value })),
  );
  const errors = [];
  const store = inMemory({ domains: DOMAINS, entries, onError: (error) => errors.push(error), ...options });
  return { store, errors, translator: createTranslator(store, translatorOptions) };
}

const named = (...patterns) => Object.fromEntries(patterns.map((pattern) => [pattern, pattern]));

describe('negotiation', () => {
  const { translator } = setUp({
    k: named('*', 'de|DE', 'pt|BR', 'zh-Hant', 'zh-Hans', 'es', 'es|419', 'nb|NO', 'he', 'sr', 'sr-Latn'),
  });

  test.for([
    ['de-AT', 'de|DE'],
    ['pt', 'pt|BR'],
    ['pt_br', 'pt|BR'],
    ['zh-TW', 'zh-Hant'],
    ['zh', 'zh-Hans'],
    ['es-MX', 'es|419'],
    ['es-ES', 'es'],
    ['no', 'nb|NO'],
    ['iw', 'he'],
    ['sr-Latn-RS', 'sr-Latn'],
    ['fr-CH, fr;q=0.9, de;q=0.7, en;q=0.8', '*'],
    ['en;q=0, de;q=0.1', 'de|DE'],
    ['ca, pt;q=0.5', 'pt|BR'],
    ['ur, de;q=0.5', 'de|DE'],
    ['de-CH-1996-u-nu-latn', 'de|DE'],
    ['*', '*'],
    ['', '*'],
    [undefined, '*'],
  ])('%s gets %s', ([header, expected]) => {
    expect(translator.for(header)('k')).toBe(expected);
  });

  test('a script outranks a region whose catalog is in another', () => {
    const { translator } = setUp({ k: named('*', 'zh|CN', 'zh|TW') });
    const answers = ['zh-Hans-TW', 'zh-Hant-CN', 'zh-Hant-HK'].map((header) => translator.for(header));
    expect(answers.map((t) => `${t.locale} ${t('k')}`)).toEqual([
      'zh-CN zh|CN',
      'zh-TW zh|TW',
      'zh-HK zh|TW',
    ]);
  });

  test('any header is safe', () => {
    const piece = fc.constantFrom(
      'de',
      'x',
      '-',
      '_',
      ',',
      ';q=',
      '1',
      '.',
      '*',
      'Latn',
      'und',
      '419',
      'zzz',
      ' ',
      '\0',
      '__proto__',
    );
    const headers = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.array(piece).map((pieces) => pieces.join('')),
    );
    for (const header of [...fc.sample(headers, { seed: 3, numRuns: 400 }), 'de,'.repeat(1e5), ['de'], 7]) {
      expect(translator.for(header)('k')).toMatch(/^[*a-z]/);
    }
  });
});

describe('fallback', () => {
  test('goes from the requested region to the negotiated locale to the source language, with overrides', async () => {
    const { store, translator } = setUp({
      a: named('*', 'de|DE'),
      b: named('*', 'de|DE'),
      c: named('*'),
      d: named('*', 'de|DE'),
    });
    const t = translator.for('de-AT', { partner: 'acme' });
    expect([t('a'), t('c'), t.locale]).toEqual(['de|DE', '*', 'de-AT']);
    await store.set('a', 'Austrian', { pattern: 'de|AT' });
    await store.put({ b: 'Acme', c: 'Acme' }, { pattern: 'en|*|acme' });
    await store.set('d', 'Acme auf Deutsch', { pattern: 'de|*|acme' });
    await store.set('a', 'Acme en français', { pattern: 'fr|*|acme' });
    expect(['a', 'b', 'c', 'd'].map((key) => t(key))).toEqual([
      'Austrian',
      'de|DE',
      'Acme',
      'Acme auf Deutsch',
    ]);
    expect(['a', 'b', 'c', 'd'].map((key) => translator.for('fr, de;q=0.5')(key))).toEqual([
      'de|DE',
      'de|DE',
      '*',
      'de|DE',
    ]);
    expect(translator.for('de', { country: 'at' })('a')).toBe('Austrian');
  });

  test('previews a change set, and sees deletes and new domains', async () => {
    const { store, translator } = setUp({ k: named('*', 'de') });
    await store.set('k', 'draft', { pattern: 'de', changeSet: 'next' });
    const [live, draft] = [translator.for('de'), translator.for('de', {}, { changeSets: ['next'] })];
    expect([live('k'), draft('k')]).toEqual(['de', 'draft']);
    await store.addDomains(['brand'], { before: 'country' });
    await store.delete('k', { pattern: 'de' });
    expect([live('k'), draft('k')]).toEqual(['*', 'draft']);
  });

  test.for([
    ['icu', '{count, plural, one {# item} other {# items}}'],
    ['gettext', ['%(count)d item', '%d items']],
    ['rails', { one: '%{count} item', other: '%{count} items' }],
  ])('plural rules follow the text that was found, in %s', ([syntax, english]) => {
    const { translator } = setUp({ items: { '*': english }, other: { ru: 'да' } }, { syntax });
    expect([1, 21].map((count) => translator.for('ru')('items', { count }))).toEqual(['1 item', '21 items']);
  });

  test('a missing key, a missing value or a broken text is reported once and never throws', () => {
    const texts = {
      broken: { '*': 'Hi {name}', de: 'Hallo {name' },
      hopeless: { '*': '{a, plural}' },
      day: { '*': '{d, date}' },
    };
    const { translator, errors } = setUp(texts);
    for (const header of ['de', 'de-AT', 'de']) {
      const t = translator.for(header);
      expect([
        t('broken', { name: 'A' }),
        t('broken'),
        t('nope'),
        t('hopeless'),
        t('day', { d: 'never' }),
      ]).toEqual(['Hi A', 'Hi {name}', 'nope', '{a, plural}', '{d, date}']);
    }
    expect(errors.map(({ code }) => code)).toEqual([
      'BROKEN_MESSAGE',
      'MISSING_VALUE',
      'MISSING_TEXT',
      'BROKEN_MESSAGE',
      'BROKEN_MESSAGE',
    ]);
    expect(errors[0].message).toMatch(/"broken" under "de" does not parse: expect argument closing brace/);
  });

  test('made-up keys and users leave a bounded trace', () => {
    const { translator, errors } = setUp({ k: named('*') });
    for (let n = 0; n < 12_000; n++) translator.for('en', { partner: `user${n}` })(`made-up${n}`);
    expect([translator.bundles.size, errors.length]).toEqual([1, 10_000]);
    expect(Object.keys([...translator.bundles.values()][0].parts)).toHaveLength(1024);
  });
});

describe('formatting', () => {
  const format = (syntax, value, values, options) =>
    setUp({ k: { '*': value } }, { syntax }, options).translator.for('en')('k', values);

  test.for([
    [
      'gettext',
      '%(name)s owes %(sum)06.2f, 5%% of {total}; %s',
      { name: 'A', sum: 3.1379, total: 9 },
      'A owes 003.14, 5% of 9; %s',
    ],
    ['gettext', 'Use {{name}} or {{ name }}, {name}', { name: 'A' }, 'Use {{name}} or {{ name }}, A'],
    ['rails', '%{name} has %<n>03d at 5%% %%{x}', { name: 'A', n: 7 }, 'A has 007 at 5% %{x}'],
    ['rails', '%Y-%m-%d %%', {}, '%Y-%m-%d %%'],
    ['rails', { zero: 'none', one: 'one', other: 'some' }, { count: 0 }, 'none'],
    ['rails', [null, 'January'], {}, [null, 'January']],
    [
      'java',
      `l'âge {min} \${inclusive ? 'a' : ''} \${min}`,
      { min: 3 },
      `l'âge 3 \${inclusive ? 'a' : ''} \${min}`,
    ],
    ['java', "{0}''s {1,number,integer}", ['A', 1234.4], "A's 1,234"],
    ['plain', '{a} <b>', { a: 1 }, '{a} <b>'],
    ['icu', 'a<br>b <a href="x">{n}</a>', { n: 1 }, 'a<br>b <a href="x">1</a>'],
    ['icu', '{constructor} <toString>x</toString>', {}, '{constructor} <toString>x</toString>'],
    [
      'i18next',
      '{{a.constructor.name}} {{x}}',
      { a: {}, x: '{{y}} $t(k)', y: 1 },
      '{{a.constructor.name}} {{y}} $t(k)',
    ],
    ['i18next', 'again $t(k) $t(k)', {}, 'again $t(k) $t(k)'],
  ])('%s: %j', ([syntax, value, values, expected]) => {
    expect(format(syntax, value, values)).toEqual(expected);
  });

  test.for([
    ['icu', 'Hi <b>{name}</b>!'],
    ['i18next', 'Hi <b>{{name}}</b>!'],
    ['gettext', 'Hi <b>%(name)s</b>!'],
  ])(
    'tags take functions, and values are escaped as the library does or on request, in %s',
    ([syntax, text]) => {
      const name = ['<i>'];
      expect(format(syntax, text, { name })).toBe(
        syntax === 'i18next' ? 'Hi <b>&lt;i&gt;</b>!' : 'Hi <b><i></b>!',
      );
      expect(format(syntax, text, { name, b: (inside) => `*${inside}*` }, { escapeHtml: true })).toBe(
        'Hi *&lt;i&gt;*!',
      );
      expect(format(syntax, text, { name, b: (inside) => ({ inside }) }, { escapeHtml: false })).toEqual([
        'Hi ',
        { inside: ['<i>'] },
        '!',
      ]);
    },
  );

  test("i18next's older plural suffix is understood, and a form that a language lacks comes from the source", () => {
    const texts = {
      cat: { '*': 'cat' },
      cat_plural: { '*': 'cats' },
      dog_other: { '*': 'dogs', ru: 'собаки' },
    };
    const t = setUp(texts, { syntax: 'i18next' }).translator.for('ru');
    expect([t('cat', { count: 1 }), t('cat', { count: 21 }), t('dog', { count: 5 })]).toEqual([
      'cat',
      'cats',
      'dogs',
    ]);
  });

  test("gettext picks a form by the catalog's own header, and a text by its context", () => {
    const { store } = setUp({
      files: { '*': ['file', 'files'], lv: ['one', 'many', 'none'] },
      May: { '*': 'May' },
      'verb\u0004May': { lv: 'drīkst' },
    });
    const lv = 'nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);';
    store.data.replica.translations = {
      sourceLanguage: 'en',
      locales: ['lv'],
      syntaxes: { '': 'gettext' },
      pluralForms: { '': { lv } },
    };
    const t = createTranslator(store).for('lv');
    expect([0, 1, 11, 21].map((count) => t('files', { count }))).toEqual(['none', 'one', 'many', 'one']);
    expect([t('May'), t('May', { context: 'verb' }), t('New %(n)s', { n: 1 })]).toEqual([
      'May',
      'drīkst',
      'New 1',
    ]);
  });
});

test('held translators answer as new ones do while texts change, and compile only what changed', async () => {
  const patterns = ['*', 'de', 'de|AT', 'fr', 'de|*|acme'];
  const { store, translator } = setUp({ kept: named(...patterns) }, {}, { onError: () => {} });
  const readers = [['de-AT'], ['fr'], ['de', { partner: 'acme' }], ['de', { partner: 'late' }]];
  const held = readers.map((reader) => translator.for(...reader));
  const keys = ['a', 'b', 'c'];
  const edit = fc.record({
    key: fc.constantFrom(...keys),
    pattern: fc.constantFrom(...patterns, '*|*|late'),
    isDelete: fc.boolean(),
    // Over 256 changes at once are more than the data remembers.
    others: fc.constantFrom(0, 0, 0, 255, 256),
  });
  for (const [index, { key, pattern, isDelete, others }] of fc
    .sample(edit, { seed: 1, numRuns: 200 })
    .entries()) {
    await store.batch([
      isDelete ? { op: 'delete', key, pattern } : { op: 'set', key, pattern, value: `${index} {n}` },
      ...Array.from({ length: others }, (_, other) => ({
        op: 'set',
        key: `other${other}`,
        value: `${index}`,
      })),
    ]);
    const fresh = createTranslator(store, { onError: () => {} });
    const answersOf = (t) => keys.map((each) => t(each, { n: 'x' }));
    expect(held.map(answersOf)).toEqual(readers.map((reader) => answersOf(fresh.for(...reader))));
  }

  held[0]('kept');
  const { compiledCount } = translator;
  await store.set('kept', 'edited', { pattern: 'de|AT' });
  expect([held[0]('kept'), translator.compiledCount]).toEqual(['edited', compiledCount + 1]);
  for (const key of keys) held[0](key, { n: 'x' });
  expect(translator.compiledCount).toBe(compiledCount + 1);
});

test('a negative zero does not change how zero is written', () => {
  const t = setUp({ k: { '*': '{n, number, ::.000}' } }).translator.for('en');
  expect([-0, 0, -0].map((n) => t('k', { n }))).toEqual(['-0.000', '0.000', '-0.000']);
});
