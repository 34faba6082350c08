import { equal } from 'node:assert/strict';
import type { Case, Trial } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import type { Stores } from '../stores/standard.ts';
import { openSql } from '../stores/store.ts';
import { LeanConnection, requestText } from './client.ts';

const NODES = 1000;
const ATTEMPTS = 300;
const BARE = 'bare SQL';

/** One caller, going round a thousand nodes that each get a new value whenever they are written. */
async function oneAtATime(
  step: (path: string, data: string) => Promise<unknown>,
  close: () => unknown,
): Promise<Trial> {
  let count = 0;
  return {
    measure: () =>
      timeEach(
        ATTEMPTS,
        async (timed) => void (await timed(() => step(`bench/${count % NODES}`, `value${count++}`))),
      ),
    close: async () => void (await close()),
  };
}

function nodeCase(name: string, isWrite: boolean): Case<Stores> {
  return {
    name,
    unit: 'ms',
    contenders: {
      async keyfall(_seed, { small: { port } }) {
        const connection = await LeanConnection.open(port);
        const put = (path: string, data: string): Promise<void> =>
          connection.exchange(requestText('PUT', `/e/${path}`, '', data), 1);
        for (let node = 0; node < NODES; node++) await put(`bench/${node}`, `first${node}`);
        equal(await (await fetch(`http://127.0.0.1:${port}/e/bench/7`)).text(), 'first7');
        return oneAtATime(
          isWrite ? put : (path) => connection.exchange(requestText('GET', `/e/${path}`), 1),
          () => connection.close(),
        );
      },
      async [BARE](_seed, { small }) {
        const sql = await openSql(small.url);
        await sql.query('CREATE TABLE IF NOT EXISTS bare_nodes (path text PRIMARY KEY, data bytea NOT NULL)');
        const put = (path: string, data: string): Promise<unknown> =>
          sql.query(
            'INSERT INTO bare_nodes VALUES ($1, $2) ON CONFLICT (path) DO UPDATE SET data = excluded.data',
            [path, Buffer.from(data)],
          );
        const get = (path: string) => sql.query('SELECT data FROM bare_nodes WHERE path = $1', [path]);
        for (let node = 0; node < NODES; node++) await put(`bench/${node}`, `first${node}`);
        equal((await get('bench/7')).rows[0].data.toString(), 'first7');
        return oneAtATime(isWrite ? put : get, () => sql.end());
      },
    },
    targets: { keyfall: { beside: [BARE] } },
  };
}

export const nodeRead: Case<Stores> = nodeCase('node read', false);
export const nodeWrite: Case<Stores> = nodeCase('node write', true);
