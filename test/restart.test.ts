import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { probe, test } from './faults/scene.ts';
import { CLI, cleanEnvironment, ROOT, runCli, STORES } from './support/agent.ts';
import { databaseIfAny, freePort, hasPostgres } from './support/postgres.ts';

const SIDECAR = readFileSync(join(ROOT, 'deploy/sidecar.yaml'), 'utf8');
const STARTUP_PROBE = /startupProbe:[^[]*\[keyfall, (.*)\]/.exec(SIDECAR)?.[1].split(', ');

describe.concurrent('an agent with HTTP', () => {
  for (const { store, isAvailable, options } of STORES) {
    test.skipIf(!isAvailable)(
      `on ${store} starts after kill -9, and stops on SIGHUP`,
      async ({ scene, expect }) => {
        const port = await freePort();
        const agent = await scene.agent({ ...(await options()), args: ['--http', String(port)] }).start();
        await agent.stop('SIGKILL');
        await agent.start();
        // These load their libraries on first use.
        const token = (await agent.cli('token', 'create', 'ops', '--role', 'write')).stdout.trim();
        const stored = await fetch(`http://127.0.0.1:${port}/configurations/mailer`, {
          method: 'PUT',
          headers: { authorization: `Bearer ${token}` },
          body: '{"format":"yaml","body":"workers: 4"}',
        });
        await agent.cli('namespace', 'create', 'settings');
        const schema = await agent.cli('schema', 'set', 'settings', '*', '{"format":"email"}');
        expect([stored.ok, schema.code]).toEqual([true, 0]);

        expect(await agent.stop('SIGHUP')).toMatchObject({
          code: 0,
          stdout: expect.stringContaining('Stopped'),
        });
        expect(existsSync(agent.socket)).toBe(false);
      },
    );
  }

  test('stops cleanly when its log can no longer be written', async ({ scene, expect }) => {
    const url = await databaseIfAny();
    const { env, socket } = scene.agent();
    const args = [CLI, 'agent', ...(url ? ['--database-url', url] : [])];
    // Like a terminal that has hung up, a read-only descriptor fails each write.
    const child = spawn('sh', ['-c', 'exec "$@" 1</dev/null', 'sh', process.execPath, ...args], {
      env: { ...cleanEnvironment, ...env },
    });
    scene.afterwards(() => child.kill('SIGKILL'));
    const exited = once(child, 'exit');
    await expect.poll(async () => (await runCli(['status'], { env })).code, { timeout: 40_000 }).toBe(0);
    child.kill('SIGHUP');
    expect([await exited, existsSync(socket)]).toEqual([[0, null], false]);
  });

  test('passes no probe until it listens', async ({ scene, expect }) => {
    const [port, folder] = [await freePort(), scene.folder()];
    const [gate, preload] = ['gate', 'preload.cjs'].map((name) => join(folder, name));
    writeFileSync(
      preload,
      `const { Server } = require('node:http');
      const { listen } = Server.prototype;
      Server.prototype.listen = function (...args) {
        console.log('held');
        const timer = setInterval(() => {
          if (!require('node:fs').existsSync(${JSON.stringify(gate)})) return;
          clearInterval(timer);
          listen.apply(this, args);
        }, 20);
        return this;
      };`,
    );
    const url = await databaseIfAny();
    const agent = scene.agent({ url, args: ['--http', String(port)], nodeArgs: ['--require', preload] });
    await agent.launch().printed('held');
    expect(await probe(agent)).toMatchObject({ code: 1, status: 'stale', isStarting: true });
    expect((await agent.cli(...STARTUP_PROBE)).code).toBe(1);

    writeFileSync(gate, '');
    await agent.process.printed('"Ready"');
    expect([(await probe(agent)).code, (await agent.cli(...STARTUP_PROBE)).code]).toEqual([0, 0]);
  });

  test.skipIf(!hasPostgres)(
    'passes the startup probe while it serves its cache',
    async ({ scene, expect }) => {
      const { agent, network } = await scene.running();
      await agent.stop();
      network.refuse();
      await agent.start();
      expect([(await probe(agent)).code, (await agent.cli(...STARTUP_PROBE)).code]).toEqual([1, 0]);
    },
  );
});
