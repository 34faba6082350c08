import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readCatalogs } from './read.ts';

/** Reads a new folder. Text and bytes are written as they are, `{ link }` as a link, and the rest as JSON. */
async function read(files, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'catalogs'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (Object.hasOwn(content, 'link')) symlinkSync(content.link, path);
    else
      writeFileSync(
        path,
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
  }
  const skipped = [];
  const onSkip = ({ path, reason }) => skipped.push(`${path.slice(folder.length + 1)}: ${reason}`);
  const catalogs = await readCatalogs([folder], {
    sourceLanguage: 'en',
    extraLanguages: [],
    onSkip,
    ...options,
  });
  const by = (pick) => Object.fromEntries([...catalogs].map(([tag, catalog]) => [tag, pick(catalog)]));
  return {
    texts: by(({ entries }) => Object.fromEntries([...entries].map(([key, { value }]) => [key, value]))),
    gaps: by(({ gaps }) => gaps),
    pluralForms: by(({ pluralForms }) => pluralForms.get('')),
    syntaxes: Object.fromEntries([...catalogs.values()][0].syntaxes),
    skipped,
  };
}

const textsOf = async (files, options) => (await read(files, options)).texts;
const header = (...lines) => `msgid ""\nmsgstr ""\n${lines.map((line) => `"${line}\\n"\n`).join('')}\n`;
const latin1 = (text) => Buffer.from(text, 'latin1');

describe('folders', () => {
  test('a Kubernetes volume is read once, and links do not loop', async () => {
    const { texts, skipped } = await read({
      '..2024_01_01/en.json': { a: 'A' },
      '..2024_01_01/de/common.json': { a: 'B' },
      '..data': { link: '..2024_01_01' },
      'en.json': { link: '..data/en.json' },
      de: { link: '..data/de' },
      nl: { link: 'de' },
      'deep/again': { link: '..' },
      'deep/outside': { link: '../..' },
      'node_modules/fr.json': { a: 'C' },
    });
    expect(texts).toEqual({ en: { a: 'A' }, de: { 'common:a': 'B' }, nl: { 'common:a': 'B' } });
    expect(skipped).toEqual(
      ['again', 'outside'].map((name) => `deep/${name}: it links to a folder above it`),
    );
  });

  test('a file that is no catalog is named and skipped, even if it does not parse', async () => {
    const { texts, skipped } = await read({
      'en.json': { a: 'A' },
      'config.json': '// lax\n{}',
      'data.csv': 'name,age\nAda,36\n',
      'database.yml': 'production: <%= a: b %>',
      'de.mo': 'x',
    });
    expect(texts).toEqual({ en: { a: 'A' } });
    expect(skipped.map((line) => line.split(':')[0])).toEqual([
      'config.json',
      'data.csv',
      'database.yml',
      'de.mo',
    ]);
  });

  test('--prefix goes before a namespace', async () => {
    const { texts, syntaxes } = await read({ 'en/common.json': { a: 'A' } }, { prefix: 'web/' });
    expect([texts, syntaxes]).toEqual([{ en: { 'web/common:a': 'A' } }, { 'web/common:': 'i18next' }]);
  });

  test('overrides and settings take no source texts, and settings keep empty values', async () => {
    const files = {
      'de.po': 'msgid "a"\nmsgstr "B"\n',
      'app.pot': 'msgid "a"\nmsgstr ""\n',
      'settings.json': { a: '', b: null, c: { other: 1 } },
      'limits.yml': 'ratio: 0.50\nzip: 01234\non: True',
      'shop.properties': 'url=x',
      'more.csv': 'key,value\nname,y',
    };
    expect(await textsOf(files, { withoutLocale: true })).toEqual({
      de: { a: 'B' },
      '': { a: '', b: null, 'c.other': 1, ratio: 0.5, zip: '01234', on: true, url: 'x', name: 'y' },
    });
  });
});

describe('JSON', () => {
  test.for([
    [
      'FormatJS',
      { 'extracted.json': { a: { defaultMessage: 'A', description: { x: 1 } } } },
      { en: { a: 'A' } },
    ],
    [
      'a group named like it',
      { 'en.json': { a: { message: 'A', description: 'B' } } },
      { en: { 'a.message': 'A', 'a.description': 'B' } },
    ],
    [
      'ARB',
      { 'strings.arb': { '@@locale': 'bci', a: 'A', '@a': { description: 'x' } } },
      { bci: { a: 'A' } },
    ],
    ['Angular', { 'messages.json': { locale: 'de', translations: { 1: 'A' } } }, { de: { 1: 'A' } }],
    ['root locales', { 'all.json': { en: { a: 'A' }, de: { a: 'B' } } }, { en: { a: 'A' }, de: { a: 'B' } }],
    ['its own root locale', { 'de.json': { de: { a: 'B' } } }, { de: { a: 'B' } }],
    ['a group named like a locale', { 'de.json': { id: { a: 'B' } } }, { de: { 'id.a': 'B' } }],
    ['a schema', { 'de.json': { $schema: 'x', a: 'B' } }, { de: { a: 'B' } }],
  ])('with %s', async ([, files, expected]) => {
    expect(await textsOf(files)).toEqual(expected);
  });
});

