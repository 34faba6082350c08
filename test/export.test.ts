import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@keyfall/sdk';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCli, startAgent, type TestAgent } from './support/agent.ts';
import { databaseIfAny } from './support/postgres.ts';

let agent: TestAgent;

const cli = (...args) => runCli(args, { env: agent.env, cwd: agent.dataDir });
const at = (...path) => join(agent.dataDir, ...path);
const exportTexts = (...args) => cli('export', 'texts', ...args);

async function using(namespace, work) {
  const sdk = await connect({ namespace, socket: agent.socket });
  return Promise.resolve(work(sdk)).finally(() => sdk.close());
}

const stored = (namespace) =>
  using(namespace, (sdk) => sdk.fetch('*').map(({ key, pattern, value }) => [key, pattern, value]));

/** Imports a folder with the options that its export asks for. */
async function reimport(namespace, folder, exported) {
  const { importOptions } = JSON.parse(exported.stdout);
  expect(await cli('import', namespace, folder, '--domains', 'partner', ...importOptions)).toMatchObject({
    code: 0,
  });
  return stored(namespace);
}

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
  mkdirSync(at('given'));
  writeFileSync(
    at('given/texts.csv'),
    'key,en,zh_Hant_TW,bci\nmenu.open,Open {name},開啟 {name},x\nsum,=1+1,,\n',
  );
  await cli(
    'import',
    'texts',
    'given',
    '--source-language',
    'en',
    '--domains',
    'partner',
    '--languages',
    'bci',
  );
  await using('texts', (sdk) =>
    sdk.batch([
      { op: 'set', key: 'sum', value: 'Acme', pattern: 'en|*|acme' },
      { op: 'set', key: 'logo', value: 'acme.png', pattern: '*|*|acme' },
      { op: 'set', key: 'sum', value: 'Nowhere', pattern: '../up' },
      { op: 'set', key: 'sum', value: 'Staged', changeSet: 'spring' },
      { op: 'set', key: 'sale', value: 'Today', ttlSeconds: 3600 },
    ]),
  );
});
afterAll(() => agent.destroy());

test.for([
  ['nested-json', ['bci.json', 'en.json', 'zh-Hant-TW.json']],
  ['yaml', ['bci.yml', 'en.yml', 'zh-Hant-TW.yml']],
  ['po', ['bci.po', 'en.po', 'zh_Hant_TW.po']],
  ['properties', ['messages.properties', 'messages_bci.properties', 'messages_zh_Hant_TW.properties']],
  ['csv', ['texts.csv']],
])('an export as %s imports as the same entries and syntax', async ([format, names]) => {
  const exported = await exportTexts(format, '--format', format, '--json');
  expect(readdirSync(at(format)).sort()).toEqual(names);
  expect(await reimport(format, format, exported)).toEqual([
    ['menu.open', '*', 'Open {name}'],
    ['menu.open', 'bci', 'x'],
    ['menu.open', 'zh-hant|tw', '開啟 {name}'],
    ['sum', '*', '=1+1'],
  ]);
  const { importOptions } = JSON.parse(exported.stdout);
  expect(importOptions.join(' ').endsWith('--syntax icu')).toBe(format === 'po' || format === 'properties');
});

test('it says what it left out', async () => {
  const { code, stdout, stderr } = await exportTexts('base');
  expect([code, stdout]).toEqual([0, expect.stringContaining('Exported 4 entries to 3 files in base')]);
  expect(stderr).toMatch(
    /3 entries under other patterns .*\*\|\*\|acme.*\n.*1 entry in change sets.*\n.*1 entry that will expire/,
  );
});

test("--pattern takes one partner's overrides and settings", async () => {
  const exported = await exportTexts('acme', '--pattern', '*|*|acme', '--json');
  expect(readdirSync(at('acme')).sort()).toEqual(['en.json', 'settings.json']);
  expect(await reimport('partner', 'acme', exported)).toEqual([
    ['logo', '*|*|acme', 'acme.png'],
    ['sum', 'en|*|acme', 'Acme'],
  ]);
});

test('--locale and --prefix narrow it, and PO keeps the source language beside a translation', async () => {
  await exportTexts('narrow', '--locale', 'zh_hant_tw', '--prefix', 'menu.');
  expect(readdirSync(at('narrow'))).toEqual(['zh-Hant-TW.json']);
  expect(JSON.parse(readFileSync(at('narrow/zh-Hant-TW.json'), 'utf8'))).toEqual({ open: '開啟 {name}' });
  await exportTexts('narrow-po', '--locale', 'bci', '--format', 'po');
  expect(readdirSync(at('narrow-po')).sort()).toEqual(['bci.po', 'en.po']);
});

test('it overwrites only with --yes, and never through a link', async () => {
  mkdirSync(at('mine'));
  writeFileSync(at('precious'), 'mine');
  symlinkSync(at('precious'), at('mine/en.json'));
  expect(await exportTexts('mine')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/overwrite mine\/en.json.*--yes/),
  });
  expect(readdirSync(at('mine'))).toEqual(['en.json']);
  expect((await exportTexts('mine', '--yes')).code).toBe(0);
  expect(readFileSync(at('mine/en.json'), 'utf8')).toContain('Open {name}');
  expect(readFileSync(at('precious'), 'utf8')).toBe('mine');
});

test.for([
  [['--format', 'xml'], /--format must be one of/],
  [['--locale', 'fr'], /no fr entries.*bci, en, zh-Hant-TW/],
  [['--pattern', '*|*|nobody'], /no entries to export/],
  [['--pattern', '*|*|acme', '--format', 'po'], /po cannot hold "logo"/],
  [['--source-language', 'de'], /The defaults are in en/],
])('%j is refused, and nothing is written', async ([args, message]) => {
  expect(await exportTexts('refused', ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(at('refused'))).toBe(false);
});

test('a namespace that no import has filled exports as settings, or with a named source language', async () => {
  await cli('namespace', 'create', 'typed', 'language');
  await using('typed', (sdk) => sdk.put({ a: '', b: null }));
  const exported = await cli('export', 'typed', 'typed', '--json');
  expect(await reimport('retyped', 'typed', exported)).toEqual(await stored('typed'));
  await using('typed', async (sdk) => {
    await sdk.put({ a: 'A', b: 'B' });
    await sdk.put({ a: 'C' }, { pattern: 'de' });
  });
  expect((await cli('export', 'typed', 'named')).stderr).toContain('--source-language en');
  await cli('export', 'typed', 'named', '--source-language', 'fr');
  expect(readdirSync(at('named')).sort()).toEqual(['de.json', 'fr.json']);
});
