import type { Database } from '../database/database.ts';
import { type DumpContents, DumpEncoder, type DumpSummary, type RowRun, tablesOf } from './dump-format.ts';
import { DUMP_TABLES, type DumpTable, rowsOf } from './dump-tables.ts';

const PAGE_BYTES = 2 ** 19;
/** A first page may wait for a sort, and on the embedded store any statement may wait for an import. */
const LONG = { timeoutMs: 10 * 60_000 };
const MERGE = { timeoutMs: 6 * 3_600_000 };
const LOCK_TIMEOUT_MS = 30_000;

/** Writes the store as of one moment. The transaction stays open meanwhile, so `write` must be prompt. */
export function writeDump(
  database: Database,
  contents: DumpContents,
  write: (text: string) => Promise<void>,
): Promise<DumpSummary> {
  const tables = tablesOf(contents);
  return database.transaction('ISOLATION LEVEL REPEATABLE READ READ ONLY', async (session) => {
    // Locked before the first query, or a TRUNCATE that commits meanwhile would show an empty table.
    await session.execute(
      `LOCK TABLE ${tables.map(({ name }) => `keyfall.${name}`).join(', ')} IN ACCESS SHARE MODE;
       SET LOCAL timezone = 'UTC'; SET LOCAL jit = off`,
      LONG,
    );
    const [head] = await session.query('SELECT revision FROM keyfall.head');
    const header = { createdAt: new Date().toISOString(), revision: Number(head![0]), ...contents };
    const encoder = new DumpEncoder();
    await write(encoder.header(header));
    for (const table of tables) {
      await write(encoder.heading(table));
      await session.execute(
        `DECLARE dump NO SCROLL CURSOR FOR ${linesQuery(table, rowsOf(table, contents.ephemerals))}`,
      );
      for (;;) {
        const [page] = await session.query<[count: string, lines: string]>(
          `SELECT * FROM keyfall.fetch_lines('dump', ${PAGE_BYTES})`,
          [],
          LONG,
        );
        const [count, lines] = page!;
        if (count === '0') break;
        await write(encoder.page(table, lines, Number(count)));
      }
      await session.execute('CLOSE dump');
    }
    await write(encoder.trailer());
    return { ...header, rows: encoder.rows };
  });
}

function linesQuery({ name, columns, order }: DumpTable, condition: string): string {
  const values = Object.entries(columns).map(([column, type]) =>
    type === 'json' ? `${column}::text` : column,
  );
  return `SELECT json_build_array(${values.join(', ')})::text FROM (SELECT * FROM keyfall.${name} WHERE ${condition} ORDER BY ${order}) AS sorted`;
}

export async function stageRows(
  database: Database,
  uploadId: string,
  part: number,
  { table, firstLine, rows }: RowRun,
): Promise<void> {
  await database.query(
    'INSERT INTO keyfall.uploads (id, part, content) VALUES ($1, $2, $3)',
    [uploadId, String(part), `{"table":"${table}","firstLine":${firstLine},"rows":[${rows.join(',')}]}`],
    LONG,
  );
}

export async function discardStagedRows(database: Database, uploadId: string): Promise<void> {
  await database.query('DELETE FROM keyfall.uploads WHERE id = $1', [uploadId], LONG);
}

export interface Replacement {
  storeId: string;
  uploadId: string;
  parts: number;
  /** The dump's head. */
  revision: number;
  ephemerals: boolean;
  /** The namespaces that may be removed. With any other in the store, it refuses. */
  replacing: string[];
  actor: string;
  message: string;
}

/** Resolves to the new head's revision. */
export async function replaceStore(database: Database, replacement: Replacement): Promise<number> {
  const tables = DUMP_TABLES.map((table) => ({
    ...table,
    columns: Object.entries(table.columns),
    rows: rowsOf(table, replacement.ephemerals),
  }));
  const request = JSON.stringify({ ...replacement, tables, lockTimeoutMs: LOCK_TIMEOUT_MS });
  const [row] = await database.query('SELECT keyfall.restore($1)', [request], MERGE);
  return Number(row![0]);
}

/** How many nodes and watches a restore would remove. */
export async function countReplacedNodes(database: Database, ephemerals: boolean): Promise<number> {
  const counts = DUMP_TABLES.filter(({ name }) => name === 'nodes' || name === 'watches').map(
    (table) => `(SELECT count(*) FROM keyfall.${table.name} WHERE ${rowsOf(table, ephemerals)})`,
  );
  return Number((await database.query(`SELECT ${counts.join(' + ')}`))[0]![0]);
}
