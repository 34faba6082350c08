// The kinds of case in the `stalls` suite.
import { TestAgent } from '../../../../test/support/agent.ts';
import { collectGarbage } from '../harness/heap.ts';
import {
  hasThreadTimes,
  longestRunMs,
  longestStallMs,
  PROBE_ARGUMENTS,
  readProbe,
} from '../harness/stall.ts';
import type { Case, Contender } from '../harness/suite.ts';
import { httpPortOf, type Store, withNewDatabase } from '../stores/store.ts';

/** Any database of the cluster that the cases make their own in. */
export type Server = Pick<Store, 'url'>;
export type StallCase = Case<Server>;

/** A new database with a running agent, which also serves HTTP. */
export interface Stage extends Store {
  agent: TestAgent;
  port: number;
}

/** Sets the scene, and hands the work to be measured to `measure`, once. The work must check its own outcome. */
export type Scenario = (stage: Stage, measure: (work: () => unknown) => Promise<void>) => Promise<void>;

const AGENT_LIMIT_MS = 100;
const SERVICE_LIMIT_MS = 20;

/** The longest stall of the agent's thread. */
export function agentStall(name: string, scenario: Scenario): StallCase {
  return caseOf(`agent: ${name}`, 'ms', AGENT_LIMIT_MS, (server) =>
    onStage(server, scenario, async (work, { agent }) => {
      await readProbe(agent);
      await work();
      return (await readProbe(agent)).stallMs;
    }),
  );
}

/** How far the work raises the agent's peak of memory. */
export function agentGrowth(name: string, limitMiB: number, scenario: Scenario): StallCase {
  return caseOf(`agent's memory: ${name}`, 'MiB', limitMiB, (server) =>
    onStage(server, scenario, async (work, { agent }) => {
      const before = await readProbe(agent);
      await work();
      return (await readProbe(agent)).peakMiB - before.peakMiB;
    }),
  );
}

/**
 * The longest stall of the process that runs the scenario, which plays the service. It shares its cores with the
 * agent and Postgres, so a second contender shows how much of a stall is the service's own work.
 */
export function serviceStall(name: string, scenario: Scenario): StallCase {
  const measuredBy = (longest: typeof longestStallMs) => (server: Server) =>
    onStage(server, scenario, (work) => {
      collectGarbage();
      return longest(work);
    });
  const stall = caseOf(`service: ${name}`, 'ms', SERVICE_LIMIT_MS, measuredBy(longestStallMs));
  if (hasThreadTimes) stall.contenders['its thread running'] = contenderOf(measuredBy(longestRunMs));
  return stall;
}

function contenderOf(sample: (server: Server) => Promise<number>): Contender<Server> {
  return (_seed, server) => ({ measure: async () => [await sample(server)] });
}

function caseOf(
  name: string,
  unit: StallCase['unit'],
  below: number,
  sample: (server: Server) => Promise<number>,
): StallCase {
  return {
    name,
    unit,
    coldRounds: 3,
    contenders: { keyfall: contenderOf(sample) },
    targets: { keyfall: { below } },
  };
}

async function onStage(
  server: Server,
  scenario: Scenario,
  observe: (work: () => unknown, stage: Stage) => Promise<number>,
): Promise<number> {
  let sample: number | undefined;
  await withNewDatabase(server, async (url) => {
    const agent = new TestAgent({ url, args: ['--http', '0'], nodeArgs: PROBE_ARGUMENTS });
    try {
      await agent.start();
      const stage = { url, agent, socket: agent.socket, port: httpPortOf(agent) };
      await scenario(stage, async (work) => {
        sample = await observe(work, stage);
      });
    } finally {
      await agent.destroy();
    }
  });
  if (sample === undefined) throw new Error('The scenario measured nothing.');
  return sample;
}
