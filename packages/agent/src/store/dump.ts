import type { Database } from '../database/database.ts';
import { linesOf } from './cursor.ts';
import { DUMP_VERSION, type DumpContents, DumpEncoder, type DumpSummary, tablesOf } from './dump-format.ts';
import { type DumpTable, rowsOf } from './dump-tables.ts';

/** On the embedded store, any statement may wait for an import. */
const LONG = { timeoutMs: 10 * 60_000 };

/** Writes the store as of one moment. The transaction stays open meanwhile, so `write` must be prompt. */
export function writeDump(
  database: Database,
  contents: DumpContents,
  write: (text: string) => Promise<void>,
): Promise<DumpSummary> {
  const tables = tablesOf({ version: DUMP_VERSION, ...contents });
  return database.transaction('ISOLATION LEVEL REPEATABLE READ READ ONLY', async (session) => {
    // Locked before the first query, or a TRUNCATE that commits meanwhile would show an empty table.
    await session.execute(
      `LOCK TABLE ${tables.map(({ name }) => `keyfall.${name}`).join(', ')} IN ACCESS SHARE MODE;
       SET LOCAL timezone = 'UTC'; SET LOCAL jit = off`,
      LONG,
    );
    const [head] = await session.query('SELECT revision FROM keyfall.head');
    const header = {
      version: DUMP_VERSION,
      createdAt: new Date().toISOString(),
      revision: Number(head![0]),
      ...contents,
    };
    const encoder = new DumpEncoder();
    await write(encoder.header(header));
    for (const table of tables) {
      await write(encoder.heading(table));
      for await (const { lines, count } of linesOf(
        session,
        linesQuery(table, rowsOf(table, contents.ephemerals)),
      ))
        await write(encoder.page(table, lines, count));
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
