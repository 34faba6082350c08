// Ctrl-C while a command's write is under way.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CLI, startAgent, startNode, type TestAgent } from './support/agent.ts';
import { openService, openSql } from './support/clients.ts';
import { createDatabase, hasPostgres, psql } from './support/postgres.ts';
import { newProject } from './support/project.ts';

describe.skipIf(!hasPostgres)('an interrupted command', () => {
  let url: string;
  let agent: TestAgent;
  beforeAll(async () => {
    url = await createDatabase();
    agent = await startAgent({ url });
    // Makes every merge last for as long as a test holds the lock.
    await psql(
      url,
      `CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END $$;
       CREATE TRIGGER linger AFTER INSERT OR DELETE ON keyfall.entries EXECUTE FUNCTION linger()`,
    );
  });
  afterAll(() => agent?.destroy());

  const merges = () =>
    psql(
      url,
      `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`,
    );

  async function startMerging(words: string) {
    const service = await openService(agent);
    await service.set('k', 'dumped');
    const project = newProject(agent, { 'en.json': { hello: 'Hello' } });
    await project.cli('dump', 'backup');
    const { revision } = await service.set('k', 'present');
    const sql = await openSql(url);
    await sql.query('SELECT pg_advisory_lock(1)');
    const command = startNode([CLI, ...words.replace('NS', service.namespace).split(' ')], {
      env: agent.env,
      cwd: project.cwd,
    });
    onTestFinished(() => void command.child.kill('SIGKILL'));
    await expect.poll(merges).toBe('1');
    return { service, revision, command, release: () => sql.query('SELECT pg_advisory_unlock(1)') };
  }

  test.for([
    ['restore backup --yes', 'SIGINT'],
    ['import NS en.json --source-language en', 'SIGINT'],
    ['rollback NS --to 0 --yes', 'SIGTERM'],
    ['delete NS --glob * --yes', 'SIGHUP'],
  ])('"%s" is cancelled by %s, and says so', async ([words, signal]) => {
    const { service, revision, command, release } = await startMerging(words);
    command.child.kill(signal);
    expect(await command.ended).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('error: Cancelled. Nothing was changed.'),
    });
    expect(await merges()).toBe('0');
    await release();
    await service.sync();
    expect([service.revision, service.get('k')]).toEqual([revision, 'present']);
    await expect.poll(() => psql(url, 'SELECT count(*) FROM keyfall.uploads')).toBe('0');
  });

  test('says that its write went through, if it could not be stopped', async () => {
    const { service, command, release } = await startMerging('set NS other 1');
    command.child.kill('SIGINT');
    await expect.poll(() => command.output.stderr).toContain('Cancelling');
    await release();
    expect(await command.ended).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('too late to cancel'),
    });
    await service.sync();
    expect(service.fetch('other')).toHaveLength(1);
  });

  test('leaves at a second Ctrl-C, and says that the outcome is unknown', async () => {
    const { command } = await startMerging('set NS other 1');
    command.child.kill('SIGINT');
    await expect.poll(() => command.output.stderr).toContain('Cancelling');
    await sleep(300);
    command.child.kill('SIGINT');
    expect(await command.ended).toMatchObject({ code: 5, stderr: expect.stringContaining('may or may not') });
  });
});
