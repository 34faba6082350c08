import { equal } from 'node:assert/strict';
import { LARGE, SMALL } from '../contenders/names.ts';
import type { Case, Contender } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import { ATTEMPTS_PER_ROUND, Service } from '../operations/service.ts';
import { set } from '../operations/writes.ts';
import type { LoadedStore } from '../stores/fixture.ts';
import type { Stores } from '../stores/standard.ts';
import { connectTo } from '../stores/store.ts';
import { Random } from '../workload/random.ts';
import { WIDE_KEY } from '../workload/wide.ts';

export type StoresWithWide = Stores & { wide: LoadedStore };

const editWideKey: Contender<StoresWithWide> = async (seed, { wide }) => {
  const keyfall = await connectTo(wide);
  const random = new Random(seed);
  let edits = 0;
  return {
    measure: () =>
      timeEach(ATTEMPTS_PER_ROUND, async (timed) => {
        const pattern = { customer: `customer${1 + random.below(wide.entries - 1)}` };
        const value = `edit${edits++}`;
        await timed(() => keyfall.set(WIDE_KEY, value, { pattern }));
        equal(keyfall.get(WIDE_KEY, pattern), value);
      }),
    close: () => keyfall.close(),
  };
};

const LIKE_SMALL = { beside: [SMALL], timesAsLong: 1.5 };

export const oneEdit: Case<StoresWithWide> = {
  name: 'one edit',
  unit: 'ms',
  contenders: {
    [LARGE]: (seed, { large }) => set(seed, large),
    'wide key': editWideKey,
    [SMALL]: (seed, { small }) => set(seed, small),
  },
  targets: { [LARGE]: LIKE_SMALL, 'wide key': LIKE_SMALL },
};

const WRITES_PER_ROUND = 320;

/** The time for each commit, while every caller awaits one write after another to a key of its own. */
function writing(callers: number, connections: number): Contender<Stores> {
  return async (seed, { small }) => {
    const service = await Service.open(seed, small);
    return service.trial(async () => {
      // Connected only for the round, or they would be sent the other contenders' writes too.
      const others = await Promise.all(Array.from({ length: connections - 1 }, () => connectTo(small)));
      const clients = [service.keyfall, ...others];
      const revisions = new Set<number>();
      const write = async ({ key, value }: { key: string; value: string }, caller: number) => {
        const keyfall = clients[caller % connections]!;
        for (let turn = 0; turn < WRITES_PER_ROUND / callers; turn++) {
          revisions.add((await keyfall.set(key, `${value}.${turn}`)).revision);
          equal(keyfall.get(key), `${value}.${turn}`);
        }
      };
      const start = performance.now();
      await Promise.all(service.drawEdits(callers).map(write));
      const elapsedMs = performance.now() - start;
      equal(revisions.size, WRITES_PER_ROUND);
      await Promise.all(others.map((each) => each.close()));
      return [elapsedMs / WRITES_PER_ROUND];
    });
  };
}

const FOUR_TIMES_ONE = { beside: ['one caller'], timesFaster: 4 };

export const concurrentWriters: Case<Stores> = {
  name: '32 writers, per commit',
  unit: 'ms',
  contenders: {
    'on 1 connection': writing(32, 1),
    'on 32 connections': writing(32, 32),
    'one caller': writing(1, 1),
  },
  targets: { 'on 1 connection': FOUR_TIMES_ONE, 'on 32 connections': FOUR_TIMES_ONE },
};
