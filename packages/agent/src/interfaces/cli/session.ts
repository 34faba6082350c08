import { connect, type KeyValueResolver } from '@keyfall/sdk';
import { type AgentClient, withAgent } from './admin.ts';
import { type AgentOptions, actorOf, type WriteOptions } from './options.ts';
import { warn } from './output.ts';

type Work<Outcome> = (resolver: KeyValueResolver, agent: AgentClient) => Promise<Outcome>;

/** Loads a namespace through the SDK. `withAgent` goes first, because `connect` would wait for a missing agent. */
export function withNamespace<Outcome>(
  namespace: string,
  options: WriteOptions,
  work: Work<Outcome>,
): Promise<Outcome> {
  return withAgent(options, async (agent) => {
    const resolver = await connect({
      namespace,
      socket: agent.path,
      actor: actorOf(options),
      // A break shows as a failed call or a stale status, which the commands report themselves.
      onError: () => {},
    });
    try {
      return await work(resolver, agent);
    } finally {
      await resolver.close();
    }
  });
}

export function readNamespace(namespace: string, options: AgentOptions, work: Work<void>): Promise<void> {
  return withNamespace(namespace, options, (resolver, agent) => {
    const { status, reason } = resolver.health();
    if (status !== 'live') warnOfStaleData(reason);
    return work(resolver, agent);
  });
}

export function readAgent(options: AgentOptions, work: (agent: AgentClient) => Promise<void>): Promise<void> {
  return withAgent(options, async (agent) => {
    const { status, problem } = await agent.call('status', {});
    if (status !== 'live') warnOfStaleData(problem?.message);
    await work(agent);
  });
}

function warnOfStaleData(reason = 'See "keyfall status".'): void {
  warn(`The agent is stale, so this may be out of date. ${reason}`);
}
