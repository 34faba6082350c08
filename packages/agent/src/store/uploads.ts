// Imports and restores gather their parts here, holding no lock. Sending a part twice is harmless.
import type { Change } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';

/** On the embedded store, any statement may wait for an import. */
const LONG = { timeoutMs: 10 * 60_000 };

/** Entries come with the value schemas that they were checked against. */
export type UploadedPart = { changes: Change[]; schemas: Record<string, string> } | { content: string };

export async function stagePart(
  database: Database,
  id: string,
  part: number,
  staged: UploadedPart,
): Promise<void> {
  const columns =
    'content' in staged
      ? [null, null, staged.content]
      : [JSON.stringify(staged.changes), JSON.stringify(staged.schemas), null];
  await database.query(
    `INSERT INTO keyfall.uploads (id, part, changes, schemas, content) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (id, part) DO UPDATE SET changes = excluded.changes, schemas = excluded.schemas, content = excluded.content`,
    [id, String(part), ...columns],
    LONG,
  );
}

export async function discardUpload(database: Database, id: string): Promise<void> {
  await database.query('DELETE FROM keyfall.uploads WHERE id = $1', [id], LONG);
}
