import { Random } from './random.ts';
import { bestMatch } from './scan.ts';
import { drawQueries, type Entry, ownCopy, type Workload } from './workload.ts';

// Enough that the overrides in use do not all stay in the processor's nearest caches.
const CONTEXT_COUNT = 32_768;

export const WIDE_KEY = 'limits/requests';

/** One key with a default and an override for each customer. One context in five has no override. */
export function wideWorkload(seed: number, patternCount: number): Workload {
  const random = new Random(seed);
  const domains = ['customer'];
  const key = WIDE_KEY;
  const entries: Entry[] = Array.from({ length: patternCount }, (_, customer) => ({
    key,
    slots: [customer === 0 ? null : `customer${customer}`],
    value: `v${customer}`,
  }));
  const customers = Array.from({ length: CONTEXT_COUNT }, () => random.below(patternCount * 1.25));
  const contexts = customers.map((customer) => ({ customer: ownCopy(`customer${customer}`) }));
  return {
    domains,
    entriesByKey: new Map([[key, entries]]),
    contexts,
    queries: drawQueries(random, [key], CONTEXT_COUNT),
    // Scanning every override for every query would take hours; only these two entries can match.
    expected: (_key, context) => {
      const customer = customers[context]!;
      return bestMatch(domains, [entries[0]!, ...entries.slice(customer, customer + 1)], contexts[context]!);
    },
  };
}
