import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from '@keyfall/sdk';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli, startAgent, type TestAgent } from './support/agent.ts';
import { databaseIfAny } from './support/postgres.ts';

const ENGLISH = ['--source-language', 'en'];
let agent: TestAgent;

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
});
afterAll(() => agent.destroy());

/** Imports a new folder of these files. Text and bytes are written as they are, and anything else as JSON. */
function importFiles(namespace, files, args = ENGLISH) {
  const cwd = mkdtempSync(join(agent.dataDir, 'files-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(cwd, name), isRaw ? content : JSON.stringify(content));
  }
  return runCli(['import', namespace, '.', '--source', 'files', ...args], { env: agent.env, cwd });
}

async function read(namespace, question) {
  const sdk = await connect({ namespace, socket: agent.socket });
  return Promise.resolve(question(sdk)).finally(() => sdk.close());
}

const stored = (namespace) =>
  read(namespace, (sdk) => sdk.fetch('*').map(({ key, pattern, value }) => [key, pattern, value]));

test('flat and nested catalogs become entries, and gaps do not', async () => {
  const files = {
    'en.json':
      '\ufeff{\r\n"a": {"b": {"c": "Deep"}, "list": ["x", {"y": ""}], "none": {}}, "a.d": " Flat\\n",\r\n' +
      '"n": -1.5, "off": false, "__proto__": "Odd", "": {"e": "Blank"}, "a.d": " Flat\\n"}',
    'de.json': { 'a.b.c': 'Tief', 'a.d': '', n: null },
    'sl.json': {},
  };
  expect(
    await importFiles('shapes', files, [...ENGLISH, '--domains', 'partner,group:ignoreCase']),
  ).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(
      /group:ignoreCase\n.*de.json +de +1 +2\n.*Imported 8 entries from .*: 8 created/s,
    ),
  });
  expect(await stored('shapes')).toEqual([
    ['.e', '*', 'Blank'],
    ['__proto__', '*', 'Odd'],
    ['a.b.c', '*', 'Deep'],
    ['a.b.c', 'de', 'Tief'],
    ['a.d', '*', ' Flat\n'],
    ['a.list', '*', ['x', { y: '' }]],
    ['n', '*', -1.5],
    ['off', '*', false],
  ]);
  expect(await read('shapes', (sdk) => sdk.domainDefinitions)).toMatchObject([
    { name: 'language', ignoreCase: true },
    { name: 'country', ignoreCase: true },
    { name: 'partner', ignoreCase: false },
    { name: 'group', ignoreCase: true },
  ]);
  const again = await importFiles('shapes', files, [...ENGLISH, '--json']);
  expect(JSON.parse(again.stdout)).toMatchObject({ createdNamespace: false, entries: 8, changed: 0 });
});

test("a file's name gives its pattern, and other files are named and skipped", async () => {
  const patterns = {
    en_US: '*',
    en: 'en',
    pt_BR: 'pt|br',
    'pt-pt': 'pt|pt',
    'es-419': 'es|419',
    zh_Hans: 'zh-hans',
    zh_Hant_TW: 'zh-hant|tw',
    fil: 'fil',
    bci: 'bci',
  };
  const others = ['package.json', 'app.json', 'src.json', 'new.json', 'ui.json', 'no-data.json', 'de.txt'];
  const files = Object.fromEntries([
    ...Object.keys(patterns).map((name) => [`${name}.json`, { [name]: 'text' }]),
    ...[...others, '.old/de.json'].map((name) => [name, 'never read']),
  ]);
  const { code, stderr } = await importFiles('names', files, [
    '--source-language',
    'en-us',
    '--languages',
    'bci',
  ]);
  expect(code, stderr).toBe(0);
  expect(Object.fromEntries(await stored('names'))).toEqual(patterns);
  expect([...stderr.matchAll(/Skipped (\S+):/g)].map(([, name]) => name).sort()).toEqual(others.sort());
});

test('an import in many parts is one revision', async () => {
  const texts = Object.fromEntries(
    Array.from({ length: 9000 }, (_, index) => [`key${index}`, `Text ${index}`]),
  );
  expect((await importFiles('large', { 'en.json': texts, 'de.json': texts })).code).toBe(0);
  const entries = await read('large', (sdk) => sdk.fetch('*'));
  expect(entries.filter(({ key, value }) => texts[key] === value)).toHaveLength(18_000);
  expect(new Set(entries.map(({ version }) => version)).size).toBe(1);
});

