import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { connect } from '@keyfall/sdk';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  CLI,
  cleanEnvironment,
  embeddedDataDir,
  runCli,
  startAgent,
  type TestAgent,
} from './support/agent.ts';
import { databaseIfAny } from './support/postgres.ts';
import { contentsOf, newProject } from './support/project.ts';

let agent: TestAgent;
let namespaces = 0;

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
});
afterAll(() => agent.destroy());

/** A project whose `locales` folder has been imported into a new namespace. */
async function imported(files, ...firstArgs) {
  const namespace = `texts${++namespaces}`;
  const project = newProject(agent, files);
  const run = async (...args) => {
    const result = await project.cli('import', namespace, ...args, '--json');
    return { ...result, ...(result.stdout && JSON.parse(result.stdout)) };
  };
  const first = await run('locales', '--source-language', 'en', '--domains', 'partner', ...firstArgs);
  expect(first).toMatchObject({ code: 0, stderr: '' });
  const sdk = await connect({ namespace, socket: agent.socket });
  onTestFinished(() => sdk.close());
  const stored = async () => {
    await sdk.sync();
    return contentsOf(sdk);
  };
  const translations = async () =>
    JSON.parse((await agent.cli('namespace', 'list', '--json')).stdout).find(({ name }) => name === namespace)
      .translations;
  return { ...project, namespace, run, first, sdk, stored, translations };
}

test('only differences are written, and a repeat or a dry run makes no revision', async () => {
  const { run, write, first, stored } = await imported({ 'locales/en.json': { a: 'A', b: 'B', c: ['C'] } });
  const { revision } = first;
  expect(await run('locales')).toMatchObject({ unchanged: 3, changed: 0, revision });
  write({ 'locales/en.json': { a: 'A2', c: ['C'], d: 'D' } });
  const counts = { created: 1, updated: 1, unchanged: 1, kept: 0 };
  expect(await run('locales', '--dry-run', '--prune')).toMatchObject({ ...counts, pruned: 1, dryRun: true });
  expect(await run('locales')).toMatchObject({ ...counts, prunable: 1, pruned: 0, revision: revision + 1 });
  expect(await stored()).toEqual({ 'a *': 'A2', 'b *': 'B', 'c *': ['C'], 'd *': 'D' });
});

test('edits are kept, and where both sides changed, a flag decides', async () => {
  const texts = { edited: 'Old', deleted: 'Old', both: 'Old', gone: 'Old', agreed: 'Old', plain: 'Old' };
  const { run, write, sdk, stored } = await imported({ 'locales/en.json': texts });
  await sdk.put({ edited: 'Edit', both: 'Edit', agreed: 'New', foreign: 'Edit' });
  await sdk.batch(['deleted', 'gone'].map((key) => ({ op: 'delete', key })));
  const edits = await stored();
  const files = { ...texts, both: 'New', gone: 'New', agreed: 'New', plain: 'New', foreign: 'New' };
  write({ 'locales/en.json': files });

  expect(await run('locales')).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/3 changes.*--overwrite.*--keep-edits/),
    conflicts: [
      { key: 'both', reason: 'edited', stored: 'Edit', value: 'New', file: 'locales/en.json' },
      { key: 'gone', reason: 'deleted' },
      { key: 'foreign', reason: 'foreign' },
    ],
  });
  expect(await stored()).toEqual(edits);
  expect(await run('locales', '--keep-edits')).toMatchObject({ updated: 1, unchanged: 1, kept: 5 });
  expect(await run('locales')).toMatchObject({ code: 0, changed: 0, kept: 5 });
  expect(await stored()).toEqual({ ...edits, 'plain *': 'New' });
  expect(await run('locales', '--overwrite')).toMatchObject({ created: 2, updated: 3, kept: 0 });
  await sdk.sync();
  expect(Object.fromEntries(sdk.view().all())).toEqual(files);
});

