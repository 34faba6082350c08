import type { Trial } from '../harness/suite.ts';
import { timedReads } from '../workload/replay.ts';
import { ownCopy, type Read, type Workload } from '../workload/workload.ts';

/** The floor for any resolver: finds the key in a null-prototype object and ignores the context. */
export function bareKey({ entriesByKey, queries }: Workload, adapt = (read: Read) => read): Trial {
  const values: Record<string, string> = Object.create(null);
  for (const [key, [first]] of entriesByKey) values[key] = ownCopy(first!.value);
  const expected = adapt((key) => entriesByKey.get(key)?.[0]?.value);
  return timedReads(
    { queries, expected },
    adapt((key) => values[key]),
  );
}
