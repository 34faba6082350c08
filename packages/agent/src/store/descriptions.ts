import type { Glob } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';

export function readDescriptions(
  database: Database,
  namespace: string,
  glob: Glob,
  { after = '', limit }: { after?: string | undefined; limit?: number | undefined },
): Promise<[key: string, text: string][]> {
  return database.query(
    `SELECT key, description FROM keyfall.descriptions
     WHERE namespace = $1 AND key BETWEEN $2 AND ${glob.isPrefix ? 'keyfall.last_key($2)' : '$2'} AND key > $3 ORDER BY key LIMIT $4`,
    [namespace, glob.text, after, limit?.toString() ?? null],
  );
}
