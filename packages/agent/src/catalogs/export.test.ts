import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { renderExport } from './export.ts';
import { FORMAT_NAMES } from './formats/index.ts';
import { readCatalogs, readFiles } from './read.ts';

const CATALOGS = process.env.KEYFALL_CATALOGS;
const OPTIONS = { sourceLanguage: 'en', extraLanguages: [], onSkip() {} };

const valuesOf = (catalogs) =>
  new Map(
    [...catalogs]
      .filter(([, { entries }]) => entries.size > 0)
      .map(([tag, { entries }]) => [tag, new Map([...entries].map(([key, { value }]) => [key, value]))]),
  );
const toMaps = (texts) =>
  new Map(Object.entries(texts).map(([tag, entries]) => [tag, new Map(Object.entries(entries))]));
/** Comparing large maps in order is much quicker than comparing them as sets. */
const listed = (catalogs) =>
  [...catalogs]
    .flatMap(([tag, entries]) => [...entries].map((entry) => JSON.stringify([tag, ...entry])))
    .sort();

async function render(texts, format, metadata) {
  const { files } = await renderExport({ catalogs: toMaps(texts), source: 'en' }, format, metadata);
  return Object.fromEntries(files.map(({ path, text }) => [path, text]));
}

async function roundTrip(catalogs, format, metadata) {
  const { files } = await renderExport({ catalogs, source: 'en' }, format, metadata);
  const found = files.map(({ path }) => ({ path: `/out/${path}`, depth: path.split('/').length - 1 }));
  const load = (wanted) => Buffer.from(files.find(({ path }) => `/out/${path}` === wanted).text);
  return readFiles(found, load, OPTIONS);
}

