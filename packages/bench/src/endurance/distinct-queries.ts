import { equal } from 'node:assert/strict';
import type { KeyValueResolver } from '@keyfall/sdk';
import { load } from '../contenders/keyfall.ts';
import { bytesHeld } from '../harness/heap.ts';
import type { Case, Contender } from '../harness/suite.ts';
import { keyAt, standardWorkload, valueAt } from '../workload/standard.ts';

const QUERIES = 1_000_000;
const KEY_COUNT = 1_000;
/** Keeping anything at all for each query would take several times this. */
const NOTHING = { below: 1 };

/** Asks for a key in a way that has not been seen before, so the answer is the key's default. */
type Ask = (key: string, unique: number) => unknown;

function leftBehindBy(askOf: (keyfall: KeyValueResolver) => Ask, { ignoreCase = false } = {}): Contender {
  return (seed) => {
    const ask = askOf(load(standardWorkload(seed, KEY_COUNT), { ignoreCase }));
    const askEach = (uniqueOf: (query: number) => number, count: number) => {
      for (let query = 0; query < count; query++)
        equal(ask(keyAt(query % KEY_COUNT), uniqueOf(query)), valueAt(query % KEY_COUNT));
    };
    return {
      async measure() {
        // Decoded values and compiled code are not the queries' doing.
        askEach(() => QUERIES, 20 * KEY_COUNT);
        const before = await bytesHeld();
        askEach((query) => query, QUERIES);
        return [((await bytesHeld()) - before) / QUERIES];
      },
    };
  };
}

const byText =
  (keyfall: KeyValueResolver): Ask =>
  (key, unique) =>
    keyfall.get(key, { partner: `Visitor${unique}` });
const byNumber =
  (keyfall: KeyValueResolver): Ask =>
  (key, unique) =>
    keyfall.get(key, { partner: unique });

const contenders: Record<string, Contender> = {
  strings: leftBehindBy(byText),
  ignoreCase: leftBehindBy(byText, { ignoreCase: true }),
  numbers: leftBehindBy(byNumber),
  'numbers, any case': leftBehindBy(byNumber, { ignoreCase: true }),
  'missing keys': leftBehindBy(
    (keyfall) => (key, unique) => keyfall.get(`missing${unique}`) ?? keyfall.get(key),
  ),
  'missing, in a view': leftBehindBy((keyfall) => {
    const view = keyfall.view({});
    return (key, unique) => view.get(`missing${unique}`) ?? view.get(key);
  }),
  'a view for each': leftBehindBy(
    (keyfall) => (key, unique) =>
      keyfall.view({ partner: `Visitor${unique}` }, { changeSets: [`draft${unique}`] }).get(key),
  ),
};

/** Keeps a number for each query on purpose, to show that the measurement sees it. */
const control = leftBehindBy((keyfall) => {
  const kept: number[] = [];
  return (key, unique) => kept.push(unique) && keyfall.get(key);
});

export const distinctQueries: Case = {
  name: 'kept per distinct query',
  unit: 'bytes',
  coldRounds: 1,
  contenders: { ...contenders, 'control: a leak': control },
  targets: Object.fromEntries(Object.keys(contenders).map((name) => [name, NOTHING])),
};
