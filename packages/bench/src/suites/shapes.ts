import { deepEqual } from 'node:assert/strict';
import type { Resolver } from '@keyfall/sdk';
import { internalsOf, loadSnapshot, runAtOnce, takeSnapshot } from '@keyfall/sdk/internal';
import { bareKey } from '../contenders/bare-key.ts';
import { load, mapBacked, patternText, readByGet, readByView } from '../contenders/keyfall.ts';
import { BARE_KEY, GET, VIEW_GET } from '../contenders/names.ts';
import type { Case, Contender, Suite } from '../harness/suite.ts';
import { timeAsync, timeEach } from '../harness/time.ts';
import { churn } from '../workload/churn.ts';
import { BATCH, checkedReplay, timedReads } from '../workload/replay.ts';
import { asRules } from '../workload/scan.ts';
import { EIGHT_DOMAINS, KEY_PREFIX, standardWorkload } from '../workload/standard.ts';
import { wideWorkload } from '../workload/wide.ts';
import { type Context, ownCopy, type Read, type Workload } from '../workload/workload.ts';

const KEY_COUNT = 1_000;
const COLD_KEY_COUNT = 10_000;
const READS_PER_VIEW = 50;

type WorkloadOf = (seed: number) => Workload;

const standard: WorkloadOf = (seed) => standardWorkload(seed, KEY_COUNT);

function withDomains(count: number): WorkloadOf {
  return (seed) => standardWorkload(seed, KEY_COUNT, EIGHT_DOMAINS.slice(0, count));
}

function withKeys(workload: Workload, rename: (key: string) => string): Workload {
  const renamed = new Map(Array.from(workload.entriesByKey.keys(), (key) => [key, ownCopy(rename(key))]));
  const keys = workload.queries.keys.map((key) => renamed.get(key)!);
  return { ...workload, queries: { ...workload.queries, keys } };
}

function besideBareKey(name: string, contenders: Record<string, Contender>, bare?: Contender): Case {
  return {
    name,
    unit: 'ns',
    contenders: { ...contenders, [BARE_KEY]: bare ?? ((seed) => bareKey(standard(seed))) },
    targets: { [GET]: { beside: [BARE_KEY] }, [VIEW_GET]: { beside: [BARE_KEY] } },
  };
}

function bothForms(reading: (readBy: typeof readByGet) => Contender): Record<string, Contender> {
  return { [GET]: reading(readByGet), [VIEW_GET]: reading(readByView) };
}

/** `adapt` wraps every contender's read in the same way. */
function plainCase(name: string, workloadOf: WorkloadOf, adapt = (read: Read) => read): Case {
  const contenders = bothForms((readBy) => (seed) => {
    const workload = workloadOf(seed);
    const read = readBy(load(workload), workload.contexts);
    return timedReads({ queries: workload.queries, expected: adapt(workload.expected) }, adapt(read));
  });
  return besideBareKey(name, contenders, (seed) => bareKey(workloadOf(seed), adapt));
}

/** Most queries then find their key but no matching pattern. */
const withoutDefaults: WorkloadOf = (seed) => {
  const workload = standard(seed);
  for (const [key, entries] of workload.entriesByKey) workload.entriesByKey.set(key, asRules(entries).rules);
  return workload;
};

const freshContexts: Contender = (seed) => {
  const workload = standard(seed);
  const keyfall = load(workload);
  const { contexts } = workload;
  return timedReads(workload, (key, context) => {
    const { language, country, partner, group } = contexts[context]!;
    return keyfall.get(key, { language, country, partner, group });
  });
};

const shortLivedViews: Contender = (seed) => {
  const workload = standard(seed);
  const keyfall = load(workload);
  const { contexts, queries } = workload;
  queries.contexts = queries.contexts.map((_, index, drawn) => drawn[index - (index % READS_PER_VIEW)]!);
  let current = 0;
  let view = keyfall.view(contexts[current]!);
  return timedReads(workload, (key, context) => {
    if (context !== current) {
      current = context;
      view = keyfall.view(contexts[context]!);
    }
    return view.get(key);
  });
};

