// Uses each kind of install from a project outside the checkout.
import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT, startNode, temporaryFolder } from '../support/agent.ts';
import { installedPackages, installInNewProject, PEERS, run, SUBPATHS, tarballOf } from './project.ts';

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true });
}, 60_000);

function removedLater(folder) {
  folders.push(folder);
  return folder;
}

/** A repository of the checkout as it is now, uncommitted changes included. */
async function commitCheckout() {
  const repository = removedLater(temporaryFolder());
  const files = await run(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Checkout']])
    await run(repository, 'git', args);
  return repository;
}

/** Prints a greeting, and again after each edit. It has no top-level await, so that it bundles to CommonJS. */
const service = (sdk) => `
  import { connect, KeyfallError } from '${sdk}';
  import { createTranslator } from '${sdk}/i18n';

  connect({ namespace: 'texts' }).then(async (texts) => {
    const refusal = await texts.set('key', 1, { pattern: {} }).catch((error) => error);
    console.log(refusal instanceof KeyfallError, refusal.name, refusal.code);
    const t = createTranslator(texts).for('de-CH');
    const greet = () => console.log(t('welcome', { name: 'Welt' }));
    texts.registerHook({ path: 'welcome', onUpdate: greet });
    greet();
    process.stdin.resume();
  });`;

describe.for([
  { source: 'the tarballs', sdk: '@keyfall/sdk', packages: () => [tarballOf('sdk'), tarballOf('agent')] },
  { source: 'git', sdk: 'keyfall', packages: async () => [`git+file://${await commitCheckout()}`] },
])('installed from $source', ({ sdk, packages }) => {
  const env = { KEYFALL_DATA_DIR: removedLater(temporaryFolder()) };
  let cwd = '';
  const keyfall = (...args) => run(cwd, 'node_modules/.bin/keyfall', args, env);

  beforeAll(async () => {
    cwd = removedLater(await installInNewProject([...(await packages()), ...PEERS]));
    writeFileSync(join(cwd, 'service.mjs'), service(sdk));
    const agent = startNode(['node_modules/.bin/keyfall', 'agent', '--http', '0'], { cwd, env });
    await agent.printed('"Ready"');
    await keyfall('import', 'texts', join(ROOT, 'examples/locales'), '--source-language', 'en');
    return async () => {
      agent.child.kill();
      await agent.ended;
    };
  });

  async function expectServiceToSeeAnEdit(file) {
    await keyfall('set', 'texts', 'welcome', 'Hallo {name}', 'language=de');
    const { child, printed, ended } = startNode([file], { cwd, env });
    onTestFinished(() => void child.kill());
    await printed('Hallo Welt');
    await keyfall('set', 'texts', 'welcome', 'Grüezi {name}', 'language=de');
    await printed('Grüezi Welt');
    child.stdin.end();
    expect(await ended).toMatchObject({
      code: 0,
      stdout: 'true KeyfallError INVALID_PATTERN\nHallo Welt\nGrüezi Welt\n',
      stderr: '',
    });
  }

  test('the command reads what it imported', async () => {
    expect(await keyfall('get', 'texts', 'ticket.buy', 'language=de', 'country=CH')).toBe('Billett kaufen');
  });

  test('a service reads, and sees an edit', () => expectServiceToSeeAnEdit('service.mjs'));

  test.for([
    ['esm', 'service.mjs'],
    ['cjs', 'service.cjs'],
  ])('so does its minified %s bundle, far from node_modules', async ([format, name]) => {
    const outfile = join(removedLater(temporaryFolder()), name);
    const options = { outfile, format, bundle: true, minify: true, platform: 'node' };
    const { warnings } = await build({ ...options, entryPoints: [join(cwd, 'service.mjs')] });
    expect(warnings).toEqual([]);
    await expectServiceToSeeAnEdit(outfile);
  });

  test.for(SUBPATHS.map((path) => sdk + path))(
    'import and require of %s give the same names',
    async (path) => {
      const script = `import('${path}').then((imported) =>
      console.log(JSON.stringify([imported, require('${path}')].map((all) => Object.keys(all).sort()))))`;
      const [imported, required] = JSON.parse(await run(cwd, 'node', ['-e', script]));
      expect(imported).not.toEqual([]);
      expect(required).toEqual(imported);
    },
  );

  test('an error of one build is a KeyfallError of the other', async () => {
    const script = `import('${sdk}').then((esm) => {
      const cjs = require('${sdk}');
      const errorOf = ({ inMemory }) => { try { inMemory({ domains: 7 }); } catch (error) { return error; } };
      console.log(esm.KeyfallError === cjs.KeyfallError, errorOf(esm) instanceof cjs.KeyfallError,
        errorOf(cjs) instanceof esm.KeyfallError, new Error() instanceof esm.KeyfallError);
    })`;
    expect(await run(cwd, 'node', ['-e', script])).toBe('false true true false');
  });

  test('nothing else of Keyfall is installed', () => {
    expect(installedPackages(cwd).filter((name) => name.includes('keyfall'))).toEqual(
      sdk === 'keyfall' ? ['keyfall'] : ['@keyfall/agent', '@keyfall/sdk'],
    );
  });
});

test('the SDK alone brings only message formatting and a cache, and its main entry needs neither', async () => {
  const cwd = removedLater(await installInNewProject([tarballOf('sdk')]));
  expect(installedPackages(cwd).filter((name) => !name.startsWith('@formatjs/'))).toEqual([
    '@keyfall/sdk',
    'lru-cache',
  ]);

  for (const name of readdirSync(join(cwd, 'node_modules')))
    if (name !== '@keyfall') rmSync(join(cwd, 'node_modules', name), { recursive: true });
  const script = `import('@keyfall/sdk').then((esm) => console.log([esm, require('@keyfall/sdk')].map(
    ({ inMemory }) => inMemory({ domains: [], entries: [{ key: 'a', pattern: '*', value: 1 }] }).get('a')).join()))`;
  expect(await run(cwd, 'node', ['-e', script])).toBe('1,1');
});
