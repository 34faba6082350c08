import { startCluster } from '../../../../test/support/postgres.ts';
import { readByGet } from '../contenders/keyfall.ts';
import { distinctQueries } from '../endurance/distinct-queries.ts';
import { LongRun } from '../endurance/long-run.ts';
import { replicaSizes } from '../endurance/replica-size.ts';
import { bytesHeld } from '../harness/heap.ts';
import type { Contender, Suite } from '../harness/suite.ts';
import { needsPostgres } from '../stores/fixture.ts';
import { timedReads } from '../workload/replay.ts';

const UPDATES = 1_000_000;
/** Enough for caches and free lists to fill. */
const FIRST_UPDATES = 100_000;
/** About a byte for each update. */
const LEVEL = { below: 1 };

/** An empty database for each long run, and `url` for cases that make their own beside it. */
type Databases = Record<(typeof RUNS)[number], string>;
const RUNS = ['agent', 'service', 'start', 'end', 'url'] as const;

function growthOf(side: keyof Databases, held: (run: LongRun) => Promise<number>): Contender<Databases> {
  return async (seed, databases) => {
    const run = await LongRun.start(seed, databases[side]);
    await run.update(FIRST_UPDATES);
    const before = await held(run);
    await run.update(UPDATES - FIRST_UPDATES);
    return { measure: async () => [((await held(run)) - before) / 2 ** 20], close: () => run.close() };
  };
}

function getAt(moment: keyof Databases, updates: number): Contender<Databases> {
  return async (seed, databases) => {
    const run = await LongRun.start(seed, databases[moment]);
    await run.update(updates);
    const { workload, keyfall } = run;
    return { ...timedReads(workload, readByGet(keyfall, workload.contexts)), close: () => run.close() };
  };
}

export const endurance: Suite<Databases> = {
  name: 'endurance',
  title: 'What a million updates through an agent, or a million distinct queries, leave behind',
  ...needsPostgres,
  async open() {
    const cluster = await startCluster({ settings: { fsync: 'off' } });
    const shared = {} as Databases;
    for (const name of RUNS) shared[name] = await cluster.createDatabase();
    return { shared, close: cluster.destroy };
  },
  cases: [
    {
      name: 'growth, update 100k to 1M',
      unit: 'MiB',
      coldRounds: 1,
      contenders: {
        agent: growthOf('agent', (run) => run.bytesHeldByAgent()),
        service: growthOf('service', bytesHeld),
      },
      targets: { agent: LEVEL, service: LEVEL },
    },
    {
      name: 'get',
      unit: 'ns',
      contenders: { 'after 1M updates': getAt('end', UPDATES), 'at the start': getAt('start', 0) },
      targets: { 'after 1M updates': { beside: ['at the start'], timesAsLong: 1.2 } },
    },
    ...replicaSizes,
    distinctQueries,
  ],
};
