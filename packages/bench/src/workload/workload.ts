import type { Random } from './random.ts';

/** A value for each domain, or `null` for the wildcard. */
export type Slots = (string | null)[];

export interface Entry {
  key: string;
  slots: Slots;
  value: string;
}

export type Context = Record<string, string>;

/** Query `i` asks for `keys[i]` in the context numbered `contexts[i]`. */
export interface Queries {
  keys: string[];
  contexts: Uint32Array;
}

/** Answers a query. Contexts go by number, so that a contender can prepare each beforehand. */
export type Read = (key: string, context: number) => unknown;

export interface Workload {
  domains: string[];
  entriesByKey: Map<string, Entry[]>;
  contexts: Context[];
  queries: Queries;
  /** The right answer, by a plain scan. */
  expected: Read;
}

/** Far more than a branch predictor can learn. */
const QUERY_COUNT = 2 ** 19;

/** An equal string that shares nothing with the original, as one read from a request would be. */
export function ownCopy(text: string): string {
  return Buffer.from(text).toString();
}

/** Draws keys and contexts uniformly. The keys are the caller's own, never the ones a contender loaded. */
export function drawQueries(random: Random, keys: Iterable<string>, contextCount: number): Queries {
  const ownKeys = Array.from(keys, ownCopy);
  return {
    keys: Array.from({ length: QUERY_COUNT }, () => random.pick(ownKeys)),
    contexts: Uint32Array.from({ length: QUERY_COUNT }, () => random.below(contextCount)),
  };
}

/** The explicit slots of a pattern, as pairs of domain and value. */
export function conditions(domains: string[], slots: Slots): [domain: string, value: string][] {
  return slots.flatMap((value, index) => (value === null ? [] : [[domains[index]!, value]]));
}
