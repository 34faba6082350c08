import type { Database } from '../database/database.ts';

/** History is dropped, oldest first, once it is past any limit. */
export interface Retention {
  days: number;
  changes: number;
  /** Of keys and of old and new values, before compression. */
  bytes: number;
}

const LONG = { timeoutMs: 10 * 60_000 };

export async function updateRetention(database: Database, limits: Partial<Retention>): Promise<Retention> {
  const given = [limits.days, limits.changes, limits.bytes].map((limit) => limit?.toString() ?? null);
  const [row] = given.every((limit) => limit === null)
    ? await database.query('SELECT days, changes, bytes FROM keyfall.retention')
    : await database.query(
        `UPDATE keyfall.retention SET days = coalesce($1, days), changes = coalesce($2, changes), bytes = coalesce($3, bytes)
         RETURNING days, changes, bytes`,
        given,
        LONG,
      );
  const [days, changes, bytes] = row!.map(Number) as [number, number, number];
  return { days, changes, bytes };
}

/** Resolves to how many entries it deleted. */
export async function deleteExpired(database: Database): Promise<number> {
  const [row] = await database.query('SELECT keyfall.delete_expired()');
  return Number(row![0]);
}

/** Resolves to whether more is due. */
export async function pruneHistory(database: Database): Promise<boolean> {
  const [row] = await database.query('SELECT keyfall.prune()', [], LONG);
  return row![0] === 't';
}

/** To the write-ahead log, in the database's whole life. */
export async function readBytesWritten(database: Database): Promise<number> {
  const [row] = await database.query("SELECT pg_current_wal_insert_lsn() - '0/0'");
  return Number(row![0]);
}

export async function vacuum(database: Database): Promise<void> {
  const tables = [
    'head',
    'entries',
    'descriptions',
    'manifests',
    'revisions',
    'changes',
    'setting_changes',
    'retention',
    'requests',
    'uploads',
    'nodes',
    'node_count',
    'labels',
    'watches',
    'deliveries',
  ];
  await database.execute(`VACUUM (ANALYZE) ${tables.map((table) => `keyfall.${table}`).join(', ')}`, LONG);
}
