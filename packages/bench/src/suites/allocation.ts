import type { Resolver } from '@keyfall/sdk';
import { load, mapBacked, readByGet, readByView } from '../contenders/keyfall.ts';
import { GET, VIEW_GET } from '../contenders/names.ts';
import { bytesAllocatedBy } from '../harness/heap.ts';
import type { Case, Contender, Suite } from '../harness/suite.ts';
import { BATCH, checkedReplay } from '../workload/replay.ts';
import { standardWorkload } from '../workload/standard.ts';
import type { Context, Read, Workload } from '../workload/workload.ts';

const KEY_COUNT = 1_000;
/** Measuring allocates a little itself. One small object in every hundred reads would exceed this. */
const NOTHING = { below: 0.1 };
/** A long-lived view asks for a memo some way into its life, and all views bind again once there are too many. */
const SETTLING_LAPS = 12;
const SMALLEST_OBJECT_BYTES = 16;

/** Bytes for each read, over a lap of the queries. The check has by then decoded every value in use. */
function bytesPerRead(workload: Workload, read: Read): () => number {
  const replay = checkedReplay(workload, read);
  const lap = () => {
    for (let batch = 0; batch < replay.batchesPerLap; batch++) replay.run();
  };
  for (let done = 0; done < SETTLING_LAPS; done++) lap();
  return () => bytesAllocatedBy(lap) / (replay.batchesPerLap * BATCH);
}

function allocationCase(name: string, resolverOf: (context: Context) => Resolver, ignoreCase = false): Case {
  const reading =
    (readBy: typeof readByGet): Contender =>
    (seed) => {
      const workload = standardWorkload(seed, KEY_COUNT);
      const read = readBy(load(workload, { ignoreCase }), workload.contexts.map(resolverOf));
      const measure = bytesPerRead(workload, read);
      return { measure: () => [measure()] };
    };
  return {
    name,
    unit: 'bytes',
    contenders: { [GET]: reading(readByGet), [VIEW_GET]: reading(readByView) },
    targets: { [GET]: NOTHING, [VIEW_GET]: NOTHING },
  };
}

function inUpperCase(context: Context): Context {
  return Object.fromEntries(Object.entries(context).map(([domain, value]) => [domain, value.toUpperCase()]));
}

/** Allocates on purpose, and fails the run if the measurement does not see it. */
const control: Contender = (seed) => {
  const workload = standardWorkload(seed, KEY_COUNT);
  const read = readByGet(load(workload), workload.contexts);
  // Kept, so that the compiler cannot do away with the object.
  const kept: { answer: unknown }[] = [{ answer: undefined }];
  const measure = bytesPerRead(workload, (key, context) => {
    kept[0] = { answer: read(key, context) };
    return kept[0].answer;
  });
  return {
    measure() {
      const bytes = measure();
      if (bytes < SMALLEST_OBJECT_BYTES)
        throw new Error(`The control shows only ${bytes} bytes for each object.`);
      return [bytes];
    },
  };
};

export const allocation: Suite = {
  name: 'allocation',
  title: 'Heap bytes allocated by each read',
  cases: [
    allocationCase('plain object', (context) => context),
    allocationCase('ignoreCase, in upper case', inUpperCase, true),
    allocationCase('MapBackedDomainResolver', mapBacked),
    { name: 'control', unit: 'bytes', contenders: { 'get + one object': control }, targets: {} },
  ],
};
