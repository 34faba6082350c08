import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { listenPrivately } from './listen.ts';
import { isListening } from './socket.ts';

const root = fs.mkdtempSync('/tmp/keyfall-listen-');
afterAll(() => fs.rmSync(root, { recursive: true }));

function listen(path) {
  const server = createServer();
  onTestFinished(() => void server.close());
  return listenPrivately(server, path);
}

it('creates the folder and the socket for their owner only, and leaves the umask as it was', async () => {
  const path = join(root, 'new/agent.sock');
  const umask = process.umask(0);
  await listen(path);
  expect(process.umask(umask)).toBe(0);
  expect([dirname(path), path].map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(fs.readdirSync(dirname(path))).toEqual(['agent.sock']);
});

it('lets exactly one of several agents replace a stale socket', async () => {
  const path = join(root, 'stale.sock');
  const crash = `net.createServer().listen(process.argv[1], () => process.kill(process.pid, 'SIGKILL'))`;
  spawnSync(process.execPath, ['-e', crash, path]);
  expect(fs.statSync(path).isSocket()).toBe(true);
  const outcomes = await Promise.all([1, 2, 3, 4].map(() => listen(path).catch((error) => error.code)));
  expect(outcomes.sort()).toEqual(['ALREADY_RUNNING', 'ALREADY_RUNNING', 'ALREADY_RUNNING', undefined]);
  expect(await isListening(path)).toBe(true);
});

it('never removes a file that is not a socket', async () => {
  const path = join(root, 'notes');
  fs.writeFileSync(path, 'keep');
  await expect(listen(path)).rejects.toThrow(/is not a socket\. Move it/);
  await expect(listen(join(path, 'agent.sock'))).rejects.toThrow(/Cannot listen on .*--socket/);
  expect(fs.readFileSync(path, 'utf8')).toBe('keep');
});

it('takes a path near the limit, and refuses one past it before creating anything', async () => {
  await listen(`${`${root}/`.padEnd(101, 'x')}/s`);
  const folder = join(root, 'é'.repeat(50));
  await expect(listen(join(folder, 's'))).rejects.toThrow(/too long.*KEYFALL_SOCKET/);
  expect(fs.existsSync(folder)).toBe(false);
});
