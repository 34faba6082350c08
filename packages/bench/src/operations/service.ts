import { equal } from 'node:assert/strict';
import type { KeyValueResolver } from '@keyfall/sdk';
import type { Trial } from '../harness/suite.ts';
import { type Attempt, timeEach } from '../harness/time.ts';
import type { LoadedStore } from '../stores/fixture.ts';
import { keyCountOf } from '../stores/standard.ts';
import { connectTo } from '../stores/store.ts';
import { Random } from '../workload/random.ts';
import { KEY_PREFIX, keyAt, valueAt } from '../workload/standard.ts';

/** One operation on the standard workload, at whichever size the store has. */
export type Operation = (seed: number, store: LoadedStore) => Trial | Promise<Trial>;

export const ATTEMPTS_PER_ROUND = 30;

/** No prefix of the workload has the same keys at both sizes, so cases add these in the middle of it. */
export const BLOCK_GLOB = `${KEY_PREFIX}area50/block/*`;
export const BLOCK = Object.fromEntries(
  Array.from({ length: 100 }, (_, index) => [BLOCK_GLOB.replace('*', `item${index}`), `b${index}`]),
);

/** A connected service that leaves the workload as it found it, since other cases share the store. */
export class Service {
  private readonly random: Random;
  private readonly drawn = new Set<number>();
  private valueCount = 0;

  static async open(seed: number, store: LoadedStore): Promise<Service> {
    return new Service(await connectTo(store), seed, store);
  }

  private constructor(
    readonly keyfall: KeyValueResolver,
    seed: number,
    readonly store: LoadedStore,
  ) {
    this.random = new Random(seed);
  }

  /** Distinct keys from all over the namespace, whose defaults the caller may change. */
  drawKeys(count: number): string[] {
    const numbers = new Set<number>();
    while (numbers.size < count) numbers.add(this.random.below(keyCountOf(this.store)));
    for (const number of numbers) this.drawn.add(number);
    return Array.from(numbers, keyAt);
  }

  /** The value is always new, because writing the same one again commits nothing. */
  drawEdits(count: number): { op: 'set'; key: string; value: string }[] {
    return this.drawKeys(count).map((key) => ({ op: 'set', key, value: `edit${this.valueCount++}` }));
  }

  drawEdit(): { key: string; value: string } {
    return this.drawEdits(1)[0]!;
  }

  checkVisible(...edits: { key: string; value: string }[]): void {
    for (const { key, value } of edits) equal(this.keyfall.get(key), value);
  }

  trial(round: () => Promise<number[]>, cleanUp?: () => unknown): Trial {
    return {
      measure: async () => {
        const samples = await round();
        await this.keyfall.put(
          Object.fromEntries(Array.from(this.drawn, (each) => [keyAt(each), valueAt(each)])),
        );
        this.drawn.clear();
        return samples;
      },
      close: async () => {
        await cleanUp?.();
        await this.keyfall.close();
      },
    };
  }
}

/** Every attempt checks its own result, starting with those of the round that is discarded. */
export function repeated(prepare: (service: Service) => Attempt, count = ATTEMPTS_PER_ROUND): Operation {
  return async (seed, store) => {
    const service = await Service.open(seed, store);
    const attempt = prepare(service);
    return service.trial(() => timeEach(count, attempt));
  };
}
