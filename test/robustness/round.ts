import { inspect } from 'node:util';
import { TestClock } from '../support/clock.ts';
import { type Cluster, startCluster } from '../support/postgres.ts';
import { check, type Violations } from './checks.ts';
import { FAULTS, type FaultName } from './faults/index.ts';
import { readOverHttp } from './http.ts';
import { Random } from './random.ts';
import { Rig } from './rig.ts';

const MIN_WRITES = 40;
const MIN_HOOK_CALLS = 5;

/** Rounds mostly wait, so this many run at once, each on its own cluster. */
export const LANES = 4;

export interface Outcome {
  violations: Violations;
  /** Why the round proves less than it should: its fault had no effect, or it had too little traffic. */
  mishaps: string[];
  acknowledged: number;
  failed: number;
  samples: number;
  /** What the agents logged since their last start. */
  logs: string[];
}

/** Lends each round a cluster. One whose round went wrong may be in any state, and is not lent again. */
export class Clusters {
  private readonly idle: Cluster[] = [];

  async play(fault: FaultName, seed: string): Promise<Outcome> {
    // The log reaches the operating system only when a commit insists. A crash of Postgres loses the rest.
    const settings = {
      synchronous_commit: 'off',
      wal_writer_delay: '10s',
      fsync: 'off',
      shared_buffers: '16MB',
    };
    const clock = FAULTS[fault].stepsDatabaseClock ? new TestClock() : undefined;
    const cluster =
      (!clock && this.idle.pop()) || (await startCluster({ settings, env: clock?.postgresEnv }));
    const outcome = await playRound(cluster, fault, seed, clock);
    if (outcome.mishaps.length === 0 && !clock) this.idle.push(cluster);
    else await cluster.destroy();
    return outcome;
  }

  async destroy(): Promise<void> {
    await Promise.all(this.idle.splice(0).map((cluster) => cluster.destroy()));
  }
}

async function playRound(
  cluster: Cluster,
  name: FaultName,
  seed: string,
  clock?: TestClock,
): Promise<Outcome> {
  const fault = FAULTS[name];
  const random = new Random(`${seed}/${name}`);
  const rig = new Rig(cluster, random, clock);
  const { writes } = rig.traffic;
  const mishaps: string[] = [];
  const note = (error: unknown) => void mishaps.push(inspect(error));
  let violations: Violations = {};
  try {
    await rig.start(random.pick([2, 2, 2, 3]), fault.isPooled);
    await rig.everyWriterSucceeds();
    await rig.progress(random.between(10, 30));
    await fault.inject(rig, random.shuffle(rig.hosts));
    await rig.everyWriterSucceeds().catch(note);
    await rig.progress(MIN_WRITES / 2).catch(note);
    await settle(rig).catch(note);
    for (const service of rig.services) service.finish();
    const httpViews = await Promise.all(
      rig.agents.map((agent, index) => readOverHttp(`agent${index}'s HTTP`, agent, rig.token)),
    );
    const leases = await rig.session(async (client) => {
      await rig.timeline.capture(client);
      return rig.leases.evidence(client);
    });

    const { services: readers, timelines } = rig;
    const hasLoss = timelines.some(({ head }) => !rig.timeline.has(head));
    violations = check({
      writes,
      readers,
      httpViews,
      leases,
      timelines,
      hasGaps: fault.forcesSnapshot || hasLoss,
    });
    if (rig.traffic.acknowledgedSince(0).length < MIN_WRITES) mishaps.push('Too few writes succeeded.');
    for (const { name, hookCalls } of readers)
      if (hookCalls.length < MIN_HOOK_CALLS) mishaps.push(`${name} saw too few changes.`);
  } catch (error) {
    note(error);
  }
  await rig.destroy().catch(note);
  return {
    violations,
    mishaps,
    acknowledged: rig.traffic.acknowledgedSince(0).length,
    failed: writes.filter(({ error }) => error).length,
    samples: rig.services.reduce((sum, { samples }) => sum + samples.length, 0),
    logs: rig.agents.map((agent) => (agent.process ? agent.log : '')),
  };
}

/** Calls no `sync`, since readers must get there by themselves. */
async function settle(rig: Rig): Promise<void> {
  await Promise.all([rig.traffic.stop(), rig.leases.stop()]);
  // The delete of a short lease would move the head again.
  const short = "SELECT FROM keyfall.entries WHERE expires_at < now() + interval '5 seconds'";
  await rig.until('the short leases are deleted', async () => (await rig.sql(short)).length === 0);
  await rig.until('every reader is live at the head', async () => {
    const head = await rig.head();
    return rig.services.every(({ resolver }) => resolver.status === 'live' && resolver.revision === head);
  });
}

export function repeatCommand(fault: FaultName, seed: string): string {
  return `Repeat it with: npm run soak -- --fault ${fault} --seed ${seed}`;
}
