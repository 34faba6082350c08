// Imports, restores and large writes gather their parts here, holding no lock. Sending a part twice is harmless.
import type { Plan } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';

/** On the embedded store, any statement may wait for an import. */
const LONG = { timeoutMs: 10 * 60_000 };

export interface UploadedPart {
  changes?: Plan['changes'];
  /** The value schemas that an import's changes were checked against. */
  schemas?: Record<string, string>;
  reads?: Plan['reads'];
  descriptions?: [key: string, text: string][];
  /** A manifest's page, or a part of a dump. */
  content?: string;
}

export async function stagePart(
  database: Database,
  id: string,
  part: number,
  { changes, schemas, reads, descriptions, content }: UploadedPart,
): Promise<void> {
  const asJson = [changes, schemas, reads, descriptions].map((column) => JSON.stringify(column) ?? null);
  await database.query(
    `INSERT INTO keyfall.uploads (id, part, changes, schemas, reads, descriptions, content) VALUES ($1, $2, $3, $4, $5, $6, $7)
     ON CONFLICT (id, part) DO UPDATE
     SET (changes, schemas, reads, descriptions, content) = (excluded.changes, excluded.schemas, excluded.reads, excluded.descriptions, excluded.content)`,
    [id, String(part), ...asJson, content ?? null],
    LONG,
  );
}

export async function discardUpload(database: Database, id: string): Promise<void> {
  await database.query('DELETE FROM keyfall.uploads WHERE id = $1', [id], LONG);
}
