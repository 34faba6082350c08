// How the command line behaves on a terminal, and when the agent or the database is not well.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  CLI,
  cleanEnvironment,
  runCli,
  startAgent,
  startNode,
  type TestAgent,
  temporaryFolder,
} from './support/agent.ts';
import { createDatabase, databaseIfAny, hasPostgres, startCluster } from './support/postgres.ts';

const hasScript = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux');
let agent: TestAgent;

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
  await agent.cli('namespace', 'create', 'texts', 'language');
  await agent.cli('set', 'texts', 'greeting', 'Hello');
});
afterAll(() => agent.destroy());

function scratchFolder() {
  const folder = temporaryFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test('--socket and --data-dir each find the agent', async () => {
  const env = { KEYFALL_DATA_DIR: scratchFolder() };
  for (const place of [
    ['--socket', agent.socket],
    ['--data-dir', agent.dataDir],
  ]) {
    expect(await runCli(['get', 'texts', 'greeting', ...place], { env })).toMatchObject({
      code: 0,
      stdout: 'Hello\n',
    });
  }
});

test("only the agent's own commands load its libraries", async () => {
  const folder = scratchFolder();
  const hook = `export function resolve(name, context, next) {
    if (/^(pg|pino|piscina|ajv|zod|@electric-sql)\\b/.test(name)) throw new Error('loaded ' + name);
    return next(name, context);
  }`;
  writeFileSync(join(folder, 'hook.mjs'), hook);
  writeFileSync(
    join(folder, 'guard.mjs'),
    "(await import('node:module')).register('./hook.mjs', import.meta.url);",
  );
  writeFileSync(join(folder, 'en.json'), '{"a":"b"}');
  const guarded = (...args) =>
    startNode(['--import', join(folder, 'guard.mjs'), CLI, ...args], { env: agent.env }).ended;
  const results = await Promise.all([
    guarded('get', 'texts', 'greeting'),
    guarded('import', 'other', join(folder, 'en.json'), '--source-language', 'en'),
    guarded('agent', '--data-dir', folder, '--database-url', 'no URL'),
  ]);
  expect(results).toMatchObject([{ code: 0 }, { code: 0 }, { stderr: expect.stringContaining('loaded ') }]);
});

describe.skipIf(!hasScript)('on a terminal', () => {
  async function onTerminal(words, answer) {
    const env = { ...cleanEnvironment, ...agent.env, NODE: process.execPath, CLI, SHELL: '/bin/sh' };
    const child = spawn('script', ['-qec', `"$NODE" "$CLI" ${words}`, '/dev/null'], { env });
    let screen = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      screen += text;
      if (screen.endsWith('[y/N] ')) child.stdin.write(answer);
    });
    const [code] = await once(child, 'close');
    return { code, screen };
  }

  test('a delete shows what it will remove, and goes ahead only after a yes', async () => {
    await agent.cli('set', 'texts', 'old', 'Gone soon');
    for (const answer of ['\n', '\u0004']) {
      expect(await onTerminal('delete texts old', answer)).toEqual({
        code: 2,
        screen: expect.stringMatching(/will delete 1 entry.*"Gone soon".*Nothing was changed/s),
      });
    }
    expect((await agent.cli('get', 'texts', 'old')).code).toBe(0);
    expect((await onTerminal('delete texts old', 'y\n')).code).toBe(0);
    expect((await agent.cli('get', 'texts', 'old')).code).toBe(1);
  });

  test('get escapes control characters, and keeps line breaks', async () => {
    await agent.cli('set', 'texts', 'odd', 'a\u001b[2J\nb');
    expect(await onTerminal('get texts odd')).toEqual({ code: 0, screen: 'a\\u001b[2J\r\nb\r\n' });
  });
});

