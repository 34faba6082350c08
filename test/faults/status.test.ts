import { setTimeout as sleep } from 'node:timers/promises';
import { FRESH_FOR_MS } from '@keyfall/sdk/internal';
import pg from 'pg';
import { describe } from 'vitest';
import { startScript } from '../support/agent.ts';
import { hasPostgres, psql } from '../support/postgres.ts';
import { NAMESPACE, probe, setBySql, test } from './scene.ts';

const timeoutMs = 5000;

/** The error of a write. Its rival is a timer of the same process, which a busy machine delays as much. */
function failureOfWrite(service) {
  return Promise.race([
    service.set('limit', 99).catch((error) => error),
    sleep(timeoutMs + 250, 'past its deadline'),
  ]);
}

/** Services are live again by themselves, and the writes that failed have not been applied late. */
async function expectRecovery(expect, service) {
  await expect.poll(() => service.statuses).toEqual(['stale', 'live']);
  expect(service.health()).toEqual({ status: 'live', confirmedAt: expect.any(Date) });
  await service.set('limit', 2);
  expect((await service.history('limit')).map(({ newValue }) => newValue)).toEqual([2, 1]);
}

describe.skipIf(!hasPostgres).concurrent('status, the probe and writes', () => {
  test('while Postgres is silent', async ({ scene, expect }) => {
    const { agent, service, network } = await scene.running({ timeoutMs });
    network.stall('requests', 'replies');
    const stalledAt = Date.now();
    const failure = failureOfWrite(service);
    await sleep(FRESH_FOR_MS + 10);
    expect([service.status, service.get('limit')]).toEqual(['stale', 1]);
    expect(service.health().confirmedAt.getTime()).toBeLessThanOrEqual(stalledAt);
    expect(await failure).toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    const report = await probe(agent);
    expect(report).toMatchObject({ code: 1, status: 'stale' });
    expect(report.lagMs).toBeGreaterThanOrEqual(FRESH_FOR_MS);
    // Once the agent has given its connections up, it sends nothing, and so knows that nothing was written.
    await expect.poll(() => service.health().code).toBe('DATABASE_UNAVAILABLE');
    expect(await failureOfWrite(service)).toMatchObject({ code: 'DATABASE_UNAVAILABLE' });
    network.heal();
    await expectRecovery(expect, service);
  });

  test('while the agent is frozen', async ({ scene, expect }) => {
    const { agent, service } = await scene.running({ timeoutMs });
    agent.process.child.kill('SIGSTOP');
    const [failure, report] = await Promise.all([
      failureOfWrite(service),
      probe(agent),
      sleep(FRESH_FOR_MS + 10),
    ]);
    expect([failure.code, report.code, service.get('limit')]).toEqual(['OUTCOME_UNKNOWN', 3, 1]);
    expect(service.health()).toMatchObject({ status: 'stale', reason: expect.stringContaining('5 seconds') });
    agent.process.child.kill('SIGCONT');
    await expectRecovery(expect, service);
  });

  test('while Postgres refuses connections', async ({ scene, expect }) => {
    const { agent, service, network } = await scene.running({ timeoutMs });
    expect(await probe(agent)).toMatchObject({
      code: 0,
      status: 'live',
      revision: service.revision,
      lagMs: expect.any(Number),
      clients: [{ namespace: NAMESPACE, pid: process.pid }],
    });
    const heard = new Promise((resolve) => service.on('status', (_status, health) => resolve(health)));
    network.refuse();
    const problem = { code: 'DATABASE_UNAVAILABLE' };
    expect(await heard).toMatchObject({ status: 'stale', ...problem });
    expect(await Promise.all([failureOfWrite(service), probe(agent)])).toMatchObject([
      problem,
      { code: 1, problem },
    ]);
    await expect(service.sync()).rejects.toMatchObject(problem);
    expect(await agent.cli('set', NAMESPACE, 'limit', '9', 'tennant=acme')).toMatchObject({ code: 2 });
    expect(service.get('limit')).toBe(1);
    network.heal();
    await expectRecovery(expect, service);
  });

  test('while the agent is dead', async ({ scene, expect }) => {
    const { agent, service } = await scene.running({ timeoutMs });
    await agent.stop('SIGKILL');
    const problem = { code: 'AGENT_UNAVAILABLE' };
    await expect.poll(() => service.health()).toMatchObject({ status: 'stale', ...problem });
    expect(await Promise.all([failureOfWrite(service), probe(agent)])).toMatchObject([problem, { code: 3 }]);
    expect([service.get('limit'), service.errors]).toEqual([1, ['AGENT_UNAVAILABLE']]);
    await agent.start();
    await expectRecovery(expect, service);
    await service.close();
    expect([service.statuses.at(-1), service.get('limit')]).toEqual(['closed', 2]);
  });

  test('while an open transaction blocks writers', async ({ scene, expect }) => {
    const { agent, service, directUrl } = await scene.running({ timeoutMs: 6000 });
    const blocker = new pg.Client(`${directUrl}?application_name=forgotten`);
    await blocker.connect();
    scene.afterwards(() => blocker.end());
    await blocker.query(`BEGIN; ${setBySql('late', 1)}`);
    const { pid } = (await blocker.query('SELECT pg_backend_pid() AS pid')).rows[0];

    await expect(service.set('limit', 99)).rejects.toMatchObject({
      code: 'WRITE_BLOCKED',
      message: expect.stringMatching(
        `process ${pid} .*user postgres, application forgotten.*pg_terminate_backend`,
      ),
    });
    const newcomer = await scene.service(agent);
    expect([newcomer.status, newcomer.get('late'), (await probe(agent)).code]).toEqual([
      'live',
      undefined,
      0,
    ]);
    const waiting = service.set('after', 1);
    await blocker.query('COMMIT');
    await waiting;
    expect([service.get('limit'), service.get('late'), service.statuses]).toEqual([1, 1, []]);
  });

  test("while the service's own event loop is blocked", async ({ scene, expect }) => {
    const { agent, directUrl } = await scene.running();
    const script = startScript(
      `import { writeSync } from 'node:fs';
      import { connect } from '@keyfall/sdk';
      const service = await connect({ namespace: '${NAMESPACE}' });
      const note = (what) => writeSync(1, what + ' ' + service.status + ' ' + service.get('limit') + '\\n');
      const alive = setInterval(() => {}, 1000);
      service.on('status', (status) => {
        note('heard');
        if (status === 'live') service.sync().then(() => (note('synced'), clearInterval(alive)));
      });
      note('before');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${FRESH_FOR_MS + 2000});
      note('after');`,
      agent.env,
    );
    scene.afterwards(() => script.child.kill());
    await script.printed('before');
    await psql(directUrl, setBySql('limit', 2));
    const { stdout } = await script.ended;
    expect(stdout).toMatch(/^before live 1\nafter stale 1\nheard stale \d\nheard live \d\nsynced live 2\n$/);
  });
});
