import { bareKey, bareKeyAndValues } from '../contenders/bare-key.ts';
import { load, readByGet, readByView } from '../contenders/keyfall.ts';
import { BARE_KEY, BARE_KEY_AND_VALUES, GET, VIEW_GET } from '../contenders/names.ts';
import type { Case, Contender, Suite } from '../harness/suite.ts';
import { timedReads } from '../workload/replay.ts';
import { standardWorkload } from '../workload/standard.ts';
import type { Read, Workload } from '../workload/workload.ts';

// Imported on demand, so that no other contender's process loads them.
const ycb = () => import('../contenders/ycb.ts');
const growthbook = () => import('../contenders/growthbook.ts');
const flagd = () => import('../contenders/flagd.ts');

function lookupCase(keyCount: number, timesFaster: { get: number; view?: number }): Case {
  const reading =
    (prepare: (workload: Workload) => Read | Promise<Read>): Contender =>
    async (seed) => {
      const workload = standardWorkload(seed, keyCount);
      return timedReads(workload, await prepare(workload));
    };
  const peers = {
    ycb: reading(async (workload) => (await ycb()).readByYcb(workload)),
    'ycb readNoMerge': reading(async (workload) => (await ycb()).readByYcbUnmerged(workload)),
    growthbook: reading(async (workload) => (await growthbook()).readByGrowthBook(workload)),
    'growthbook scoped': reading(async (workload) => (await growthbook()).readByScopedGrowthBook(workload)),
    flagd: reading(async (workload) => (await flagd()).readByFlagd(workload)),
  };
  const beside = Object.keys(peers);
  return {
    name: `${keyCount / 1000}k keys`,
    unit: 'ns',
    contenders: {
      [GET]: reading((workload) => readByGet(load(workload), workload.contexts)),
      [VIEW_GET]: reading((workload) => readByView(load(workload), workload.contexts)),
      ...peers,
      [BARE_KEY]: (seed) => bareKey(standardWorkload(seed, keyCount)),
      [BARE_KEY_AND_VALUES]: (seed) => bareKeyAndValues(standardWorkload(seed, keyCount)),
    },
    targets: {
      [BARE_KEY_AND_VALUES]: { beside },
      [GET]: { beside, timesFaster: timesFaster.get },
      [VIEW_GET]: timesFaster.view ? { beside, timesFaster: timesFaster.view } : { beside: [BARE_KEY] },
    },
  };
}

export const lookup: Suite = {
  name: 'lookup',
  title: 'The standard workload, beside the fastest peer',
  cases: [
    lookupCase(1_000, { get: 20, view: 40 }),
    lookupCase(10_000, { get: 20, view: 40 }),
    lookupCase(100_000, { get: 10 }),
  ],
};
