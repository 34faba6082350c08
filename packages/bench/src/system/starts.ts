import { equal } from 'node:assert/strict';
import Cursor from 'pg-cursor';
import { patternText } from '../contenders/keyfall.ts';
import { collectGarbage } from '../harness/heap.ts';
import type { Case, Contender } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import { connect } from '../operations/namespace.ts';
import type { Operation } from '../operations/service.ts';
import { checkLoaded, type Stores, workloadOf } from '../stores/standard.ts';
import { withNewAgent, withService, withSql } from '../stores/store.ts';

function rowsAsJson(seed: number, entries: number): string {
  const rows = [...workloadOf(seed, entries).entriesByKey.values()].flat();
  return JSON.stringify(rows.map(({ key, slots, value }) => ({ key, pattern: patternText(slots), value })));
}

const parseJson: Contender<Stores> = (seed, { large }) => {
  const json = rowsAsJson(seed, large.entries);
  return {
    measure: () =>
      timeEach(1, async (timed) => {
        collectGarbage();
        equal((await timed(() => JSON.parse(json))).length, large.entries);
      }),
  };
};

export const serviceStart: Case<Stores> = {
  name: 'connect',
  unit: 'ms',
  coldRounds: 3,
  contenders: { keyfall: (seed, { large }) => connect(seed, large), 'JSON.parse': parseJson },
  targets: { keyfall: { beside: ['JSON.parse'], timesFaster: 5 } },
};

/** From starting the process until it says that it is ready. */
export const startAgent: Operation = (seed, store) => ({
  measure: () =>
    timeEach(1, (timed) =>
      withNewAgent(store.url, async (agent) => {
        await timed(() => agent.start());
        await withService(agent, (keyfall) => checkLoaded(keyfall, seed, store));
      }),
    ),
});

/** At its quickest: rows as arrays of text, in large pages, and only counted. */
function streamRows(url: string): Promise<number> {
  return withSql(url, async (sql) => {
    const text = 'SELECT key, pattern::text, value::text FROM keyfall.entries';
    const cursor = sql.query(new Cursor(text, [], { rowMode: 'array' }));
    let count = 0;
    for (;;) {
      const { length } = await cursor.read(10_000);
      if (length === 0) return count;
      count += length;
    }
  });
}

export const agentStart: Case<Stores> = {
  name: 'agent cold start',
  unit: 'ms',
  coldRounds: 3,
  contenders: {
    keyfall: (seed, { large }) => startAgent(seed, large),
    'pg-cursor': (_seed, { large }) => ({
      measure: () =>
        timeEach(1, async (timed) => equal(await timed(() => streamRows(large.url)), large.entries)),
    }),
  },
  targets: { keyfall: { beside: ['pg-cursor'], timesAsLong: 4 } },
};
