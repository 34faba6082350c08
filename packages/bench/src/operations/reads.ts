import { deepEqual, equal, fail } from 'node:assert/strict';
import type { KeyValueResolver } from '@keyfall/sdk';
import { time, timeEach } from '../harness/time.ts';
import { SMALL_ENTRIES } from '../stores/sizes.ts';
import { workloadOf } from '../stores/standard.ts';
import { connectTo, withService } from '../stores/store.ts';
import { timedReads } from '../workload/replay.ts';
import { PATTERNS_PER_KEY } from '../workload/standard.ts';
import type { Context } from '../workload/workload.ts';
import { BLOCK, BLOCK_GLOB, type Operation } from './service.ts';

/** Reads the keys that both sizes have. What a larger working set costs is the lookup suite's subject. */
function reading(
  read: (keyfall: KeyValueResolver, key: string, context: Context) => unknown,
  queryCount?: number,
): Operation {
  return async (seed, store) => {
    const keyfall = await connectTo(store);
    const { queries, contexts, expected } = workloadOf(seed, SMALL_ENTRIES);
    const trial = timedReads(
      { queries: { ...queries, keys: queries.keys.slice(0, queryCount) }, expected },
      (key, context) => read(keyfall, key, contexts[context]!),
    );
    return { ...trial, close: () => keyfall.close() };
  };
}

export const get = reading((keyfall, key, context) => keyfall.get(key, context));

export const view = reading((keyfall, key, context) => keyfall.view(context).get(key));

export const resolverFor = reading(
  (keyfall, key, { language, country, partner, group }) =>
    keyfall.get(key, keyfall.resolverFor(`${language}|${country}|${partner}|${group}`)),
  2 ** 16,
);

function calling(call: (keyfall: KeyValueResolver) => void): Operation {
  return async (_seed, store) => {
    const keyfall = await connectTo(store);
    return { measure: () => time(() => call(keyfall), 1), close: () => keyfall.close() };
  };
}

export const health = calling((keyfall) => equal(keyfall.health().status, 'live'));

export const on = calling((keyfall) => keyfall.on('status', fail)());

export const getEntry = reading((keyfall, key, context) => keyfall.getEntry(key, context)?.value);

export const getOrDefine = reading((keyfall, key, context) => keyfall.getOrDefine(key, 'unused', context));

export const explain = reading((keyfall, key, context) => {
  const { winner, losers } = keyfall.explain(key, context);
  return losers.length === PATTERNS_PER_KEY - 1 ? winner?.value : undefined;
}, 2 ** 14);

/** Keeps the block in the store for as long as the trial lasts. */
function withBlock(
  prepare: (keyfall: KeyValueResolver, ...given: Parameters<Operation>) => () => Promise<number[]>,
): Operation {
  return async (seed, store) => {
    const keyfall = await connectTo(store);
    await keyfall.put(BLOCK);
    return {
      measure: prepare(keyfall, seed, store),
      async close() {
        await keyfall.deleteAll(BLOCK_GLOB);
        await keyfall.close();
      },
    };
  };
}

function checkBlock(entries: { key: string; value: unknown }[]): void {
  deepEqual(
    entries.map(({ key, value }) => [key, value]),
    Object.keys(BLOCK)
      .sort()
      .map((key) => [key, BLOCK[key]]),
  );
}

const BLOCK_SIZE = Object.keys(BLOCK).length;

export const fetchPrefix = withBlock((keyfall) => {
  checkBlock(keyfall.fetch(BLOCK_GLOB));
  return () => time(() => equal(keyfall.fetch(BLOCK_GLOB).length, BLOCK_SIZE), 1);
});

/** Shows any index that is only built when it is first needed. */
export const firstFetch = withBlock(
  (_keyfall, _seed, store) => () =>
    timeEach(1, (timed) =>
      withService(store, async (fresh) => checkBlock(await timed(() => fresh.fetch(BLOCK_GLOB)))),
    ),
);

export const viewAll = withBlock((keyfall, seed) => {
  const view = keyfall.view(workloadOf(seed, SMALL_ENTRIES).contexts[0]);
  deepEqual(view.all(BLOCK_GLOB), new Map(Object.entries(BLOCK)));
  return () => time(() => equal(view.all(BLOCK_GLOB).size, BLOCK_SIZE), 1);
});
