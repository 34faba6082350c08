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

/** The floor for a resolver that is handed strings: it also finds each of four domain values, and matches nothing. */
export function bareKeyAndValues(workload: Workload): Trial {
  const { contexts, domains } = workload;
  const [languages, countries, partners, groups] = domains.map((domain) => {
    const ids: Record<string, number> = Object.create(null);
    for (const context of contexts) ids[ownCopy(context[domain]!)] = 1;
    return ids;
  });
  return bareKey(workload, (read) => (key, index) => {
    const { language, country, partner, group } = contexts[index]!;
    const found = languages![language!]! + countries![country!]! + partners![partner!]! + groups![group!]!;
    return found === 4 ? read(key, index) : undefined;
  });
}
