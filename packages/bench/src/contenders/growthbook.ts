import { type FeatureDefinitions, GrowthBookClient } from '@growthbook/growthbook';
import { asRules } from '../workload/scan.ts';
import { conditions, type Read, type Workload } from '../workload/workload.ts';

/** One shared `GrowthBookClient` with no callbacks, which its Node.js guide recommends for speed. */
function load({ domains, entriesByKey }: Workload): GrowthBookClient {
  // It reads NODE_ENV for every rule, a native call in Node. A plain copy spares it that, as a bundler would.
  process.env = { ...process.env };

  const features: FeatureDefinitions = {};
  for (const [key, entries] of entriesByKey) {
    const { rules, fallback } = asRules(entries);
    features[key] = {
      defaultValue: fallback?.value,
      rules: rules.map(({ slots, value }) => ({
        condition: Object.fromEntries(conditions(domains, slots)),
        force: value,
      })),
    };
  }
  // Parsed from JSON, as a fetched payload is, which also lays it out compactly.
  return new GrowthBookClient().initSync({ payload: JSON.parse(JSON.stringify({ features })) });
}

export function readByGrowthBook(workload: Workload): Read {
  const client = load(workload);
  const users = workload.contexts.map((attributes) => ({ attributes }));
  return (key, context) => client.evalFeature(key, users[context]!).value;
}

/**
 * Its counterpart of a view: an instance scoped to each context, made beforehand. A payload for each
 * context from `reducePayload` keeps the failing rules, and measured slower than the shared client.
 */
export function readByScopedGrowthBook(workload: Workload): Read {
  const client = load(workload);
  const scoped = workload.contexts.map((attributes) => client.createScopedInstance({ attributes }));
  return (key, context) => scoped[context]!.evalFeature(key).value;
}
