import { randomUUID } from 'node:crypto';
import { connect } from '@keyfall/sdk';
import { Link } from '@keyfall/sdk/internal';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { type AgentOptions, TestAgent } from './agent.ts';

let namespaceCount = 0;

/** An agent that is not yet started, and is destroyed after the test. */
export function agentForTest(options?: AgentOptions) {
  const agent = new TestAgent(options);
  onTestFinished(() => agent.destroy());
  return agent;
}

/** Connects for the length of a test. Without `namespace`, it creates a new one. */
export async function openService(agent: TestAgent, options = {}) {
  const errors = [];
  const settings = {
    socket: agent.socket,
    onError: (error) => errors.push(error),
    ...(!('namespace' in options) && {
      namespace: `space${++namespaceCount}`,
      domains: [{ name: 'language', ignoreCase: true }, 'tenant'],
      create: true,
    }),
    ...options,
  };
  const service = await connect(settings);
  onTestFinished(() => service.close());
  return Object.assign(service, { namespace: settings.namespace, errors });
}

/** Gathers each call of a hook as `[action, 'key pattern value', …]`. */
export function recordHooks(service) {
  const calls = [];
  const record = (action) => (entries) =>
    calls.push([action, ...entries.map(({ key, pattern, value }) => `${key} ${pattern} ${value}`).sort()]);
  service.registerHook({
    path: '*',
    onCreate: record('create'),
    onUpdate: record('update'),
    onDelete: record('delete'),
  });
  return calls;
}

/** Makes one call on the agent's socket, as the command line does. */
export function callAgent(agent: TestAgent, method: string, params = {}) {
  const link = new Link(agent.socket, 'operator');
  return link.call(method, JSON.stringify(params)).finally(() => link.close());
}

/** Like `callAgent`, for the calls that write. */
export function writeThrough(agent: TestAgent, method: string, params) {
  return callAgent(agent, method, { requestId: randomUUID(), deadline: Date.now() + 20_000, ...params });
}

/** An operator's own connection to Postgres, for the length of a test. */
export async function openSql(url: string) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** For `toMatchObject`. */
export function failure(code: string, message = /./) {
  return { code, message: expect.stringMatching(message) };
}
