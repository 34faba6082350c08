import { Random } from './random.ts';
import { drawSlots, STANDARD_DOMAINS } from './standard.ts';
import type { Entry, Workload } from './workload.ts';

export interface Write {
  op: 'set' | 'delete';
  entry: Entry;
}

/** Additions are deleted again after this many more, so the data keeps its size however long a run lasts. */
const LIVE_ADDITIONS = 256;
const PARTNER = STANDARD_DOMAINS.findIndex(({ name }) => name === 'partner');

/**
 * An endless stream of overwrites, additions and deletions for the standard workload, whose entries it
 * keeps in step. With `newValues`, each addition names a partner that has never been seen.
 */
export function* churn(
  seed: number,
  { entriesByKey }: Workload,
  newValues: boolean,
): Generator<Write, never> {
  const random = new Random(seed + 1);
  const keys = [...entriesByKey.keys()];
  const additions: Entry[] = [];
  for (let step = 0; ; step++) {
    const overwritten = random.pick(entriesByKey.get(random.pick(keys))!);
    overwritten.value = `overwritten${step}`;
    yield { op: 'set', entry: overwritten };

    const added = {
      key: random.pick(keys),
      slots: drawSlots(random, STANDARD_DOMAINS),
      value: `added${step}`,
    };
    if (newValues) added.slots[PARTNER] = `new${step}`;
    const siblings = entriesByKey.get(added.key)!;
    if (siblings.some(({ slots }) => slots.every((slot, index) => slot === added.slots[index]))) continue;
    siblings.push(added);
    additions.push(added);
    yield { op: 'set', entry: added };

    if (additions.length <= LIVE_ADDITIONS) continue;
    const deleted = additions.shift()!;
    const entries = entriesByKey.get(deleted.key)!;
    entries.splice(entries.indexOf(deleted), 1);
    yield { op: 'delete', entry: deleted };
  }
}