describe('a fault is named with its place, and not even the namespace is written', () => {
  const de = (content) => ({ 'de.json': content });

  test.for([
    [
      'a missing comma',
      de('{\n  "a": "x"\n  "b": "y"\n}'),
      /de.json, line 3, column 3: a comma is missing. Add/,
    ],
    ['a trailing comma', de('{"a": "x",\r\n}'), /de.json, line 2, column 1: .*remove the comma/],
    ['a comment', de('{\n// note\n}'), /line 2, column 1: JSON has no comments/],
    ['a cut file', de('{"a": {"b": "x"}'), /line 1, column 17: a closing } is missing/],
    ['a fault inside a list', de('{\n"a": [1,\n  2 3]}'), /line 3, column 5: a comma is missing/],
    ['an unclosed list', de('{"a": [1'), /line 1, column 9: a closing \] is missing/],
    ['an empty file', de(''), /de.json.*no JSON/],
    ['a list for a catalog', de(['a']), /de.json.*one object of texts/],
    ['endless nesting', de(`{"a":${'['.repeat(100_000)}`), /de.json.*nested too deeply/],
    ['Latin-1', de(Buffer.from('{"a":"Grüße"}', 'latin1')), /de.json is not valid UTF-8. Save it as UTF-8/],
    ['a rounded number', de('{"a": [9007199254740993]}'), /line 1, column 8: JavaScript would round/],
    ['an oversize key', de({ ['k'.repeat(2049)]: 'x' }), /de.json, line 1, column 2: .*limit is 2,048/],
    [
      'an oversize value',
      de({ a: 'x'.repeat(2 ** 20) }),
      /de.json, line 1.*"a".*limit is 1,048,576. Split it/,
    ],
    [
      'a repeated key',
      de('{"a": "x",\n"a": "y"}'),
      /"a".*de.json, line 1, column 2.*de.json, line 2, column 1/,
    ],
    [
      'a flat and a nested key',
      de('{"a.b": "x",\n"a": {"b": "y"}}'),
      /"a.b".*line 1, column 2.*line 2, column 7/,
    ],
    [
      'two spellings of a locale',
      { 'pt_BR.json': { a: 'x' }, 'pt-BR.json': { a: 'y' } },
      /pt-BR.json.*pt_BR.json/,
    ],
    ['a missing path', {}, /nowhere does not exist/, ['nowhere', ...ENGLISH]],
    ['no source language', de({ a: 'x' }), /--source-language en. The files hold: de, en/, []],
    ['a source language with no file', {}, /fr matches no file.*hold: en/, ['--source-language', 'fr']],
    ['a source language with no texts', de({}), /de has no texts/, ['--source-language', 'de']],
    [
      'a source language that is no locale',
      {},
      /"English" is not a locale/,
      ['--source-language', 'English'],
    ],
  ])('%s', async ([, files, message, args]) => {
    const result = await importFiles('broken', { 'en.json': { a: 'Fine' }, ...files }, args);
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(result.stderr).toMatch(/^error: .+\n$/);
    await expect(stored('broken')).rejects.toMatchObject({ code: 'UNKNOWN_NAMESPACE' });
  });

  test('a folder without catalogs', async () => {
    expect(await importFiles('broken', { 'package.json': {} })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no catalog in \.\. Name each file by its locale/),
    });
  });
});

describe('an existing namespace', () => {
  test('gains missing domains, and may take translations alone', async () => {
    await agent.cli('namespace', 'create', 'mine', 'language', 'country', 'partner:ignoreCase');
    await agent.cli('set', 'mine', 'a', 'Default');
    const args = [...ENGLISH, '--domains', 'partner,group'];
    expect(await importFiles('mine', { 'zh_hant_tw.json': { a: '好' } }, args)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('they bring no defaults'),
    });
    expect(await stored('mine')).toEqual([
      ['a', '*', 'Default'],
      ['a', 'zh-Hant|TW', '好'],
    ]);
    expect(await read('mine', (sdk) => sdk.domains)).toEqual(['language', 'country', 'partner', 'group']);
  });

  test.for([
    ['language', ['tenant'], 'add-domains lacks-language language:ignoreCase --before tenant'],
    ['country', ['language', 'tenant'], 'add-domains lacks-country country:ignoreCase --before tenant'],
  ])('is refused if it lacks the %s domain', async ([missing, domains, cure]) => {
    const namespace = `lacks-${missing}`;
    await agent.cli('namespace', 'create', namespace, ...domains);
    const { code, stderr } = await importFiles(namespace, {
      'en.json': { a: 'x' },
      'pt_BR.json': { a: 'y' },
    });
    expect([code, stderr]).toEqual([4, expect.stringMatching(`has no ${missing} domain.*${cure}`)]);
    expect(await stored(namespace)).toEqual([]);
  });

  test('keeps all of its entries if one value breaks a schema', async () => {
    await importFiles('guarded', { 'en.json': { a: 'Old', b: 'Old' } });
    await agent.cli('schema', 'set', 'guarded', 'b', '{"type":"string"}');
    expect((await importFiles('guarded', { 'en.json': { a: 'New', b: 5 } })).code).toBe(4);
    expect((await stored('guarded')).map(([, , value]) => value)).toEqual(['Old', 'Old']);
  });
});
