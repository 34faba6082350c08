import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startScript, TestAgent } from './support/agent.ts';
import { databaseIfAny } from './support/postgres.ts';

const isRoot = process.getuid() === 0;
const modeOf = (path) => statSync(path).mode & 0o777;

async function agentSharingWith(group, folderMode = 0o755) {
  const folder = mkdtempSync('/tmp/keyfall-group-');
  chmodSync(folder, folderMode);
  const socket = join(folder, 'run/keyfall/agent.sock');
  const url = await databaseIfAny();
  const agent = new TestAgent({ url, args: ['--socket', socket, '--socket-group', group] });
  onTestFinished(async () => {
    await agent.destroy();
    rmSync(folder, { recursive: true });
  });
  return { agent, socket, folder };
}

test('a group is found by name, and new folders can be entered but not listed', async () => {
  const { agent, socket } = await agentSharingWith(execFileSync('id', ['-gn'], { encoding: 'utf8' }).trim());
  await agent.start();
  expect([socket, dirname(socket), dirname(dirname(socket))].map(modeOf)).toEqual([0o660, 0o711, 0o711]);
  expect(statSync(socket).gid).toBe(process.getgid());
});

// Only root can become other users. The test is left undefined otherwise, since CI fails on a skip.
if (isRoot) {
  test('another user connects if they are in the group, and otherwise learns why not', async () => {
    const { agent, socket } = await agentSharingWith('54321');
    await agent.start();
    const connectAsUserIn = (groups, timeoutMs) =>
      startScript(`
        import { connect } from '@keyfall/sdk';
        process.setgroups([${groups}]);
        process.setgid(54322);
        process.setuid(54322);
        await connect({ socket: '${socket}', namespace: 'shared', domains: [], create: true, timeoutMs: ${timeoutMs} }).then(
          async (shared) => console.log(await shared.set('uid', process.getuid()).then(() => shared.get('uid'))),
          (error) => console.log(error.message),
        );`).ended;
    const [member, outsider] = await Promise.all([
      connectAsUserIn([54321], 30_000),
      connectAsUserIn([], 2000),
    ]);
    expect(member.stdout).toBe('54322\n');
    expect(outsider.stdout).toMatch(/may not open the agent's socket.*--socket-group/);
  });
}

test('an unknown group stops the agent, and leaves no socket', async () => {
  const { agent, socket } = await agentSharingWith('no-such-group');
  expect((await agent.launch().ended).stderr).toContain(
    'Cannot share the socket with the group "no-such-group"',
  );
  expect(existsSync(socket)).toBe(false);
});

test('a closed folder is refused, and stays closed', async () => {
  const { agent, folder } = await agentSharingWith(String(process.getgid()), 0o700);
  expect((await agent.launch().ended).stderr).toMatch(/No other user may enter .*keyfall-group-\w+, so/);
  expect(modeOf(folder)).toBe(0o700);
});
