import { deepEqual, equal, ok } from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from '../../../../test/support/folder.ts';
import { load } from '../contenders/keyfall.ts';
import { collectGarbage } from '../harness/heap.ts';
import { timeEach } from '../harness/time.ts';
import { checkLoaded, workloadOf } from '../stores/standard.ts';
import { cli, connectTo, countEntries, withNewStore, withService } from '../stores/store.ts';
import type { Operation } from './service.ts';

/** Services that connect within two seconds share one snapshot, which would hide the cost of taking it. */
const SNAPSHOT_FORGOTTEN_MS = 2100;

export const connect: Operation = (seed, store) => ({
  measure: () =>
    timeEach(1, async (timed) => {
      collectGarbage();
      await sleep(SNAPSHOT_FORGOTTEN_MS);
      const keyfall = await timed(() => connectTo(store));
      checkLoaded(keyfall, seed, store);
      await keyfall.close();
    }),
});

export const close: Operation = (_seed, store) => ({
  measure: () =>
    timeEach(3, async (timed) => {
      const keyfall = await connectTo(store);
      await timed(() => keyfall.close());
      equal(keyfall.status, 'closed');
    }),
});

export const inMemory: Operation = (seed, store) => {
  const workload = workloadOf(seed, store.entries);
  return {
    measure: () => timeEach(1, async (timed) => checkLoaded(await timed(() => load(workload)), seed, store)),
  };
};

export const setParents: Operation = (seed, store) => ({
  measure: () =>
    timeEach(1, (timed) =>
      withService(store, async (keyfall) => {
        const parents = { [`child${keyfall.revision}`]: 'parent' };
        await timed(() => keyfall.setParents('language', parents));
        deepEqual(keyfall.domainDefinitions[0]!.parents, parents);
        checkLoaded(keyfall, seed, store);
      }),
    ),
});

export const addDomains: Operation = (seed, store) => ({
  measure: () =>
    timeEach(1, (timed) =>
      withService(store, async (keyfall) => {
        const name = `added${keyfall.domains.length}`;
        await timed(() => keyfall.addDomains([name]));
        equal(keyfall.domains.at(-1), name);
        checkLoaded(keyfall, seed, store);
      }),
    ),
});

/** Without history, whose length depends on the cases that ran before. `restore` checks such a file. */
export const dump: Operation = (_seed, store) => ({
  measure: () =>
    timeEach(1, async (timed) => {
      const file = join(scratchFolder(), 'dump');
      await timed(() => cli(store, 'dump', file, '--no-history'));
      ok(statSync(file).size > store.entries);
    }),
});

/** Into an empty store. */
export const restore: Operation = async (seed, store) => {
  const file = join(scratchFolder(), 'dump');
  await cli(store, 'dump', file, '--no-history');
  return {
    measure: () =>
      timeEach(1, (timed) =>
        withNewStore(store, async (target) => {
          await timed(() => cli(target, 'restore', file, '--yes'));
          equal(await countEntries(target), await countEntries(store));
          await withService(target, (keyfall) => checkLoaded(keyfall, seed, store));
        }),
      ),
  };
};
