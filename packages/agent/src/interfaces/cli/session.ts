import type { Replica } from '@keyfall/sdk/internal';
import type { Scope } from '../../operations/excerpt.ts';
import { type AgentClient, withAgent } from './admin.ts';
import type { AgentOptions, WriteOptions } from './options.ts';
import { warn } from './output.ts';

type Work = (replica: Replica, agent: AgentClient, isLive: boolean) => Promise<void>;

/** For a command that changes what it has looked at, and so must see the present. */
export function editNamespace(
  namespace: string,
  scope: Scope,
  options: WriteOptions,
  work: Work,
): Promise<void> {
  return withAgent(options, async (agent) => work(await agent.loadCurrent(namespace, scope), agent, true));
}

export function readNamespace(
  namespace: string,
  scope: Scope,
  options: AgentOptions,
  work: Work,
): Promise<void> {
  return withAgent(options, async (agent) => {
    const { replica, isLive, reason } = await agent.load(namespace, scope);
    if (!isLive) warnOfStaleData(reason);
    await work(replica, agent, isLive);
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
