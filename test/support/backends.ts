import { connect, inMemory } from '@keyfall/sdk';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { STORES, startAgent } from './agent.ts';

/**
 * Runs a suite against `inMemory`, and against `connect` on each store. The suite gets a function that
 * makes a resolver with a namespace of its own.
 */
export function describeBackends(title: string, suite) {
  const closedAfterTest = (resolver) => {
    onTestFinished(() => resolver.close());
    return resolver;
  };

  describe(`${title}, in memory`, () => suite(async (options) => closedAfterTest(inMemory(options))));

  for (const { store, isAvailable, options } of STORES) {
    describe.skipIf(!isAvailable)(`${title}, on ${store}`, () => {
      let agent: Awaited<ReturnType<typeof startAgent>>;
      let count = 0;
      beforeAll(async () => {
        agent = await startAgent(await options());
      });
      afterAll(() => agent?.destroy());

      suite(async ({ entries = [], ...rest }) => {
        const target = { namespace: `n${++count}`, socket: agent.socket };
        const writer = await connect({ ...target, domains: rest.domains, create: true });
        await writer.batch(entries.map((entry) => ({ op: 'set', ...entry })));
        await writer.close();
        // A second connection, so that the entries arrive as a snapshot.
        return closedAfterTest(await connect({ ...target, ...rest }));
      });
    });
  }
}
