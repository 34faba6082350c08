import { setTimeout as sleep } from 'node:timers/promises';
import { FRESH_FOR_MS } from '@keyfall/sdk/internal';
import { describe } from 'vitest';
import { startScript } from '../support/agent.ts';
import { recordHooks } from '../support/clients.ts';
import { hasFaketime, TestClock } from '../support/clock.ts';
import { hasPostgres, startCluster } from '../support/postgres.ts';
import { CREATE, NAMESPACE, probe, test } from './scene.ts';

const HOUR_MS = 3_600_000;
/** Long enough for a poll of the feed and a head after it. */
const TWO_BEATS_MS = 2200;

/** A service in a process of its own on that clock. Each call resolves to its status and its value of `lease`. */
function serviceOn(scene, clock, agent, options = {}) {
  const script = startScript(
    `import { connect } from '@keyfall/sdk';
    const service = await connect({ namespace: '${NAMESPACE}', onError() {}, ...${JSON.stringify(options)} });
    process.stdin.on('data', (number) => console.log(number + ':', service.status, service.get('lease'), '.'));`,
    { ...agent.env, ...clock.nodeEnv },
  );
  scene.afterwards(() => script.child.kill());
  let asked = 0;
  return async () => {
    script.child.stdin.write(`#${++asked}`);
    await script.printed(`#${asked}: `);
    return script.output.stdout.match(/: (.*) \.\n$/)[1];
  };
}

/** An agent on a host with that clock, and an entry `lease` that lives for a minute. */
async function hostOn(scene, clock, writerOptions = {}) {
  const database = await scene.database();
  const agent = await scene.agent({ url: database.url, env: clock.nodeEnv }).start();
  // Its deadlines are by this process's clock, so it has to leave room for the difference.
  const writer = await scene.service(agent, { ...CREATE, timeoutMs: 200_000, ...writerOptions });
  await writer.set('lease', 1, { ttlSeconds: 60 });
  await writer.close();
  return { ...database, agent };
}

describe.skipIf(!hasPostgres).concurrent("expiry and status go by the database's time", () => {
  test('on a host that is ahead, and whose clock then steps both ways', async ({ scene, expect }) => {
    const clock = new TestClock(90_000);
    const { agent, network } = await hostOn(scene, clock);
    const ask = serviceOn(scene, clock, agent);
    expect(await ask()).toBe('live 1');
    for (const stepMs of [2 * HOUR_MS, -4 * HOUR_MS]) {
      clock.step(stepMs);
      expect(await ask()).toBe('live 1');
      await sleep(TWO_BEATS_MS);
      expect([await ask(), await serviceOn(scene, clock, agent)()]).toEqual(['live 1', 'live 1']);
    }

    network.stall('requests', 'replies');
    clock.step(-HOUR_MS);
    await sleep(FRESH_FOR_MS + 10);
    expect([await ask(), (await probe(agent)).status]).toEqual(['stale 1', 'stale']);
  });

  test('after a start from cacheDir under a clock that is wrong', async ({ scene, expect }) => {
    const cacheDir = scene.folder();
    const { agent } = await hostOn(scene, new TestClock(), { cacheDir });
    const wrong = new TestClock(HOUR_MS);
    expect(await serviceOn(scene, wrong, agent, { cacheDir })()).toBe('live 1');
    await agent.stop();
    wrong.step(HOUR_MS);
    const ask = serviceOn(scene, wrong, agent, { cacheDir });
    expect(await ask()).toBe('stale undefined');
    await agent.start();
    await expect.poll(ask, { interval: 5 }).toMatch(/^live/);
    expect(await ask()).toBe('live 1');
  });

  test("after a start from the agent's cache under a clock that is wrong", async ({ scene, expect }) => {
    const clock = new TestClock();
    const { agent, network } = await hostOn(scene, clock);
    const running = await scene.service(agent);
    await agent.stop();
    network.refuse();
    clock.step(HOUR_MS);
    await agent.start();
    const ask = serviceOn(scene, clock, agent);
    expect(await ask()).toBe('stale undefined');
    await expect.poll(() => running.health().code).toBe('DATABASE_UNAVAILABLE');
    expect(running.get('lease')).toBe(1);
    network.heal();
    await expect.poll(ask, { interval: 5 }).toMatch(/^live/);
    expect(await ask()).toBe('live 1');
  });

  test.skipIf(!hasFaketime)("when the database's own clock steps back", async ({ scene, expect }) => {
    const clock = new TestClock();
    const cluster = await startCluster({ env: clock.postgresEnv, settings: { fsync: 'off' } });
    scene.afterwards(() => cluster.destroy());
    const url = await cluster.createDatabase();
    const writer = await scene.agent({ url }).start();
    await (await scene.service(writer, CREATE)).set('lease', 1, { ttlSeconds: 600 });
    await writer.stop();
    // An agent that may not write leaves the expired row where it is.
    const agent = await scene
      .agent({ url: `${url}?options=-c%20default_transaction_read_only%3Don` })
      .start();
    const service = await scene.service(agent);
    const hooks = recordHooks(service);
    clock.step(HOUR_MS);
    await expect.poll(() => hooks).toEqual([['delete', 'lease * 1']]);
    await sleep(500);
    const latecomer = await scene.service(agent);
    clock.step(-HOUR_MS);
    for (const each of [service, latecomer])
      await expect.poll(() => [each.status, each.get('lease')]).toEqual(['live', 1]);
    expect(hooks.slice(1)).toEqual([['create', 'lease * 1']]);
  });
});
