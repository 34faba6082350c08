import { equal } from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Case, Trial } from '../harness/suite.ts';
import type { LoadedStore } from '../stores/fixture.ts';
import { type Stores, workloadOf } from '../stores/standard.ts';
import { NAMESPACE } from '../stores/store.ts';
import type { Workload } from '../workload/workload.ts';
import { authorize, LeanConnection, requestText } from './client.ts';

const CONNECTIONS = 16;
/** As in Fastify's own benchmarks. */
const PIPELINED = 10;
const BURSTS = 4000;
const CHECKED = 200;
const CONSTANT = 'constant route';
const SAME_BYTES = 'same bytes, no work';

/** The time for each request, with the server as busy as it can be. */
export async function saturating(
  port: number,
  requestAt: (index: number) => string,
  stop?: () => void,
  burstCount = BURSTS,
): Promise<Trial> {
  const connections = await Promise.all(Array.from({ length: CONNECTIONS }, () => LeanConnection.open(port)));
  const bursts = Array.from({ length: burstCount }, (_, burst) =>
    Buffer.from(
      Array.from({ length: PIPELINED }, (_each, index) => requestAt(burst * PIPELINED + index)).join(''),
    ),
  );
  return {
    async measure() {
      const unsent = bursts.values();
      const start = performance.now();
      await Promise.all(
        connections.map(async (connection) => {
          for (const burst of unsent) await connection.exchange(burst, PIPELINED);
        }),
      );
      return [((performance.now() - start) * 1e6) / (burstCount * PIPELINED)];
    },
    async close() {
      for (const connection of connections) connection.close();
      stop?.();
    },
  };
}

/** Starts `plain-server`, with its own argument if given. */
export async function startServer(...args: string[]): Promise<{ port: number; stop(): void }> {
  const server = fork(new URL('./plain-server.js', import.meta.url), args, { execArgv: [] });
  const [port] = await once(server, 'message');
  return { port, stop: () => server.kill() };
}

function pathsOf({ queries, contexts }: Pick<Workload, 'queries' | 'contexts'>): (index: number) => string {
  return (index) =>
    `/v1/namespaces/${NAMESPACE}/resolve?key=${queries.keys[index]}&${new URLSearchParams(contexts[queries.contexts[index]!])}`;
}

async function resolving(seed: number, { socket, port, entries }: LoadedStore): Promise<Trial> {
  const authorization = await authorize({ socket });
  const { queries, contexts, expected } = workloadOf(seed, entries);
  const pathAt = pathsOf({ queries, contexts });
  for (let index = 0; index < CHECKED; index++) {
    const response = await fetch(`http://127.0.0.1:${port}${pathAt(index)}`, { headers: { authorization } });
    equal(
      ((await response.json()) as { value: unknown }).value,
      expected(queries.keys[index]!, queries.contexts[index]!),
    );
  }
  return saturating(port, (index) =>
    requestText('GET', pathAt(index), `authorization: ${authorization}\r\n`),
  );
}

/** 80% of its requests a second. */
const NEAR_CONSTANT = { beside: [CONSTANT], timesAsLong: 1.25 };

export const resolve: Case<Stores> = {
  name: 'resolve',
  unit: 'ns',
  contenders: {
    'keyfall, small': (seed, { small }) => resolving(seed, small),
    'keyfall, large': (seed, { large }) => resolving(seed, large),
    // The floor for any route with such requests and such answers.
    [SAME_BYTES]: async (seed, { small }) => {
      const { port, stop } = await startServer();
      const pathAt = pathsOf(workloadOf(seed, small.entries));
      const headers = `authorization: ${await authorize(small)}\r\n`;
      return saturating(port, (index) => requestText('GET', pathAt(index), headers), stop);
    },
    [CONSTANT]: async () => {
      const { port, stop } = await startServer();
      return saturating(port, () => requestText('GET', '/constant'), stop);
    },
  },
  targets: {
    'keyfall, small': NEAR_CONSTANT,
    'keyfall, large': NEAR_CONSTANT,
    [SAME_BYTES]: { beside: [CONSTANT] },
  },
};
