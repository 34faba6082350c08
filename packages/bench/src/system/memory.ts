import { equal } from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readByGet } from '../contenders/keyfall.ts';
import { bytesHeld } from '../harness/heap.ts';
import type { Case, Contender } from '../harness/suite.ts';
import type { LoadedStore } from '../stores/fixture.ts';
import { keyCountOf, type Stores, workloadOf } from '../stores/standard.ts';
import { connectTo } from '../stores/store.ts';
import { keyAt } from '../workload/standard.ts';
import type { Read, Workload } from '../workload/workload.ts';

type Load = (workload: Workload, store: LoadedStore) => Read | Promise<Read>;

/** Imported on demand, and before the count starts, so that code is not taken for data. */
const PEERS: Record<string, () => Promise<Load>> = {
  ycb: async () => (await import('../contenders/ycb.ts')).readByYcb,
  growthbook: async () => (await import('../contenders/growthbook.ts')).readByGrowthBook,
  flagd: async () => (await import('../contenders/flagd.ts')).readByFlagd,
};

const loadKeyfall: Load = async ({ contexts }, store) => readByGet(await connectTo(store), contexts);

/** A digest stands for the answers, because keeping them would count as memory. */
function readEveryKey(read: Read, store: LoadedStore, contextCount: number): string {
  const digest = createHash('sha256');
  for (let number = 0; number < keyCountOf(store); number++) {
    digest.update(`${read(keyAt(number), number % contextCount)}\n`);
  }
  return digest.digest('hex');
}

/** Returns a check that reads every key once. The workload itself is garbage by then. */
async function loadAndForget(load: Load, seed: number, store: LoadedStore): Promise<() => void> {
  const workload = workloadOf(seed, store.entries);
  const contextCount = workload.contexts.length;
  const right = readEveryKey(workload.expected, store, contextCount);
  const read = await load(workload, store);
  return () =>
    equal(readEveryKey(read, store, contextCount), right, 'An answer differs from that of a scan.');
}

function holding(importLoad: () => Promise<Load>, { afterReading = false } = {}): Contender<Stores> {
  return async (seed, { large }) => {
    const load = await importLoad();
    const before = await bytesHeld();
    const readAll = await loadAndForget(load, seed, large);
    return {
      async measure() {
        if (afterReading) readAll();
        const bytes = (await bytesHeld()) - before;
        if (!afterReading) readAll();
        return [bytes / 2 ** 20];
      },
    };
  };
}

const HALF_THE_LEANEST = { beside: Object.keys(PEERS), timesAsLong: 0.5 };

/** Peers are measured before their first read, when they are at their leanest. */
export const memory: Case<Stores> = {
  name: 'service memory',
  unit: 'MiB',
  coldRounds: 1,
  contenders: {
    'keyfall, loaded': holding(async () => loadKeyfall),
    'keyfall, all read': holding(async () => loadKeyfall, { afterReading: true }),
    ...Object.fromEntries(Object.entries(PEERS).map(([name, importLoad]) => [name, holding(importLoad)])),
  },
  targets: { 'keyfall, loaded': HALF_THE_LEANEST, 'keyfall, all read': HALF_THE_LEANEST },
};
