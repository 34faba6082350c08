import assert from 'node:assert/strict';
import type { TestAgent } from '../support/agent.ts';
import { stateOf } from './history.ts';
import { ADDRESSES, type HttpView, NAMESPACE, partsOf } from './records.ts';

/** What an agent's HTTP interface says of the round's namespace. */
export async function readOverHttp(name: string, agent: TestAgent, token: string): Promise<HttpView> {
  await agent.process.printed('"Ready"');
  const [, origin] = /"http":"([^"]+)"/.exec(agent.log);
  const get = (path: string) =>
    fetch(`${origin}/v1/namespaces/${NAMESPACE}/${path}`, { headers: { authorization: `Bearer ${token}` } });
  const listing = await get('entries');
  assert(listing.ok, `${name} answered ${listing.status}.`);
  const lookups = ADDRESSES.map(partsOf)
    .filter(({ pattern }) => pattern !== '*')
    .map(async ({ key, pattern: tenant }) => {
      const response = await get(`resolve?key=${key}&tenant=${tenant}`);
      const { value, code } = await response.json();
      return { key, tenant, answer: response.ok || response.status === 404 ? value : code };
    });
  return { name, state: stateOf((await listing.json()).entries), lookups: await Promise.all(lookups) };
}
