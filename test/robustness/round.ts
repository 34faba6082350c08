import { inspect } from 'node:util';
import { type Cluster, startCluster } from '../support/postgres.ts';
import { check, type Violations } from './checks.ts';
import { FAULTS, type FaultName } from './faults/index.ts';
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
    const cluster = this.idle.pop() ?? (await startCluster({ settings }));
    const outcome = await playRound(cluster, fault, seed);
    if (outcome.mishaps.length === 0) this.idle.push(cluster);
    else await cluster.destroy();
    return outcome;
  }

  async destroy(): Promise<void> {
    await Promise.all(this.idle.splice(0).map((cluster) => cluster.destroy()));
  }
}

async function playRound(cluster: Cluster, name: FaultName, seed: string): Promise<Outcome> {
  const fault = FAULTS[name];
  const random = new Random(`${seed}/${name}`);
  const rig = new Rig(cluster, random);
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
    await rig.session((client) => rig.timeline.capture(client));

    const { services: readers, timelines } = rig;
    const hasLoss = timelines.some(({ head }) => !rig.timeline.has(head));
    violations = check({ writes, readers, timelines, hasGaps: fault.forcesSnapshot || hasLoss });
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
    logs: rig.hosts.map(({ agent }) => (agent.process ? agent.log : '')),
  };
}

/** Calls no `sync`, since readers must get there by themselves. */
async function settle(rig: Rig): Promise<void> {
  await rig.traffic.stop();
  await rig.until('every reader is live at the head', async () => {
    const head = await rig.head();
    return rig.services.every(({ resolver }) => resolver.status === 'live' && resolver.revision === head);
  });
}

export function repeatCommand(fault: FaultName, seed: string): string {
  return `Repeat it with: npm run soak -- --fault ${fault} --seed ${seed}`;
}
