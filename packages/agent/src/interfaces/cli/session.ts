import type { Replica } from '@keyfall/sdk/internal';
import type { Scope } from '../../operations/excerpt.ts';
import { type AgentClient, type Excerpt, withAgent } from './admin.ts';
import type { AgentOptions, WriteOptions } from './options.ts';
import { warn } from './output.ts';

type Work = (replica: Replica, agent: AgentClient, excerpt: Excerpt) => Promise<void>;

/** For a command that changes what it has looked at, and so must see the present. */
export function editNamespace(
  namespace: string,
  scope: Scope,
  options: WriteOptions,
  work: Work,
): Promise<void> {
  return withAgent(options, async (agent) => {
    const excerpt = await agent.load(namespace, scope, { mustBeCurrent: true });
    await work(excerpt.replica, agent, excerpt);
  });
}

export function readNamespace(
  namespace: string,
  scope: Scope,
  options: AgentOptions,
  work: Work,
): Promise<void> {
  return withAgent(options, async (agent) => {
    const excerpt = await agent.load(namespace, scope);
    if (!excerpt.isLive) warnOfStaleData(excerpt.reason);
    await work(excerpt.replica, agent, excerpt);
  });
}

export function readAgent(options: AgentOptions, work: (agent: AgentClient) => Promise<void>): Promise<void> {
  return withAgent(options, async (agent) => {
    const { status, problem } = await agent.call('status', {});
    if (status !== 'live') warnOfStaleData(problem?.message);
    await work(agent);
  });
}

export function warnOfStaleData(reason = 'See "keyfall status".'): void {
  warn(`The agent is stale, so this may be out of date. ${reason}`);
}
