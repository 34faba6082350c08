import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import * as today from '@keyfall/sdk';
import type { Scene } from '../faults/scene.ts';
import type { AgentOptions, TestAgent } from '../support/agent.ts';
import { freePort } from '../support/postgres.ts';
import { RELEASED_CLI, releasedSdk } from '../support/release.ts';

/** An endpoint for watches, which refuses every event until it is opened. */
export async function startEndpoint(scene: Scene) {
  const endpoint = { origin: '', isOpen: false, events: [] };
  const server = createServer(async (request, response) => {
    const event = await json(request).catch(() => undefined);
    if (event && endpoint.isOpen) endpoint.events.push(event);
    response.writeHead(endpoint.isOpen ? 200 : 503).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  scene.afterwards(() => server.close().closeAllConnections());
  endpoint.origin = `http://127.0.0.1:${server.address().port}`;
  return endpoint;
}

/** An agent of one release, with that release's command line and SDK. */
export class Site {
  agent: TestAgent;
  private origin: string;
  private sdk: typeof today;
  private readonly scene: Scene;

  constructor(scene: Scene) {
    this.scene = scene;
  }

  async start(release: 'released' | 'today', options: AgentOptions, webhookOrigin?: string): Promise<this> {
    const port = await freePort();
    const args = ['--http', String(port), ...(webhookOrigin ? ['--webhook-allow', webhookOrigin] : [])];
    const program = release === 'released' ? RELEASED_CLI : undefined;
    this.origin = `http://127.0.0.1:${port}`;
    this.sdk = release === 'released' ? await releasedSdk() : today;
    this.agent = await this.scene.agent({ ...options, args, program }).start();
    return this;
  }

  async connect(namespace: string, options = {}, sdk = this.sdk) {
    const { socket } = this.agent;
    const service = await sdk.connect({ namespace, socket, timeoutMs: 40_000, onError() {}, ...options });
    this.scene.afterwards(() => service.close());
    return service;
  }

  /** The output of a command that must succeed. */
  async run(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.agent.cli(...args);
    assert.equal(code, 0, `keyfall ${args.join(' ')}: ${stderr}`);
    return stdout.trim();
  }

  async json(...args: string[]) {
    return JSON.parse(await this.run(...args, '--json'));
  }

  fetch(token: string, method: string, path: string, body?: object | string): Promise<Response> {
    return fetch(this.origin + path, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
  }

  /** The text of a request that must succeed. */
  async request(...args: Parameters<Site['fetch']>): Promise<string> {
    const response = await this.fetch(...args);
    const text = await response.text();
    assert(response.ok, `${args[1]} ${args[2]}: ${response.status} ${text}`);
    return text;
  }
}
