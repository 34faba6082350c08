import type { Database } from '../database/database.ts';

/** History is dropped, oldest first, once it is past either limit. */
export interface Retention {
  days: number;
  changes: number;
}

const LONG = { timeoutMs: 10 * 60_000 };

export async function updateRetention(
  database: Database,
  { days, changes }: Partial<Retention>,
): Promise<Retention> {
  const [row] =
    days === undefined && changes === undefined
      ? await database.query('SELECT days, changes FROM keyfall.retention')
      : await database.query(
          'UPDATE keyfall.retention SET days = coalesce($1, days), changes = coalesce($2, changes) RETURNING days, changes',
          [days?.toString() ?? null, changes?.toString() ?? null],
        );
  return { days: Number(row![0]), changes: Number(row![1]) };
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
