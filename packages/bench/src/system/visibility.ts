import { equal } from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { percentile } from '../harness/report.ts';
import type { Case, Contender } from '../harness/suite.ts';
import type { Stores } from '../stores/standard.ts';
import { openSql } from '../stores/store.ts';
import { type ChannelName, channels, sharedClockMs } from './channels.ts';

const BASELINE = 'LISTEN + SELECT';

/** From sending COMMIT until another process has read the value. Both sides include the sync to disk. */
export function visibility(name: string, percent: number, commitsPerRound: number): Case<Stores> {
  const through =
    (channel: ChannelName): Contender<Stores> =>
    async (_seed, { large }) => {
      const sql = await openSql(large.url);
      const observer = fork(new URL('./observer.js', import.meta.url), [channel, JSON.stringify(large)]);
      const exited = once(observer, 'exit').then(([code]) => equal(code, 0, 'The observer failed.'));
      await once(observer, 'message');
      let commits = 0;

      async function commit(): Promise<number> {
        const value = `commit${commits++}`;
        await sql.query('BEGIN');
        await channels[channel].write(sql, value);
        const sentAt = sharedClockMs();
        const [[seen]] = await Promise.all([once(observer, 'message'), sql.query('COMMIT')]);
        equal(seen.value, value);
        return seen.seenAt - sentAt;
      }

      return {
        async measure() {
          const samples: number[] = [];
          while (samples.length < commitsPerRound) samples.push(await commit());
          return [percentile(samples, percent)];
        },
        async close() {
          observer.disconnect();
          await Promise.all([exited, sql.end()]);
        },
      };
    };
  return {
    name,
    unit: 'ms',
    contenders: { keyfall: through('keyfall'), [BASELINE]: through('listen') },
    targets: { keyfall: { beside: [BASELINE], timesAsLong: 2 } },
  };
}
