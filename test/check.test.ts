import { join } from 'node:path';
import { inMemory } from '@keyfall/sdk';
import { IntlMessageFormat } from 'intl-messageformat';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkTranslations } from '../packages/agent/src/catalogs/check.ts';
import { startAgent } from './support/agent.ts';
import { databaseIfAny } from './support/postgres.ts';
import { newProject } from './support/project.ts';

const { domainDefinitions } = inMemory({ domains: ['language', 'country', 'partner'] });

/** Takes texts by pattern and then by key. */
function check(syntax, catalogs) {
  const entries = Object.entries(catalogs).flatMap(([pattern, texts]) =>
    Object.entries(texts).map(([key, value]) => ({ key, pattern, value })),
  );
  return checkTranslations(entries, domainDefinitions, { sourceLanguage: 'en', syntaxes: { '': syntax } });
}

const problemsOf = (report) => report.problems.map(({ kind, key, message }) => `${kind} ${key}: ${message}`);

test("coverage counts a plural once, and a region's language too", () => {
  const { messages, coverage } = check('i18next', {
    '*': { a: 'x', b: 'x', item_one: 'x', item_other: 'x' },
    ja: { item_other: 'x', stray: 'x' },
    pt: { a: 'x' },
    'pt|BR': { b: 'x' },
    'en|GB': { a: 'x' },
    'ja|*|acme': { a: 'x' },
  });
  expect(messages).toBe(3);
  expect(coverage.map(({ locale, percent }) => [locale, percent])).toEqual([
    ['en-GB', 100],
    ['ja', 33.3],
    ['pt', 33.3],
    ['pt-BR', 66.6],
  ]);
});

test("a plural in i18next's older form is one message", () => {
  const report = check('i18next', {
    '*': { item: 'One item', item_plural: '{{count}} items' },
    ja: { item: '{{count}} 個' },
  });
  expect([report.messages, report.coverage[0].percent, problemsOf(report)]).toEqual([1, 100, []]);
});

describe('a translation is compared with its source', () => {
  const ITEMS = '{n, plural, one {# item} other {# items}}';

  test.for([
    ['icu', 'Hi {name}', 'Hallo {Name}', /Leaves out "name". Uses "Name"/],
    ['icu', 'Hi {name}', 'Hallo {name', /^broken.*closing brace/],
    ['icu', '<b>Hi</b>', 'Hallo', /Leaves out "b"/],
    ['icu', ITEMS, '{n}個', undefined],
    ['icu', ITEMS, '個', /Leaves out "n"/],
    ['icu', '{n, plural, one {Season} other {Seasons}}', 'シーズン', undefined],
    ['gettext', ['%(n)s file', '%(n)s files'], ['Eine Datei', '%(n)s Dateien'], undefined],
    ['gettext', ['One file', '%(n)s files'], ['Eine Datei', 'Dateien'], /Leaves out "n"/],
    ['rails', { one: '1 day', other: '%{count} days' }, '%{count}日', undefined],
    [
      'rails',
      { one: '1 day', other: '%{count} days' },
      { one: 'Ein Tag', other: 'Tage' },
      /Leaves out "count"/,
    ],
    ['rails', 'Million', { one: 'Million', other: 'Millionen' }, undefined],
    ['rails', 'is blank', '%{attribute} fehlt', undefined],
    ['gettext', 'Hi <em>%(n)s</em>', 'Hallo %(n)s', /^markup.*Leaves out <em>/],
    ['java', 'at most {max}', 'höchstens {min}', /Leaves out "max". Uses "min"/],
    ['plain', '{a}', '{', undefined],
  ])('%s: %j as %j', ([syntax, source, translation, problem]) => {
    expect(
      problemsOf(check(syntax, { '*': { 'errors.a': source }, de: { 'errors.a': translation } })),
    ).toEqual(problem ? [expect.stringMatching(problem)] : []);
  });

  test("i18next's forms are those of each language", () => {
    const report = check('i18next', {
      '*': { item_one: '{{count}} item', item_other: '{{count}} items' },
      ru: { item_one: '{{count}} a', item_few: '{{count}} b', item_many: '{{count}} c', old: 'x' },
      de: { item_one: 'Ein Ding', item_other: '{{count}} Dinge' },
      pl: { item_one: '{{count}} a', item_few: 'b' },
    });
    expect(problemsOf(report)).toEqual([
      'placeholders item_few: Leaves out "count".',
      'plural item: Lacks _many.',
      'stray old: The source language has no such key.',
    ]);
  });
});

test('an override without a language is reported for the translations that it hides', () => {
  const report = check('plain', {
    '*': { hides: 'x', alone: 'x', kept: 'x' },
    de: { hides: 'x', kept: 'x' },
    fr: { hides: 'x' },
    '*|*|google': { hides: 'x', alone: 'x' },
    'fr|*|google': { hides: 'x' },
    'en|*|google': { kept: 'x' },
  });
  expect(problemsOf(report)).toEqual([
    'hiding hides: Hides the translation in de. Store it under "en|*|google" instead.',
  ]);
});

async function startStore() {
  const agent = await startAgent({ url: await databaseIfAny() });
  onTestFinished(() => agent.destroy());
  return agent;
}

test('the exit code tells CI of errors and of low coverage', async () => {
  const { cli } = newProject(await startStore(), {
    'en.json': { a: 'Hi {name}', b: 'Bye' },
    'de.json': { a: 'Hallo {name}', old: 'Alt' },
  });
  const codeOf = async (...args) => (await cli('check', 'texts', ...args)).code;
  await cli('import', 'texts', '.', '--source-language', 'en');
  await cli('set', 'texts', 'a', '{draft', 'language=de', '--change-set', 'draft');
  const flags = [
    [],
    ['--min-coverage', '50'],
    ['--min-coverage', '51'],
    ['--strict'],
    ['--min-coverage', '101'],
  ];
  expect(await Promise.all(flags.map((args) => codeOf(...args)))).toEqual([0, 0, 1, 1, 2]);
  await cli('changeset', 'publish', 'texts', 'draft');
  const { code, stdout } = await cli('check', 'texts', '--json');
  expect([code, JSON.parse(stdout).problems[0]]).toMatchObject([
    1,
    { kind: 'broken', key: 'a', pattern: 'de' },
  ]);
});

test.skipIf(!process.env.KEYFALL_CATALOGS)('FormatJS refuses the same real messages', async () => {
  const agent = await startStore();
  const folder = join(process.env.KEYFALL_CATALOGS!, 'overseerr/src/i18n/locale');
  await agent.cli('import', 'texts', folder, '--source-language', 'en');
  const { problems } = JSON.parse((await agent.cli('check', 'texts', '--json')).stdout);
  const entries = JSON.parse((await agent.cli('list', 'texts', '--json')).stdout);
  const address = ({ key, pattern }) => `${key} ${pattern}`;
  const broken = entries.filter(({ value }) => {
    try {
      return !new IntlMessageFormat(value, 'en');
    } catch {
      return true;
    }
  });
  expect(broken.length).toBeGreaterThan(1);
  expect(problems.filter(({ kind }) => kind === 'broken').map(address)).toEqual(broken.map(address));
});
