import type { HistoryRecord } from '@keyfall/sdk';
import type { Slots } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';

/** An entry on both sides of a change, as JSON text. A change to a namespace's setting has an empty key. */
export interface LoggedEdit extends Pick<HistoryRecord, 'setting' | 'domain' | 'child'> {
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

export interface HistoryQuery {
  namespace: string;
  key: string | undefined;
  where: Slots | undefined;
  before: { revision: number; sequence: number };
  limit: number;
}

/** Room for the largest change, and little more: the agent decodes a page in one piece. */
const PAGE_BYTES = 2.5 * 2 ** 20;
const LONG = { timeoutMs: 120_000 };
/** Added to the sequence of a setting's change, which puts it before the entries of its revision. */
const SETTINGS_FIRST = 2 ** 52;

const ENTRY_COLUMNS = `revision, sequence, key, pattern, change_set, old_value, new_value, new_expires_at,
  NULL AS setting, NULL AS domain, NULL AS child`;
const NAMES_WHERE = '($5::jsonb IS NULL OR pattern @> $5::jsonb)';

/** The index by key holds `-revision`. */
const NEWEST_OF_KEY = `
  SELECT ${ENTRY_COLUMNS} FROM keyfall.changes
  WHERE namespace = $1 AND key = $6 AND ${NAMES_WHERE} AND -revision >= -($2::bigint) AND (revision, sequence) < ($2, $3)
  ORDER BY -revision, sequence DESC LIMIT $4`;
/** It goes by revisions, so that it steps over another namespace's import in one row. */
const NEWEST_OF_NAMESPACE = `
  SELECT c.* FROM (
    SELECT revision, CASE WHEN revision = $2 THEN $3::bigint ELSE ${Number.MAX_SAFE_INTEGER} END AS before FROM keyfall.revisions
    WHERE revision <= $2 AND $1::text = ANY (namespaces) AND change_count + history_bytes > 0 ORDER BY revision DESC
  ) AS r, LATERAL ((
    SELECT ${ENTRY_COLUMNS} FROM keyfall.changes
    WHERE namespace = $1 AND ${NAMES_WHERE} AND revision = r.revision AND sequence < r.before ORDER BY sequence DESC LIMIT $4
  ) UNION ALL (
    SELECT revision, sequence + ${SETTINGS_FIRST}, '', '{}', '', old_value::json, new_value::json, NULL, setting, domain, child
    FROM keyfall.setting_changes s
    WHERE namespace = $1 AND $5::jsonb IS NULL AND revision = r.revision AND sequence < r.before - ${SETTINGS_FIRST} ORDER BY s.sequence DESC LIMIT $4
  )) AS c
  ORDER BY r.revision DESC, c.sequence DESC LIMIT $4`;

/** Newest first. It returns fewer rows than `limit` when they are large. */
export async function readHistory(
  database: Database,
  { namespace, key, where, before, limit }: HistoryQuery,
): Promise<{ rows: HistoryRow[]; hasMore: boolean }> {
  const rows = await database.query<[json: string, found: string]>(
    `SELECT json_strip_nulls(json_build_object(
       'revision', revision, 'sequence', sequence, 'time', keyfall.to_ms(written_at), 'actor', actor, 'message', message,
       'key', key, 'slots', pattern, 'changeSet', nullif(change_set, ''),
       'setting', setting, 'domain', nullif(domain, ''), 'child', nullif(child, ''),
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
      JSON.stringify(where) ?? null,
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

export interface Undoing {
  counts: { create: number; update: number; delete: number };
  /** How many of those are settings. */
  settings: number;
  /** The settings may have changed since, at a time when schema 1 kept no history of them. */
  lacksSettings: boolean;
  /** The domains that the entries name. */
  domains: string[];
  /** Settings first, and then by key. `oldJson` is the present value. Both values are cut after `characters`. */
  edits: LoggedEdit[];
}

/** What it would take to bring a key or a namespace back to a revision, with the first `limit` edits. */
export async function readUndoing(
  database: Database,
  target: { namespace: string; key?: string | undefined; revision: number },
  limit: number,
  characters: number,
): Promise<Undoing> {
  const [row] = await database.query<[string]>(
    `WITH edits AS MATERIALIZED (
       SELECT key, pattern, change_set, NULL AS setting, NULL AS domain, NULL AS child,
         left(current_value::text, $5) AS old_json, left(past_value::text, $5) AS new_json
       FROM keyfall.changes_to_undo($1, $2, $3)
       UNION ALL SELECT '', '{}', '', setting, domain, child, left(current_value::text, $5), left(past_value::text, $5)
       FROM keyfall.settings_to_undo($1, $3) WHERE $2 IS NULL
     )
     SELECT json_build_object(
       'counts', json_build_object(
         'create', count(*) - count(old_json), 'update', count(old_json) + count(new_json) - count(*), 'delete', count(*) - count(new_json)
       ),
       'settings', count(setting),
       'lacksSettings', $2 IS NULL AND EXISTS (SELECT FROM keyfall.namespaces WHERE name = $1 AND domains_revision > $3) AND coalesce((
         SELECT history_bytes = 0 FROM keyfall.revisions WHERE revision <= $3 AND change_count > 0 ORDER BY revision DESC LIMIT 1
       ), false),
       'domains', ARRAY(SELECT DISTINCT jsonb_object_keys(pattern) FROM edits),
       'edits', ARRAY(
         SELECT json_strip_nulls(json_build_object(
           'key', key, 'slots', pattern, 'changeSet', nullif(change_set, ''),
           'setting', setting, 'domain', nullif(domain, ''), 'child', nullif(child, ''), 'oldJson', old_json, 'newJson', new_json
         )) FROM edits ORDER BY key COLLATE "C", change_set COLLATE "C", pattern, setting COLLATE "C", domain COLLATE "C", child COLLATE "C" LIMIT $4
       )
     ) FROM edits`,
    [target.namespace, target.key ?? null, String(target.revision), String(limit), String(characters)],
    { timeoutMs: 30 * 60_000 },
  );
  return JSON.parse(row![0]);
}