/** Each key's first read in a namespace that has just been loaded from a snapshot. */
const coldKeys = bothForms((readBy) => (seed) => {
  const workload = standardWorkload(seed, COLD_KEY_COUNT);
  const keys = Array.from(workload.entriesByKey.keys(), ownCopy);
  const contextOf = (index: number): number => index % workload.contexts.length;
  const expected = keys.map((key, index) => workload.expected(key, contextOf(index)));
  const keyfall = load(workload);
  const { data } = internalsOf(keyfall);
  const snapshot = takeSnapshot(data.replica);
  return {
    async measure() {
      data.install(runAtOnce(loadSnapshot(snapshot)), data.position);
      const read = readBy(keyfall, workload.contexts);
      const [elapsedMs] = await timeEach(1, async (timed) =>
        deepEqual(await timed(() => keys.map((key, index) => read(key, contextOf(index)))), expected),
      );
      return [(elapsedMs! * 1e6) / keys.length];
    },
  };
});

const RESOLVER_SHAPES: ((context: Context) => Resolver)[] = [
  (context) => context,
  (context) => Object.fromEntries(Object.entries(context).reverse()),
  (context) => Object.assign(Object.create(null), context),
  mapBacked,
  (context) => ({ getDomainValue: (domain: string) => context[domain] }),
];

/** A context's number picks both its namespace and its kind of resolver, in every combination. */
const severalNamespaces = bothForms((readBy) => (seed) => {
  const workloads = [2, 3, 4, 6].map((domainCount) => withDomains(domainCount)(seed + domainCount));
  const reads = workloads.map((workload) => {
    const resolvers = workload.contexts.map((context, index) =>
      RESOLVER_SHAPES[index % RESOLVER_SHAPES.length]!(context),
    );
    return readBy(load(workload), resolvers);
  });
  const expected: Read = (key, context) => workloads[context % workloads.length]!.expected(key, context);
  const { queries } = workloads[0]!;
  return timedReads({ queries, expected }, (key, context) => reads[context % reads.length]!(key, context));
});

/** One write before each batch of reads, its time shared among them. Views are held throughout. */
function amidWrites(newValues: boolean): Record<string, Contender> {
  return bothForms((readBy) => async (seed) => {
    const workload = standard(seed);
    const keyfall = load(workload);
    const replay = checkedReplay(workload, readBy(keyfall, workload.contexts));
    const writes = churn(seed, workload, newValues);
    function write(): Promise<unknown> {
      const { op, entry } = writes.next().value;
      const options = { pattern: patternText(entry.slots) };
      return op === 'set' ? keyfall.set(entry.key, entry.value, options) : keyfall.delete(entry.key, options);
    }
    // Two laps, to get well past the first deletion.
    for (let batch = 0; batch < 2 * replay.batchesPerLap; batch++) {
      await write();
      replay.check(workload.expected);
    }
    return { measure: () => timeAsync(() => write().then(() => replay.run()), BATCH) };
  });
}

export const shapes: Suite = {
  name: 'shapes',
  title: 'Other shapes of data and of use, beside a bare key look-up',
  cases: [
    plainCase('1 domain', withDomains(1)),
    plainCase('4 domains', withDomains(4)),
    plainCase('8 domains', withDomains(8)),
    plainCase('one key, 100k patterns', (seed) => wideWorkload(seed, 100_000)),
    plainCase('misses: unknown keys', (seed) => withKeys(standard(seed), (key) => `${key}/unknown`)),
    plainCase('misses: no default', withoutDefaults),
    plainCase(
      'keys built at run time',
      (seed) => withKeys(standard(seed), (key) => key.slice(KEY_PREFIX.length)),
      (read) => (rest, context) => read(KEY_PREFIX + rest, context),
    ),
    besideBareKey('10k cold keys', coldKeys, (seed) => bareKey(standardWorkload(seed, COLD_KEY_COUNT))),
    besideBareKey('a fresh context per call', { [GET]: freshContexts }),
    besideBareKey(`a new view per ${READS_PER_VIEW} reads`, { [VIEW_GET]: shortLivedViews }),
    besideBareKey('4 namespaces, 5 resolvers', severalNamespaces),
    besideBareKey(`a write per ${BATCH} reads`, amidWrites(false)),
    besideBareKey('writes of new domain values', amidWrites(true)),
  ],
};