describe('--prune', () => {
  test('deletes only its own untouched entries, and only with consent', async () => {
    const { run, write, sdk, stored, translations } = await imported({
      'locales/en.json': { stays: 'x', dropped: 'x', edited: 'x', shared: 'x' },
      'locales/fr.json': { stays: 'x' },
      'library/locales/en.json': { theirs: 'x', shared: 'x' },
    });
    expect(await run('library/locales', '--prune')).toMatchObject({ source: 'library/locales', pruned: 0 });
    await sdk.put({ edited: 'Edit', manual: 'x' });
    write({ 'locales/en.json': { stays: 'x' }, 'locales/fr.json': undefined });
    expect(await run('locales', '--prune')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/delete 2 entries.*--yes/),
    });
    expect(await run('locales', '--prune', '--yes')).toMatchObject({ pruned: 2, kept: 1 });
    expect(Object.keys(await stored())).toEqual(['edited *', 'manual *', 'shared *', 'stays *', 'theirs *']);
    expect((await translations()).locales).toEqual(['en']);
  });

  test('spares the files that were not named', async () => {
    const { run, write, stored } = await imported({
      'locales/en.json': { a: 'x', b: 'x' },
      'locales/de.json': { a: 'x', b: 'x' },
    });
    write({ 'locales/de.json': { a: 'y' }, 'locales/en.json': undefined });
    expect(await run('locales/de.json', '--prune', '--yes')).toMatchObject({
      source: 'locales',
      updated: 1,
      pruned: 1,
    });
    expect(await stored()).toEqual({ 'a *': 'x', 'a de': 'y', 'b *': 'x' });
  });
});

test('--prune spares a file that is still there but is skipped', async () => {
  const { run } = await imported({
    'locales/en.json': { a: 'x' },
    'partner/en.json': { a: 'y' },
    'partner/settings.json': { b: 'y' },
  });
  await run('partner/settings.json', '--pattern', '*', '--prefix', 'p/');
  expect(await run('partner', '--prefix', 'p/', '--prune', '--yes')).toMatchObject({
    skipped: [{ path: 'partner/settings.json' }],
    pruned: 0,
  });
});

test("one PO file alone leaves the source language's own wording", async () => {
  const po = (text) => `msgid "Cart"\nmsgstr "${text}"\n`;
  const { run, write, stored } = await imported({
    'locales/en.po': po('Basket'),
    'locales/de.po': po('Korb'),
  });
  write({ 'locales/de.po': po('Warenkorb') });
  expect(await run('locales/de.po', '--prune', '--yes')).toMatchObject({ updated: 1, unchanged: 1 });
  expect(await stored()).toEqual({ 'Cart *': 'Basket', 'Cart de': 'Warenkorb' });
});

test("a Java base file alone leaves the source language's own wording", async () => {
  const base = 'locales/messages.properties';
  const { run, write, stored } = await imported({
    [base]: 'cart=Cart\npay=Pay\n',
    'locales/messages_en.properties': 'cart=Basket\n',
  });
  write({ [base]: 'cart=Trolley\npay=Order\n' });
  expect(await run(base, '--prune', '--yes')).toMatchObject({ updated: 1, unchanged: 1 });
  expect(await stored()).toEqual({ 'cart *': 'Basket', 'pay *': 'Order' });
});

test('a source is the same in another checkout, from any directory, and after a move if it is named', async () => {
  const { namespace, run, write } = await imported({ 'locales/en.json': { a: 'x', b: 'x' } });
  const checkout = newProject(agent, { '.git': 'gitdir: elsewhere', 'locales/en.json': { a: 'y', b: 'x' } });
  const there = await runCli(['import', namespace, '.'], {
    env: agent.env,
    cwd: join(checkout.cwd, 'locales'),
  });
  expect(there.stdout).toContain('from "locales": 1 updated, 1 unchanged');

  write({ 'i18n/en.json': { a: 'z' } });
  expect(await run('i18n')).toMatchObject({ code: 4, stderr: expect.stringMatching(/"locales".*--source/) });
  expect(await run('i18n', '--source', 'locales', '--prune', '--yes')).toMatchObject({
    updated: 1,
    pruned: 1,
  });
});

test('later imports add to what is known of the texts, and keep the source language', async () => {
  const { run, translations, stored } = await imported(
    {
      'locales/en.json': { a: 'x' },
      'locales/sl.json': {},
      'shop/en.json': { a: 'y' },
      'shop/pt_BR.json': { a: 'z' },
    },
    '--syntax',
    'plain',
  );
  await run('shop', '--prefix', 'shop/', '--syntax', 'i18next');
  expect(await run('locales')).toMatchObject({ changed: 0 });
  expect(await translations()).toEqual({
    sourceLanguage: 'en',
    locales: ['en', 'pt-BR'],
    syntaxes: { '': 'plain', 'shop/': 'i18next' },
  });
  expect(await run('shop', '--source-language', 'pt_BR')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/in en, not pt-BR. Leave out --source-language/),
  });
  expect(await stored()).toEqual({ 'a *': 'x', 'shop/a *': 'y', 'shop/a pt|br': 'z' });
});