describe('YAML', () => {
  test('Rails keeps plurals, lists, symbols, empty texts and spelling', async () => {
    const { texts, gaps, syntaxes } = await read({
      'all.yml': `shared: &shared\n  a: A\n  b: B\nno:\n  <<: *shared\n  b: yes\n  items: { one: en, other: mange }
  has: { has_one: x, other: y }\n  months: [~, jan]\n  order: [:day, !ruby/symbol year]\n  blank: ''\n  none:
  version: 1.10\n  zero: Null\n  digits: 2\n  strip: false\n  404: Borte\n---\n:de:\n  :a: Ä\nfr:\n`,
    });
    expect(texts).toEqual({
      no: {
        a: 'A',
        b: 'yes',
        items: { one: 'en', other: 'mange' },
        'has.has_one': 'x',
        'has.other': 'y',
        months: [null, 'jan'],
        order: [':day', ':year'],
        blank: '',
        version: '1.10',
        zero: 'Null',
        digits: 2,
        strip: false,
        404: 'Borte',
      },
      de: { a: 'Ä' },
      fr: {},
    });
    expect([gaps.no, syntaxes]).toEqual([1, { '': 'rails' }]);
  });

  test('a root locale gives no prefix, and a plain file is read like JSON', async () => {
    const files = {
      'de/models.yml': 'de:\r  a: A\r',
      'de/common.yml': 'a: B\nno: Nein\nb: ""',
      'bci.yml': 'bci:\n  a: C',
    };
    expect(await textsOf(files)).toEqual({
      de: { a: 'A', 'common:a': 'B', 'common:no': 'Nein' },
      bci: { a: 'C' },
    });
  });
});

describe('gettext', () => {
  const PLURALS = 'nplurals=3; plural=(n==1 ? 0 : n<5 ? 1 : 2);';
  const POLISH = `${header('Language: en', `Plural-Forms: ${PLURALS}`)}
msgid "constructor"\nmsgstr ""\n"a\\n"\n"\\"b\\" \\101\\a"
msgctxt "month"\nmsgid "May"\nmsgstr "Maj"
#, python-format, fuzzy\nmsgid "Unsure"\nmsgstr "x"
#, fuzzy\n#~ msgid "Old"\n#~ msgstr "y"
msgid "file"\nmsgid_plural "files"\nmsgstr[0] "plik"\nmsgstr[1] "pliki"\nmsgstr[2] "plików"
msgid "day"\nmsgid_plural "days"\nmsgstr[0] "dzień"\nmsgstr[1] ""\nmsgstr[2] ""
msgid "Todo"\nmsgstr ""`;

  test('the folder outranks the header, and msgids are the defaults', async () => {
    const { texts, gaps, pluralForms, syntaxes } = await read({
      'pl/LC_MESSAGES/app.po': POLISH,
      'en.po': 'msgid "Todo"\nmsgstr "To do"',
      'app.pot': `${header('Content-Type: text/plain; charset=CHARSET')}msgid "New"\nmsgstr ""`,
    });
    expect(texts).toEqual({
      pl: { constructor: 'a\n"b" A\x07', 'month\x04May': 'Maj', file: ['plik', 'pliki', 'plików'] },
      en: {
        constructor: 'constructor',
        'month\x04May': 'May',
        Unsure: 'Unsure',
        file: ['file', 'files'],
        day: ['day', 'days'],
        Todo: 'To do',
        New: 'New',
      },
    });
    expect([gaps.pl, pluralForms.pl, syntaxes]).toEqual([3, PLURALS, { '': 'gettext' }]);
  });

  test('the header gives the encoding, and the locale if the path has none', async () => {
    const text = `${header('Language: de_AT', 'Content-Type: text/plain; charset=ISO-8859-1')}msgid "a"\nmsgstr "Grüße"`;
    expect((await textsOf({ 'messages.po': latin1(text) }))['de-AT']).toEqual({ a: 'Grüße' });
  });

  test('two files of a locale must agree on the number of plural forms', async () => {
    const other = `${header('Plural-Forms: nplurals=1; plural=0;')}msgid "x"\nmsgid_plural "y"\nmsgstr[0] "z"`;
    await expect(read({ 'pl/a.po': POLISH, 'pl/b.po': other })).rejects.toThrow(
      /a.po and .*b.po differ.*--prefix/,
    );
  });
});

test("a Java bundle's base file yields to the source language's own", async () => {
  const { texts, syntaxes } = await read({
    'messages.properties': '# note\na=Base\nb : Two \\\n   lines \nc=',
    'messages_en.properties': 'a=English',
    'messages_de.properties': 'a=Gr\\u00fcße\nkey\\ 2 "x"',
  });
  expect(texts).toEqual({ en: { a: 'English', b: 'Two lines ', c: '' }, de: { a: 'Grüße', 'key 2': '"x"' } });
  expect(syntaxes).toEqual({ '': 'java' });
});