describe.each(FORMAT_NAMES)('%s', (format) => {
  const pieces = [
    ...' \t\n\r\f\\"\'.,;:=#!@+-*&|%{}<>~ä\u00a0\u2028\u0085\ufeff\x01\x04😀ab1',
    'no',
    'null',
    'one',
    'other',
    '__proto__',
    '<<',
    '\\u',
    '1.0',
    'defaultMessage',
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 6 });
  const jsonOnly = [fc.integer(), fc.boolean(), fc.array(fc.option(text), { maxLength: 3 })];
  const others = {
    json: jsonOnly,
    'nested-json': jsonOnly,
    yaml: [...jsonOnly, fc.constant(''), fc.record({ one: text, other: text }, { noNullPrototype: true })],
    po: [fc.tuple(text, text)],
    properties: [fc.constant('')],
    csv: [],
  };
  const value = fc.oneof(text, text, ...others[format]);
  const rows = fc.uniqueArray(fc.tuple(text, value, fc.option(value)), {
    selector: ([key]) => key,
    minLength: 1,
  });

  test('gives back whatever it can hold', async () => {
    const property = fc.asyncProperty(
      rows,
      fc.constantFrom('no', 'id', 'sr-Latn-RS', 'es-419'),
      async (all, tag) => {
        const catalogs = new Map([
          ['en', new Map(all.map(([key, source]) => [key, source]))],
          [
            tag,
            new Map(all.flatMap(([key, , translated]) => (translated === null ? [] : [[key, translated]]))),
          ],
        ]);
        expect(listed(valuesOf(await roundTrip(catalogs, format)))).toEqual(listed(catalogs));
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });
});

test.for([
  ['json', { en: { a: '' } }, /json cannot hold "a" \(an empty text in en\)/],
  ['nested-json', { en: { a: { one: 'x', other: 'y' } } }, /"a" \(an object in en\)/],
  ['yaml', { en: { a: null } }, /"a" \(null in en\)/],
  ['po', { en: { a: ['Mo', 'Tu', 'We'] } }, /"a" \(a list in en\)/],
  ['po', { en: { a: 'A' }, de: { b: 'B' } }, /"b" \(it would gain a text in en\)/],
  ['properties', { en: { a: 1 } }, /"a" \(a number in en\)/],
  ['csv', { en: { a: 'x\ud800', b: true, c: 1, d: 2 } }, /"a" \(a text in en\), "b".* and 1 more/],
])('%s refuses %j by name', async ([format, texts, message]) => {
  await expect(render(texts, format)).rejects.toThrow(message);
});

test('no CSV cell is a formula', async () => {
  const cells = ['=1+1', '+1', '-1', '@a', '\t=1', ' =1', "'=1"];
  const { 'texts.csv': text } = await render(
    { en: Object.fromEntries(cells.map((cell) => [cell, cell])) },
    'csv',
  );
  expect(text[0]).toBe('\ufeff');
  expect(parseCsv(text.slice(1))).toEqual([['key', 'en'], ...cells.map((cell) => [`'${cell}`, `'${cell}`])]);
});

test('YAML means the same to a reader of version 1.1', async () => {
  const no = { yes: 'no', on: '1_000', time: '12:30', date: '2001-01-01', order: [':day'] };
  const { 'no.yml': text } = await render({ no }, 'yaml');
  expect(parseYaml(text, { version: '1.1', mapAsMap: true })).toEqual(toMaps({ no }));
  expect(text).toContain('- :day');
});

test('only a harmless prefix becomes a file name', async () => {
  const prefixes = [
    'common:',
    'admin/users:',
    '../up:',
    '/root:',
    '.hidden:',
    'fr:',
    'Same:',
    'same:',
    'package:',
  ];
  const en = Object.fromEntries(prefixes.map((prefix) => [`${prefix}a`, 'A']));
  const files = await render({ en }, 'json', {
    syntaxes: Object.fromEntries(prefixes.map((prefix) => [prefix, 'i18next'])),
  });
  expect(Object.keys(files).sort()).toEqual(['en.json', 'en/admin/users.json', 'en/common.json']);
});

// The size counts entries and gaps, in all or as the range for one file. A Rails plural counts once for each form.
describe.skipIf(!CATALOGS).each([
  ['grist', 'i18next', 39, ['nested-json', 'csv'], 56_982],
  ['overseerr', 'icu', 16, ['json', 'nested-json', 'yaml', 'properties', 'csv'], 16_826],
  ['mattermost-mobile', 'icu', 13, ['json', 'properties'], 13_275],
  ['django-allauth', 'gettext', 14, ['po', 'json', 'yaml'], 14 * 376],
  ['django-oscar', 'gettext', 7, ['po'], [1820, 1872]],
  ['django-helpdesk', 'gettext', 7, ['po', 'csv'], [490, 580]],
  ['rails-i18n', 'rails', 18, ['yaml'], 2356],
  ['hibernate-validator', 'java', 12, ['properties', 'json', 'yaml', 'csv'], 458],
])('%s', (project, syntax, locales, formats, size) => {
  let reading = null;
  const skipped = [];
  const read = () => {
    reading ??= readCatalogs([join(CATALOGS, project)], {
      ...OPTIONS,
      onSkip: ({ path }) => skipped.push(path),
    });
    return reading;
  };

  test('is read whole', async () => {
    const catalogs = await read();
    expect(skipped.filter((path) => !/(LICENSE|NOTICE)(\.txt)?$/i.test(path))).toEqual([]);
    expect(catalogs.size).toBe(locales);
    expect(new Set(catalogs.get('en').syntaxes.values())).toEqual(new Set([syntax]));
    const leaves = ({ value }) => (value.constructor === Object ? Object.keys(value).length : 1);
    const sizeOf = ({ entries, gaps }) =>
      [...entries.values()].reduce((sum, entry) => sum + leaves(entry), gaps);
    const translations = [...catalogs].flatMap(([tag, catalog]) => (tag === 'en' ? [] : sizeOf(catalog)));
    if (Array.isArray(size)) expect([Math.min(...translations), Math.max(...translations)]).toEqual(size);
    else expect(translations.reduce((sum, each) => sum + each, sizeOf(catalogs.get('en')))).toBe(size);
  });

  test.for(formats)('comes back the same from %s', async (format) => {
    const catalogs = await read();
    const headersOf = (all) =>
      Object.fromEntries(
        [...all].flatMap(([tag, each]) =>
          each.pluralForms.has('') ? [[tag, each.pluralForms.get('')]] : [],
        ),
      );
    const metadata = {
      syntaxes: Object.fromEntries(catalogs.get('en').syntaxes),
      pluralForms: { '': headersOf(catalogs) },
    };
    const returned = await roundTrip(valuesOf(catalogs), format, metadata);
    expect(listed(valuesOf(returned))).toEqual(listed(valuesOf(catalogs)));
    if (format === 'po') expect(headersOf(returned)).toMatchObject(headersOf(catalogs));
  });
});
