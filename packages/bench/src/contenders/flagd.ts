import { FlagdCore } from '@openfeature/flagd-core';
import { asRules } from '../workload/scan.ts';
import { conditions, type Entry, type Read, type Workload } from '../workload/workload.ts';

function flag(domains: string[], entries: Entry[]): object {
  const { rules, fallback } = asRules(entries);
  const variant = (entry: Entry) => `variant${entries.indexOf(entry)}`;
  const branches = rules.flatMap((entry) => {
    const tests = conditions(domains, entry.slots).map(([domain, value]) => ({
      '===': [{ var: domain }, value],
    }));
    return [tests.length === 1 ? tests[0] : { and: tests }, variant(entry)];
  });
  return {
    state: 'ENABLED',
    variants: Object.fromEntries(entries.map((entry) => [variant(entry), entry.value])),
    defaultVariant: fallback && variant(fallback),
    targeting: { if: [...branches, null] },
  };
}

/** In its default mode, which compiles each flag's rules to a function. There is no way to prepare a context. */
export function readByFlagd({ domains, entriesByKey, contexts }: Workload): Read {
  const flags = Object.fromEntries(
    Array.from(entriesByKey, ([key, entries]) => [key, flag(domains, entries)]),
  );
  const core = new FlagdCore();
  core.setConfigurations(JSON.stringify({ flags }));
  return (key, context) => core.resolveStringEvaluation(key, '', contexts[context]).value;
}
