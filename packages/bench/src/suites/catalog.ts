import { load, readByView } from '../contenders/keyfall.ts';
import { VIEW_GET } from '../contenders/names.ts';
import type { Case, Suite } from '../harness/suite.ts';
import {
  CATALOG_FOLDER,
  CATALOG_MISSING,
  type CatalogWorkload,
  catalogWorkload,
} from '../workload/catalog.ts';
import { timedReads } from '../workload/replay.ts';

const MAP_GET = 'Map.get';

function catalogCase(name: string, adaptKeys: (keys: string[]) => string[]): Case {
  function workloadOf(seed: number): CatalogWorkload {
    const workload = catalogWorkload(seed, CATALOG_FOLDER!);
    return { ...workload, queries: { ...workload.queries, keys: adaptKeys(workload.queries.keys) } };
  }
  return {
    name,
    unit: 'ns',
    contenders: {
      [VIEW_GET]: (seed) => {
        const workload = workloadOf(seed);
        return timedReads(workload, readByView(load(workload, { ignoreCase: true }), workload.contexts));
      },
      [MAP_GET]: (seed) => {
        const workload = workloadOf(seed);
        const maps = workload.contexts.map((_, context) => workload.stringsOf(context));
        return timedReads(workload, (key, context) => maps[context]!.get(key));
      },
    },
    targets: { [VIEW_GET]: { beside: [MAP_GET], timesAsLong: 1.5 } },
  };
}

/** V8 interns literals and property names alike. This is a `Map`'s best case: it compares only addresses. */
function asLiterals(keys: string[]): string[] {
  const names = Object.keys(Object.fromEntries(Array.from(new Set(keys), (key) => [key, true])));
  const interned = new Map(names.map((name) => [name, name]));
  return keys.map((key) => interned.get(key)!);
}

export const catalog: Suite = {
  name: 'catalog',
  title: "Overseerr's translations, one view for each locale",
  skipped: CATALOG_MISSING,
  cases: [catalogCase('keys as literals', asLiterals), catalogCase('keys read from input', (keys) => keys)],
};
