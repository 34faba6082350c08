import type pg from 'pg';
import { connectTo, openSql, type Store, setBySql } from '../stores/store.ts';

/** A way for a committed value to reach another process. */
interface Channel {
  /** Resolves, once it is listening, to a function that stops it. */
  observe(store: Store, see: (value: unknown) => void): Promise<() => Promise<unknown>>;
  write(sql: pg.Client, value: string): Promise<unknown>;
}

const KEY = 'observed';

export const channels = {
  keyfall: {
    async observe(store, see) {
      const keyfall = await connectTo(store);
      await keyfall.set(KEY, '');
      keyfall.registerHook({ path: KEY, onUpdate: () => see(keyfall.get(KEY)) });
      return () => keyfall.delete(KEY).then(() => keyfall.close());
    },
    write: (sql, value) => setBySql(sql, KEY, value),
  },
  listen: {
    async observe({ url }, see) {
      const sql = await openSql(url);
      await sql.query(`CREATE TABLE observed (key text PRIMARY KEY, value text); LISTEN observed`);
      await sql.query('INSERT INTO observed VALUES ($1)', [KEY]);
      const read = { name: 'read', text: 'SELECT value FROM observed WHERE key = $1', values: [KEY] };
      sql.on('notification', async () => see((await sql.query(read)).rows[0].value));
      return () => sql.query('DROP TABLE observed').then(() => sql.end());
    },
    write: (sql, value) =>
      sql.query("UPDATE observed SET value = $2 WHERE key = $1 RETURNING pg_notify('observed', '')", [
        KEY,
        value,
      ]),
  },
} satisfies Record<string, Channel>;

export type ChannelName = keyof typeof channels;

/** By a clock that all processes on a machine share. */
export const sharedClockMs = () => Number(process.hrtime.bigint()) / 1e6;
