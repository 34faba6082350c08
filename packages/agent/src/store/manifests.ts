import type { Position } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';

export interface PageAddress {
  source: string;
  scope: string;
  id: string;
}

/** What an import was worked out from, and how it changes its manifest. `keyfall.record_import` reads it. */
export interface Provenance {
  source: string;
  scope: string;
  /** The entries were compared no earlier than this. */
  since: Position;
  /** The ids of the manifest's pages at that time. */
  pages: string[];
  droppedPages: string[];
  /** Where the new pages are staged, and how many they are. */
  uploadId: string;
  parts: number;
}

export async function listPages(database: Database, namespace: string): Promise<PageAddress[]> {
  const rows = await database.query<[source: string, scope: string, id: string]>(
    'SELECT source, scope, id FROM keyfall.manifests WHERE namespace = $1 ORDER BY 1, 2, 3',
    [namespace],
  );
  return rows.map(([source, scope, id]) => ({ source, scope, id }));
}

export async function readPage(
  database: Database,
  namespace: string,
  { source, scope, id }: PageAddress,
): Promise<string | null> {
  const [row] = await database.query(
    'SELECT content FROM keyfall.manifests WHERE namespace = $1 AND source = $2 AND scope = $3 AND id = $4',
    [namespace, source, scope, id],
  );
  return row?.[0] ?? null;
}
