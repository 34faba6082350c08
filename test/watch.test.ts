import { execFileSync } from 'node:child_process';
import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@keyfall/sdk';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { CLI, startAgent, startNode, type TestAgent } from './support/agent.ts';
import { databaseIfAny } from './support/postgres.ts';
import { contentsOf, newProject } from './support/project.ts';

const soon = (check) => vi.waitFor(check, { timeout: 15_000, interval: 25 });
let agent: TestAgent;

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
});
afterAll(() => agent.destroy());

async function watching(namespace, project, { onTestFinished }, ...args) {
  const words = ['import', namespace, 'locales', '--source-language', 'en', '--watch', ...args];
  const watcher = startNode([CLI, ...words], { env: agent.env, cwd: project.cwd });
  onTestFinished(() => void watcher.child.kill('SIGKILL'));
  await watcher.printed('Imported');
  const sdk = await connect({ namespace, socket: agent.socket, onError() {} });
  onTestFinished(() => sdk.close());
  return {
    ...watcher,
    sdk,
    holds: (contents) => soon(() => expect(contentsOf(sdk)).toEqual(contents)),
    warns: (pattern) => soon(() => expect(watcher.output.stderr).toMatch(pattern)),
  };
}

describe.concurrent('import --watch', () => {
  test('follows saves and new files, waits out a broken one, and deletes nothing', async (context) => {
    const project = newProject(agent, { 'locales/en.json': { a: 'One', b: 'One' } });
    const { holds, warns, child, ended } = await watching('saves', project, context, '--grace', '0');
    const save = (name, content) => {
      project.write({ [`locales/.${name}.tmp`]: content });
      renameSync(join(project.cwd, `locales/.${name}.tmp`), join(project.cwd, 'locales', name));
    };
    save('de.json', { a: 'Zwei' });
    save('en.json', { a: 'Two' });
    await holds({ 'a *': 'Two', 'a de': 'Zwei', 'b *': 'One' });
    save('de.json', '{"a": "Dr');
    await warns(/de.json, line 1.*last good values/);
    save('de.json', { a: 'Drei' });
    await holds({ 'a *': 'Two', 'a de': 'Drei', 'b *': 'One' });
    child.kill('SIGINT');
    const { code, stderr } = await ended;
    expect([code, stderr.match(/^warning/gm).length]).toEqual([0, 1]);
  });

  test('follows a symlink swap, as Kubernetes makes it', async (context) => {
    const project = newProject(agent, { 'locales/..1/en.json': { a: 'One' } });
    const inside = (name) => join(project.cwd, 'locales', name);
    symlinkSync('..1', inside('..data'));
    symlinkSync('..data/en.json', inside('en.json'));
    const { holds } = await watching('swaps', project, context);
    for (const version of ['..2', '..3']) {
      project.write({ [`locales/${version}/en.json`]: { a: version } });
      symlinkSync(version, inside('..data_tmp'));
      renameSync(inside('..data_tmp'), inside('..data'));
      await holds({ 'a *': version });
    }
  });

  test('takes a checkout as one revision', async (context) => {
    const project = newProject(agent);
    const identity = [
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
    ];
    const git = (...args) =>
      execFileSync('git', [...identity, ...args], { cwd: project.cwd, stdio: 'ignore' });
    git('init');
    for (const text of ['Old', 'New']) {
      project.write({ 'locales/en.yml': `a: ${text}\n`, 'locales/de.yml': `a: ${text}\n` });
      git('add', '.');
      git('commit', '-m', text);
    }
    const { holds, sdk } = await watching('checkouts', project, context);
    git('checkout', 'HEAD~');
    await holds({ 'a *': 'Old', 'a de': 'Old' });
    expect(new Set(sdk.fetch('*').map(({ version }) => version)).size).toBe(1);
  });

  test('believes neither an empty file nor one cut to valid text', async (context) => {
    const whole = 'a=First\nb=Second\nc=Third\n';
    const project = newProject(agent, { 'locales/app_en.properties': whole });
    const { holds, warns, sdk } = await watching('cuts', project, context, '--prune', '--grace', '60');
    for (const [text, warning] of [
      [whole.slice(0, 12), /cut off in the middle of a line/],
      ['', /is empty/],
      ['a=Fresh\nb=Sec', /may be half written/],
      [undefined, /is missing/],
    ]) {
      project.write({ 'locales/app_en.properties': text });
      await warns(warning);
    }
    project.write({ 'locales/app_en.properties': whole.replace('First', 'Fresh') });
    await holds({ 'a *': 'Fresh', 'b *': 'Second', 'c *': 'Third' });
    expect([(await sdk.history('b')).length, (await sdk.history('c')).length]).toEqual([1, 1]);
  });

  test('prunes what has stayed away, after the other changes', async (context) => {
    const project = newProject(agent, {
      'locales/en.json': { a: 'x', b: 'x' },
      'locales/de.json': { a: 'x' },
    });
    const { holds, sdk } = await watching('prunes', project, context, '--prune', '--grace', '2');
    project.write({ 'locales/en.json': { a: 'y' } });
    await holds({ 'a *': 'y', 'a de': 'x' });
    const [[edit], [deletion]] = await Promise.all([sdk.history('a'), sdk.history('b')]);
    expect(deletion.revision).toBeGreaterThan(edit.revision);
    project.write({ 'locales/de.json': undefined });
    await holds({ 'a *': 'y' });
  });

  test('stops at a conflict, and goes on once it is settled in Keyfall', async (context) => {
    const project = newProject(agent, { 'locales/en.json': { a: 'Old', b: 'Old' } });
    const { holds, warns, sdk } = await watching('conflicts', project, context);
    await sdk.set('a', 'Edit');
    project.write({ 'locales/en.json': { a: 'New', b: 'New' } });
    await warns(/--keep-edits.*"Edit" \(edited\)/s);
    await holds({ 'a *': 'Edit', 'b *': 'Old' });
    await sdk.set('a', 'New');
    await holds({ 'a *': 'New', 'b *': 'New' });
  });
});

test('a change made while the agent is down arrives when it is back', async (context) => {
  const project = newProject(agent, { 'locales/en.json': { a: 'One' } });
  const { holds, warns } = await watching('restarts', project, context);
  await agent.stop('SIGKILL');
  project.write({ 'locales/en.json': { a: 'Two' } });
  await warns(/No agent/);
  await agent.start();
  await holds({ 'a *': 'Two' });
});
