import type { Slots } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';
import { LARGE_ROWS_PER_PAGE, pagesOf } from './cursor.ts';

export interface LoggedEdit {
  key: string;
  slots: Slots;
  changeSet?: string;
  oldJson?: string;
  newJson?: string;
}

export interface HistoryRow extends LoggedEdit {
  revision: number;
  sequence: number;
  time: number;
  actor: string;
  message?: string;
  expiresAt?: number;
}

const PAGE_BYTES = 8 * 2 ** 20;
const LONG = { timeoutMs: 120_000 };

/** The index by key holds `-revision`. */
const NEWEST_OF_KEY = `
  SELECT * FROM keyfall.changes
  WHERE namespace = $1 AND key = $5 AND -revision >= -($2::bigint) AND (revision, sequence) < ($2, $3)
  ORDER BY -revision, sequence DESC LIMIT $4`;
/** It goes by revisions, so that it steps over another namespace's import in one row. */
const NEWEST_OF_NAMESPACE = `
  SELECT c.* FROM (
    SELECT revision, CASE WHEN revision = $2 THEN $3::bigint ELSE ${Number.MAX_SAFE_INTEGER} END AS before FROM keyfall.revisions
    WHERE revision <= $2 AND $1::text = ANY (namespaces) AND change_count > 0 ORDER BY revision DESC
  ) AS r, LATERAL (
    SELECT * FROM keyfall.changes WHERE namespace = $1 AND revision = r.revision AND sequence < r.before ORDER BY sequence DESC LIMIT $4
  ) AS c
  ORDER BY r.revision DESC, c.sequence DESC LIMIT $4`;

/** Newest first. It returns fewer rows than `limit` when they are large. */
export async function readHistory(
  database: Database,
  namespace: string,
  key: string | undefined,
  before: { revision: number; sequence: number },
  limit: number,
): Promise<{ rows: HistoryRow[]; hasMore: boolean }> {
  const rows = await database.query<[json: string, found: string]>(
    `SELECT json_strip_nulls(json_build_object(
       'revision', revision, 'sequence', sequence, 'time', keyfall.to_ms(written_at), 'actor', actor, 'message', message,
       'key', key, 'slots', pattern, 'changeSet', nullif(change_set, ''),
       'oldJson', old_value::text, 'newJson', new_value::text, 'expiresAt', keyfall.to_ms(new_expires_at)
     )), found
     FROM (
       SELECT *, count(*) OVER () AS found, sum(coalesce(octet_length(old_value::text), 0) + coalesce(octet_length(new_value::text), 0))
         OVER (ORDER BY revision DESC, sequence DESC) AS bytes
       FROM (${key === undefined ? NEWEST_OF_NAMESPACE : NEWEST_OF_KEY}) AS newest
     ) AS sized JOIN keyfall.revisions USING (revision)
     WHERE bytes <= ${PAGE_BYTES} ORDER BY revision DESC, sequence DESC`,
    [
      namespace,
      String(before.revision),
      String(before.sequence),
      String(limit),
      ...(key === undefined ? [] : [key]),
    ],
    LONG,
  );
  const found = Number(rows[0]?.[1] ?? 0);
  return { rows: rows.map(([json]) => JSON.parse(json)), hasMore: found === limit || found > rows.length };
}

/** The revisions that the log can go back to, and whether one is among them: a restore may leave a gap. */
export async function readHistorySpan(
  database: Database,
  revision: number,
): Promise<{ oldest: number; newest: number; isHeld: boolean }> {
  const [row] = await database.query(
    'SELECT min(revision), max(revision), EXISTS (SELECT FROM keyfall.revisions WHERE revision = $1) FROM keyfall.revisions',
    [String(revision)],
  );
  return { oldest: Number(row![0]), newest: Number(row![1]), isHeld: row![2] === 't' };
}

/** Visits, by key, the edits that would take a key or a namespace back to a revision. */
export function forEachEditToUndo(
  database: Database,
  target: { namespace: string; key?: string | undefined; revision: number },
  visit: (edit: LoggedEdit) => void,
): Promise<void> {
  const query = `
    SELECT json_strip_nulls(json_build_object(
      'key', key, 'slots', pattern, 'changeSet', nullif(change_set, ''), 'oldJson', current_value::text, 'newJson', past_value::text
    )) FROM keyfall.changes_to_undo($1, $2, $3) ORDER BY key COLLATE "C", change_set COLLATE "C", pattern`;
  return database.transaction('READ ONLY', async (session) => {
    for await (const page of pagesOf<[string]>(
      session,
      query,
      [target.namespace, target.key ?? null, String(target.revision)],
      LARGE_ROWS_PER_PAGE,
    )) {
      for (const [json] of page) visit(JSON.parse(json));
    }
  });
}
