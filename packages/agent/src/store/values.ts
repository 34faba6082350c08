// Reads stored values, to check them against schemas.
import type { Glob } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';
import { linesOf } from './cursor.ts';

/** The entries under a glob, those of a change set, or what a rollback would bring back. */
export type ValueScope =
  { glob: Glob } | { changeSet: string } | { rollback: { key: string | undefined; revision: number } };

const CHANGED_SINCE =
  '(SELECT DISTINCT namespace, key, pattern, change_set FROM keyfall.changes WHERE revision > $4)';
/** OFFSET keeps Postgres from turning the look-ups into a scan of all entries. */
const CHANGED_ENTRIES = `(
  SELECT e.* FROM ${CHANGED_SINCE} AS c, LATERAL (
    SELECT * FROM keyfall.entries
    WHERE namespace = c.namespace AND key = c.key AND pattern_hash = keyfall.hash_pattern(c.pattern) AND change_set = c.change_set OFFSET 0
  ) AS e OFFSET 0
)`;

/** Each takes the namespace as $1, two parameters of its own, and in its second form a revision as $4. */
function queryOf(scope: ValueScope, isPartial: boolean): { sql: string; parameters: (string | null)[] } {
  if ('rollback' in scope) {
    const keys = isPartial
      ? `SELECT DISTINCT key FROM ${CHANGED_SINCE} AS c WHERE namespace = $1 AND key = coalesce($2, key)`
      : 'SELECT $2::text';
    return {
      sql: `SELECT json_build_array(u.key, past_value::text)::text
            FROM (${keys}) AS chosen (key), keyfall.changes_to_undo($1, chosen.key, $3) AS u WHERE past_value IS NOT NULL`,
      parameters: [scope.rollback.key ?? null, String(scope.rollback.revision)],
    };
  }
  const [condition, parameters] =
    'glob' in scope
      ? [
          'key BETWEEN $2 AND CASE WHEN $3 THEN keyfall.last_key($2) ELSE $2 END',
          [scope.glob.text, String(scope.glob.isPrefix)],
        ]
      : ['change_set = $2 AND change_set <> $3', [scope.changeSet, '']];
  return {
    sql: `SELECT json_build_array(key, value::text)::text FROM ${isPartial ? CHANGED_ENTRIES : 'keyfall.entries'} AS e
          WHERE namespace = $1 AND ${condition} AND coalesce(expires_at > now(), true)`,
    parameters,
  };
}

/** A page has `[key, json]` on each line. With `since`, only what has changed after that revision, if the log still says. */
export function forEachPageOfValues(
  database: Database,
  namespace: string,
  scope: ValueScope,
  since: number | undefined,
  visit: (lines: string) => Promise<void>,
): Promise<void> {
  return database.transaction('ISOLATION LEVEL REPEATABLE READ READ ONLY', async (session) => {
    const [known] =
      since === undefined
        ? []
        : await session.query('SELECT revision FROM keyfall.revisions WHERE revision = $1', [String(since)]);
    const { sql, parameters } = queryOf(scope, known !== undefined);
    for await (const { lines } of linesOf(session, sql, [namespace, ...parameters, ...(known ?? [])]))
      await visit(lines);
  });
}
