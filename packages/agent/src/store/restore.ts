import type { Database } from '../database/database.ts';
import type { RowRun } from './dump-format.ts';
import { DUMP_TABLES, rowsOf, tablesAt } from './dump-tables.ts';
import { stagePart } from './uploads.ts';

const MERGE = { timeoutMs: 6 * 3_600_000 };
const LOCK_TIMEOUT_MS = 30_000;

export function stageRows(
  database: Database,
  uploadId: string,
  part: number,
  { table, firstLine, rows }: RowRun,
): Promise<void> {
  const content = `{"table":"${table}","firstLine":${firstLine},"rows":[${rows.join(',')}]}`;
  return stagePart(database, uploadId, part, { content });
}

export interface Replacement {
  storeId: string;
  uploadId: string;
  parts: number;
  /** The dump's format. */
  version: number;
  /** The dump's head. */
  revision: number;
  ephemerals: boolean;
  /** The namespaces that may be removed. With any other in the store, it refuses. */
  replacing: string[];
  actor: string;
  message: string;
}

/** Resolves to the new head's revision. */
export async function replaceStore(
  database: Database,
  replacement: Replacement,
  signal: AbortSignal,
): Promise<number> {
  const tables = tablesAt(replacement.version).map((table) => ({
    ...table,
    columns: Object.entries(table.columns),
    rows: rowsOf(table, replacement.ephemerals),
  }));
  const request = JSON.stringify({ ...replacement, tables, lockTimeoutMs: LOCK_TIMEOUT_MS });
  const [row] = await database.query('SELECT keyfall.restore($1)', [request], { ...MERGE, signal });
  return Number(row![0]);
}

/** How many nodes and watches a restore would remove. */
export async function countReplacedNodes(database: Database, ephemerals: boolean): Promise<number> {
  const counts = DUMP_TABLES.filter(({ name }) => name === 'nodes' || name === 'watches').map(
    (table) => `(SELECT count(*) FROM keyfall.${table.name} WHERE ${rowsOf(table, ephemerals)})`,
  );
  return Number((await database.query(`SELECT ${counts.join(' + ')}`))[0]![0]);
}
