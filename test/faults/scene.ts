import { rmSync } from 'node:fs';
import { connect } from '@keyfall/sdk';
import { test as base } from 'vitest';
import { FaultyProxy } from '../robustness/proxy.ts';
import { type AgentOptions, TestAgent, temporaryFolder } from '../support/agent.ts';
import { createDatabase } from '../support/postgres.ts';

export const NAMESPACE = 'settings';
export const CREATE = { domains: ['tenant'], create: true };

/** Makes the parts of one scenario, and removes them afterwards. Scenarios may run side by side. */
export class Scene {
  private readonly cleanups = [];

  afterwards(cleanup: () => unknown) {
    this.cleanups.unshift(cleanup);
  }

  async close() {
    for (const cleanup of this.cleanups) await cleanup();
  }

  folder() {
    const folder = temporaryFolder();
    this.afterwards(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  /** Not yet started. */
  agent(options?: AgentOptions) {
    const agent = new TestAgent(options);
    this.afterwards(() => agent.destroy());
    return agent;
  }

  /** A new database. `url` leads there through `network`, which can fail, and `directUrl` always works. */
  async database() {
    const directUrl = await createDatabase();
    const network = await this.proxy(Number(new URL(directUrl).port));
    return { directUrl, network, url: Object.assign(new URL(directUrl), { port: network.port }).href };
  }

  async proxy(port: number) {
    const proxy = await new FaultyProxy({ host: '127.0.0.1', port }).listen();
    this.afterwards(() => proxy.close());
    return proxy;
  }

  /** It gathers the codes of its background failures in `errors`, and its changes of status in `statuses`. */
  async service({ socket }, options = {}) {
    const errors = [];
    const statuses = [];
    const onError = ({ code }) => errors.push(code);
    const service = await connect({ namespace: NAMESPACE, socket, onError, ...options });
    this.afterwards(() => service.close());
    service.on('status', (status) => statuses.push(status));
    return Object.assign(service, { errors, statuses });
  }

  /** A database, an agent, and a service that has set `limit` to 1. */
  async running(serviceOptions = {}) {
    const database = await this.database();
    const agent = await this.agent({ url: database.url }).start();
    // Another service sets it up, which may take longer than the test's own timeout.
    const founder = await this.service(agent, { ...CREATE, timeoutMs: 30_000 });
    await founder.set('limit', 1);
    await founder.close();
    return { ...database, agent, service: await this.service(agent, { ...CREATE, ...serviceOptions }) };
  }
}

export const test = base.extend<{ scene: Scene }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  scene: async ({}, use) => {
    const scene = new Scene();
    await use(scene);
    await scene.close();
  },
});

export const setBySql = (key: string, value: number) =>
  `SELECT keyfall.set('${NAMESPACE}', '${key}', '${value}');`;

/** The exit code of `keyfall status`, and its report. */
export async function probe(agent: TestAgent) {
  const { code, stdout } = await agent.cli('status', '--json');
  return { code, ...(stdout && JSON.parse(stdout)) };
}
