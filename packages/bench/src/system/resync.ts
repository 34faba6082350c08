import { equal } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { collectGarbage } from '../harness/heap.ts';
import { longestStallMs } from '../harness/stall.ts';
import type { Case, Contender } from '../harness/suite.ts';
import { RESYNC_CHANGES } from '../stores/sizes.ts';
import { keyCountOf, type Stores } from '../stores/standard.ts';
import { withService, withSql } from '../stores/store.ts';
import { keyAt } from '../workload/standard.ts';

/** In a writing transaction, this leaves every reader without its place in the log, so that it needs a snapshot. */
export const FORGET_HISTORY = 'DELETE FROM keyfall.revisions WHERE revision < keyfall.current_revision()';

const CHANGED_KEYS = keyCountOf({ entries: RESYNC_CHANGES });

function resyncing({ hook }: { hook: boolean }): Contender<Stores> {
  return (_seed, { large }) => ({
    // Connected only for the round, or it would resync along with the other contender.
    measure: () =>
      withService(large, (keyfall) =>
        withSql(large.url, async (sql) => {
          const keys = Array.from({ length: CHANGED_KEYS }, (_, number) => keyAt(number));
          const value = randomUUID();
          // Only a snapshot brings new objects for the domains, and timing a delta here would mislead.
          const before = keyfall.domainDefinitions;
          let heard = 0;
          if (hook) keyfall.registerHook({ path: '*', onUpdate: ({ length }) => (heard += length) });
          collectGarbage();

          const stallMs = await longestStallMs(async () => {
            await sql.query('BEGIN');
            await sql.query('UPDATE keyfall.entries SET value = $1 WHERE key = ANY ($2)', [
              JSON.stringify(value),
              keys,
            ]);
            await sql.query(`${FORGET_HISTORY}; COMMIT`);
            await keyfall.sync();
          });
          for (const key of keys) equal(keyfall.get(key), value);
          equal(heard, hook ? RESYNC_CHANGES : 0);
          equal(keyfall.domainDefinitions === before, false, 'The change came as a delta.');
          return [stallMs];
        }),
      ),
  });
}

const NO_STALL = { below: 20 };

/** It leaves other values in the large store, so no case that checks those may follow it. */
export const resyncStall: Case<Stores> = {
  name: 'longest stall in a resync',
  unit: 'ms',
  coldRounds: 3,
  contenders: { 'no hook': resyncing({ hook: false }), 'hook on *': resyncing({ hook: true }) },
  targets: { 'no hook': NO_STALL, 'hook on *': NO_STALL },
};
