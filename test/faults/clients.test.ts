import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe } from 'vitest';
import { startScript } from '../support/agent.ts';
import { callAgent, recordHooks } from '../support/clients.ts';
import { hasPostgres, psql } from '../support/postgres.ts';
import { NAMESPACE, setBySql, test } from './scene.ts';

const MIB = 2 ** 20;

async function serve(scene, onConnection) {
  const socket = join(scene.folder(), 'agent.sock');
  const server = createServer((client) => onConnection(client.on('error', () => {}))).listen(socket);
  scene.afterwards(() => server.close());
  await once(server, 'listening');
  return { socket };
}

/** Passes each byte on in a turn of its own. */
async function trickle(source, sink) {
  for await (const chunk of source) {
    for (const byte of chunk) {
      sink.write(Buffer.of(byte));
      await setImmediate();
    }
  }
}

describe.skipIf(!hasPostgres).concurrent('clients', () => {
  test('one that stops reading is cut off at its limit, holds nobody up, and then misses nothing', async ({
    scene,
    expect,
  }) => {
    const { agent, service } = await scene.running({ timeoutMs: 50_000 });
    const sleeper = startScript(
      `import { connect } from '@keyfall/sdk';
      const service = await connect({ namespace: '${NAMESPACE}', onError() {} });
      service.registerHook({ path: 'limit', onUpdate: ([{ value }]) => console.log(value, service.get('ballast').length) });
      console.log('ready');
      setInterval(() => {}, 1000);`,
      agent.env,
    );
    scene.afterwards(() => sleeper.child.kill('SIGKILL'));
    await sleeper.printed('ready');
    sleeper.child.kill('SIGSTOP');

    const backlog = async () =>
      (await callAgent(agent, 'status')).clients.find(({ pid }) => pid === sleeper.child.pid)?.backlogBytes;
    const written = [];
    const backlogs = [];
    for (let limit = 2; limit < 100 && !agent.log.includes('cut off'); limit++) {
      // A write resolves only once its delta has come, so each shows that this reader is being served.
      await service.put({ limit, ballast: 'x'.repeat(MIB - limit) });
      written.push(`${limit} ${MIB - limit}`);
      backlogs.push((await backlog()) ?? 0);
    }
    expect([await backlog(), service.errors]).toEqual([undefined, []]);
    expect(Math.max(...backlogs)).toBeGreaterThan(MIB);
    expect(Math.max(...backlogs)).toBeLessThan(66 * MIB);

    sleeper.child.kill('SIGCONT');
    await sleeper.printed(`${written.at(-1)}\n`);
    expect(sleeper.output.stdout.trim().split('\n')).toEqual(['ready', ...written]);
  });

  test('200 reconnect at once, see what they missed once and in order, and deliver their writes', async ({
    scene,
    expect,
  }) => {
    const { agent, directUrl } = await scene.running();
    const services = await Promise.all(
      Array.from({ length: 200 }, () => scene.service(agent, { timeoutMs: 50_000 })),
    );
    const seen = services.map((service) => {
      const values = [];
      service.registerHook({ path: 'limit', onUpdate: ([{ value }]) => values.push(value) });
      return values;
    });
    await agent.stop('SIGKILL');
    for (const value of [2, 3, 4]) await psql(directUrl, setBySql('limit', value));
    const writes = services.map((service, index) => service.set(`from/${index}`, index, { ifAbsent: true }));
    await agent.start();
    await Promise.all(writes);
    await Promise.all(services.map((service) => service.sync()));
    expect(seen).toEqual(Array(200).fill([2, 3, 4]));
    expect(services.map((each) => `${each.status} ${each.fetch('from/*').length}`)).toEqual(
      Array(200).fill('live 200'),
    );
    expect((await callAgent(agent, 'status')).clients.length).toBeGreaterThanOrEqual(200);
  });

  test('snapshots, deltas, calls and errors arrive whole when sent a byte at a time', async ({
    scene,
    expect,
  }) => {
    const { agent, service: direct } = await scene.running();
    const narrow = await serve(scene, (client) => {
      const server = createConnection(agent.socket).on('error', () => {});
      Promise.race([trickle(client, server), trickle(server, client)])
        .catch(() => {})
        .then(() => [client, server].map((end) => end.destroy()));
    });
    const service = await scene.service(narrow, { timeoutMs: 50_000 });
    const hooks = recordHooks(service);
    await service.set('grüße', '🙂', { pattern: '東京' });
    await direct.set('limit', 2);
    await expect(service.set('limit', 3, { ifAbsent: true })).rejects.toMatchObject({
      code: 'VERSION_CONFLICT',
    });
    expect(hooks).toEqual([
      ['create', 'grüße 東京 🙂'],
      ['update', 'limit * 2'],
    ]);
    expect([service.fetch('*'), service.errors]).toEqual([direct.fetch('*'), []]);
  });
});

test.for([
  ['text', 'HTTP/1.1 400 Bad Request\r\n\r\n'],
  ['an oversize frame', '\x7f\0\0\0J'],
  ['bytes outside a snapshot', '\0\0\0\x01Bx'],
  ['a delta before any snapshot', '\0\0\0\x1dJ{"type":"delta","revision":1}'],
  ['a reply to no call', '\0\0\0\x17J{"type":"reply","id":9}'],
])('connect gives up at once on a server that sends %s', async ([, bytes], { scene, expect }) => {
  const stranger = await serve(scene, (client) => client.resume().write(bytes));
  await expect(scene.service(stranger, { timeoutMs: 600_000 })).rejects.toMatchObject({
    code: 'PROTOCOL_ERROR',
  });
});