describe('--pattern', () => {
  test("keeps the language of a partner's files, and reports keys without a base", async () => {
    const { run, stored, translations } = await imported({
      'locales/en.json': { title: 'Shop' },
      'partner/en.json': { title: 'Store', titel: 'Typo' },
      'partner/fr.json': { title: 'Magasin' },
    });
    expect(await run('partner', '--pattern', '*|*|acme')).toMatchObject({
      withoutBase: [{ key: 'titel', pattern: 'en|*|acme' }],
      stderr: expect.stringContaining('"titel"'),
    });
    expect(await run('partner/fr.json', '--pattern', '*|*|zeta', '--prune')).toMatchObject({
      code: 0,
      pruned: 0,
    });
    expect(await run('partner', '--pattern', 'en|*|acme')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('fr.json is for "fr"'),
    });
    expect(Object.keys(await stored())).toEqual([
      'titel en|*|acme',
      'title *',
      'title en|*|acme',
      'title fr|*|acme',
      'title fr|*|zeta',
    ]);
    expect((await translations()).locales).toEqual(['en']);
  });

  test('imports settings into a namespace without languages', async () => {
    const { cli } = newProject(agent, {
      'base.json': { db: { pool: 5 } },
      'prod.json': { db: { pool: 50 } },
    });
    await cli('import', 'settings', 'base.json', '--pattern', '*', '--domains', 'stage');
    expect(await cli('import', 'settings', 'prod.json', '--pattern', 'prod')).toMatchObject({
      code: 0,
      stderr: '',
    });
    const sdk = await connect({ namespace: 'settings', socket: agent.socket });
    onTestFinished(() => sdk.close());
    expect([sdk.domains, contentsOf(sdk)]).toEqual([['stage'], { 'db.pool *': 5, 'db.pool prod': 50 }]);
  });
});

test('imports that run at once write each entry once', async () => {
  const { cli } = newProject(agent, { 'en.json': { a: 'x', b: 'x' } });
  const runs = await Promise.all(
    [1, 2, 3].map(() => cli('import', 'raced', 'en.json', '--source-language', 'en', '--json')),
  );
  expect(runs.map(({ stdout }) => JSON.parse(stdout).created).sort()).toEqual([0, 0, 2]);
});

// The question holds the import between its comparison and its merge.
test.skipIf(spawnSync('script', ['-qec', 'true', '/dev/null']).status !== 0)(
  'on a terminal it shows progress and asks, and an edit made meanwhile is not lost',
  async () => {
    const { namespace, cwd, write, sdk, stored } = await imported({
      'locales/en.json': { a: 'Old', dropped: 'Old' },
    });
    write({ 'locales/en.json': { a: 'New' } });
    const env = {
      ...cleanEnvironment,
      ...agent.env,
      NODE: process.execPath,
      CLI,
      SHELL: '/bin/sh',
      TERM: 'xterm',
    };
    const command = `"$NODE" "$CLI" import ${namespace} locales --prune`;
    const child = spawn('script', ['-qec', command, '/dev/null'], { env, cwd });
    let screen = '';
    child.stdout.setEncoding('utf8').on('data', async (text) => {
      screen += text;
      if (!screen.endsWith('[y/N] ')) return;
      await sdk.set('a', 'Edit');
      child.stdin.write('y\n');
    });
    expect((await once(child, 'close'))[0]).toBe(4);
    expect(screen).toMatch(/delete 1 entry.*dropped.*\[#+-+\] Committing.*"Edit" \(edited\) +"New"/s);
    expect(await stored()).toEqual({ 'a *': 'Edit', 'dropped *': 'Old' });
  },
);

test('a restored dump remembers what was imported', async () => {
  const { namespace, cwd, cli, write } = await imported({ 'locales/en.json': { a: 'x', b: 'x' } });
  await cli('dump', 'store.dump');
  const other = await startAgent({ dataDir: embeddedDataDir() });
  onTestFinished(() => other.destroy());
  expect((await other.cli('restore', join(cwd, 'store.dump'), '--yes')).code).toBe(0);
  write({ 'locales/en.json': { a: 'y' } });
  const { stdout } = await runCli(['import', namespace, 'locales', '--prune', '--yes'], {
    env: other.env,
    cwd,
  });
  expect(stdout).toContain('1 updated, 1 pruned');
});
