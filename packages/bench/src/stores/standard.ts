import { deepEqual, equal } from 'node:assert/strict';
import type { KeyValueResolver } from '@keyfall/sdk';
import { keyAt, PATTERNS_PER_KEY, standardWorkload, valueAt } from '../workload/standard.ts';
import type { Workload } from '../workload/workload.ts';
import type { LoadedStore } from './fixture.ts';
import { SMALL_ENTRIES } from './sizes.ts';

export type Stores = Record<'small' | 'large', LoadedStore>;

export const keyCountOf = ({ entries }: { entries: number }) => entries / PATTERNS_PER_KEY;

export function workloadOf(seed: number, entries: number): Workload {
  return standardWorkload(seed, keyCountOf({ entries }));
}

export function bothSizes(seed: number, entries: number): Record<keyof Stores, Workload> {
  return { small: workloadOf(seed, SMALL_ENTRIES), large: workloadOf(seed, entries) };
}

/** Checks the default of every key, and the first keys in full. */
export function checkLoaded(keyfall: KeyValueResolver, seed: number, store: LoadedStore): void {
  for (let number = 0; number < keyCountOf(store); number++)
    equal(keyfall.get(keyAt(number)), valueAt(number));
  for (const [key, entries] of workloadOf(seed, SMALL_ENTRIES).entriesByKey) {
    deepEqual(
      new Set(keyfall.fetch(key).map(({ value }) => value)),
      new Set(entries.map(({ value }) => value)),
    );
  }
}