describe('CSV', () => {
  test.for([
    ['commas', 'key,en,pt_BR\na,A,"B,\n""b"""\nb,C,\n'],
    [
      'semicolons and a title',
      '\ufeffsep=;\r\nTexts, English\r\n;;\r\nID;en;pt-br\r\na;A;"B,\n""b"""\r\n;;\r\nb;C\r\n',
    ],
    [
      'tabs and notes',
      'Context\tKey\tEnglish\tPortuguese (BR)\tComment\nx\ta\tA\t"B,\n""b"""\ty\n\tb\tC\t\t\n',
    ],
    ['blanks after commas', ', en, Brazil (pt-BR)\na, A, "B,\n""b"""\nb, C,\n'],
  ])('with %s', async ([, text]) => {
    expect(await read({ 'texts.csv': text })).toMatchObject({
      texts: { en: { a: 'A', b: 'C' }, 'pt-BR': { a: 'B,\n"b"' } },
      gaps: { en: 0, 'pt-BR': 1 },
      skipped: [],
    });
  });

  test('id is Indonesian beside a key, msgctxt is part of the key, and other columns are named', async () => {
    const { texts, skipped } = await read({
      'texts.csv': "key,msgctxt,id,bci\nMay,month,Mei,x\nb,,'=1,\nc,,'tis,",
    });
    expect(texts).toEqual({ id: { 'month\x04May': 'Mei', b: '=1', c: "'tis" } });
    expect(skipped).toEqual([expect.stringMatching(/^texts.csv, column "bci": .*--languages bci/)]);
  });
});

test.for([
  ['icu', ['{n, plural, one {{name}} other {#}}', 'Hi {name}', 'Broken {{name}}']],
  ['i18next', ['Hi {{name}}', '$t(a)', 'Broken {name}}']],
  ['rails', ['Hi %{name}', '%<n>d', 'Broken {name}']],
  ['gettext', ['Hi %(name)s']],
  ['icu', ['Hi']],
])('the syntax is %s for %j, unless it is given', async ([syntax, texts]) => {
  const files = { 'en.json': { ...texts } };
  expect((await read(files)).syntaxes).toEqual({ '': syntax });
  expect((await read(files, { syntax: 'plain' })).syntaxes).toEqual({ '': 'plain' });
});

const LAUGHS = Array.from(
  { length: 12 },
  (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`,
).join('\n');

test.for([
  ['de.yml', 'de:\n  a: x\n\tb: y', /line 3.*Tabs/],
  ['all.yml', 'de:\n  a: "x\n', /all.yml, line \d.*not YAML/],
  ['de.yml', 'de:\n  a: x\n  a: y', /"a".*line 2.*line 3/],
  ['de.yml', 'a: *bold*', /line 1, column 4: no anchor/],
  ['de.yml', 'a: &a\n  b: *a', /contains itself/],
  ['de.yml', `k0: &k0 x\n${LAUGHS}`, /aliases multiply/],
  ['de.yml', 'a: {{name}}', /line 1.*a key must be text/],
  ['de.yml', '- a', /line 1.*a mapping of texts/],
  ['de.yml', '', /the file is empty/],
  ['de.po', '\n', /the file is empty/],
  ['de.po', 'msgid "a"\nmsgstr "b\n\nmsgid "c"\nmsgstr "d"', /line 2: a text must begin and end/],
  ['de.po', 'msgid "a"\nmsgstr "b"\n\nmsgid "c"', /line 4: this entry has msgid. Give it msgid, msgstr/],
  ['de.po', 'msgid "a"\nmsgid_plural "b"\nmsgstr[1] "c"', /line 1.*msgstr\[0\]/],
  ['de.po', 'msgid "a"\nmsgstr "b"\n<<<<<<< HEAD', /line 3: this line belongs to no/],
  ['de.po', 'msgid "a"\nmsgstr "b"\nmsgid "a"\nmsgstr "c"', /"a".*line 1.*line 3/],
  ['de.po', 'msgid "a"\nmsgstr "C:\\dir"', /line 2: gettext has no escape/],
  ['de.po', latin1(`${header('Content-Type: text/plain; charset=UTF-8')}# ü`), /de.po is not valid UTF-8/],
  ['de.po', header('Content-Type: text/plain; charset=klingon'), /cannot be read as klingon/],
  ['m_de.properties', '# \\u\na=\\\\u\nb=\\u12', /line 3: this has a \\u without/],
  ['m_de.properties', latin1('a=ü'), /m_de.properties is not valid UTF-8/],
  ['t.csv', 'key,de\na,"x\r\ny"\nb,one, two', /line 4: this row has more cells/],
  ['t.csv', 'key,de\na,x\nb,"y\nc,z', /line 3: a quote in this row is never closed/],
  ['t.csv', 'key,de\n,x', /line 2: this row has texts but no key/],
])('a fault in %s is named with its place (%#)', async ([name, content, message]) => {
  await expect(read({ [name]: content })).rejects.toMatchObject({
    code: 'INVALID_FILE',
    message: expect.stringMatching(message),
  });
});