describe('without a working agent', () => {
  test.for([['get', 'texts', 'a'], ['set', 'texts', 'a', 'b'], ['namespace', 'create', 'texts'], ['status']])(
    '%s says that there is none, and how to start one',
    async (args) => {
      expect(await runCli([...args, '--data-dir', scratchFolder()])).toMatchObject({
        code: 3,
        stdout: '',
        stderr: expect.stringMatching(
          /^error: No agent is running at .*agent.sock. Start one with "keyfall agent".*\n$/,
        ),
      });
    },
  );

  test.for(['status', 'agent'])('%s refuses a socket path that is too long', async (command) => {
    const dataDir = join(scratchFolder(), 'data');
    const socket = join(dataDir, 'x'.repeat(110));
    expect(await runCli([command, '--socket', socket, '--data-dir', dataDir])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^error: The socket path .* is too long.*Choose a shorter one.*\n$/),
    });
    expect(existsSync(dataDir)).toBe(false);
  });

  test('status gives up on a frozen agent', async () => {
    agent.process.child.kill('SIGSTOP');
    onTestFinished(() => agent.process.child.kill('SIGCONT'));
    expect(await agent.cli('status')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('did not answer within 3 seconds'),
    });
  });

  test('a connection that breaks under a write leaves its outcome unknown', async () => {
    const socket = join(scratchFolder(), 'agent.sock');
    const server = createServer((client) =>
      client.on('data', (bytes) => bytes.includes('setSchema') && client.destroy()),
    );
    await once(server.listen(socket), 'listening');
    onTestFinished(() => server.close());
    expect(await runCli(['schema', 'set', 'texts', 'a', '{}', '--socket', socket])).toMatchObject({
      code: 5,
      stderr: expect.stringContaining('may or may not have been applied'),
    });
  });
});

describe('a wrong database URL stops the agent, and its password is not shown', () => {
  async function expectRefusal(url, message) {
    const { code, stdout, stderr } = await runCli([
      'agent',
      '--database-url',
      url,
      '--data-dir',
      scratchFolder(),
    ]);
    expect(code).toBeGreaterThanOrEqual(2);
    expect(stderr).toMatch(/^error: .+\n$/);
    expect(stderr).toMatch(message);
    expect(stdout + stderr).not.toContain('hunter2');
  }

  test('when it is not a Postgres URL', () =>
    expectRefusal('me:hunter2 at the usual place', /postgres:\/\//));

  test.skipIf(!hasPostgres)('when the server refuses the password', async () => {
    const url = Object.assign(new URL(await createDatabase()), { password: 'hunter2' });
    await expectRefusal(url.href, /password/);
  });
});

test.skipIf(!hasPostgres)(
  'while the database is down, reads answer with a warning and status fails',
  async () => {
    const cluster = await startCluster({ settings: { fsync: 'off' } });
    onTestFinished(() => cluster.destroy());
    const stranded = await startAgent({ url: cluster.url() });
    onTestFinished(() => stranded.destroy());
    await stranded.cli('namespace', 'create', 'texts');
    await stranded.cli('set', 'texts', 'greeting', 'Hello');
    const watcher = startNode([CLI, 'watch', 'texts'], { env: stranded.env });
    onTestFinished(() => watcher.child.kill('SIGKILL'));
    await expect.poll(() => watcher.output.stderr).toContain('Watching');

    await cluster.stop('immediate');
    await expect.poll(() => watcher.output.stderr).toContain('Status: stale');
    expect(await stranded.cli('status')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^Status: +stale\nProblem: /),
    });
    const reads = [
      ['get', 'texts', 'greeting'],
      ['list', 'texts'],
      ['namespace', 'list'],
    ];
    const stderr = expect.stringMatching(/^warning: The agent is stale/);
    expect(await Promise.all(reads.map((args) => stranded.cli(...args)))).toMatchObject([
      { code: 0, stderr, stdout: 'Hello\n' },
      { code: 0, stderr, stdout: expect.stringContaining('"Hello"') },
      { code: 0, stderr, stdout: expect.stringContaining('texts') },
    ]);
  },
);
