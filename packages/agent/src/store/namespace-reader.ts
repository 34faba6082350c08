import { type Position, parseDomains, parseTranslations, Replica, type Slots } from '@keyfall/sdk/internal';
import type { Database, Text } from '../database/database.ts';
import { LARGE_ROWS_PER_PAGE, pagesOf } from './cursor.ts';

export interface StoredNamespace {
  id: string;
  position: Position;
  replica: Replica;
}

type EntryRow = [key: string, pattern: string, json: Text, version: string, rare: Text];

/** Few entries are staged or expire, and every column costs the driver time on every row. */
const selectEntries = (value: string): string => `
  SELECT key, pattern, ${value}, revision || ' ' || revision_id,
    CASE WHEN change_set <> '' OR expires_at IS NOT NULL THEN json_strip_nulls(json_build_object(
      'changeSet', nullif(change_set, ''), 'expiresAt', keyfall.to_ms(expires_at), 'basedOn', based_on
    )) END
  FROM keyfall.entries WHERE namespace = $1`;

/** Large values come in a second pass with short pages, so that no page is huge. */
const IS_LARGE = 'octet_length(value::text) > 8192';
const SMALL_ENTRIES = selectEntries(`CASE WHEN NOT ${IS_LARGE} THEN value END`);
const LARGE_ENTRIES = `${selectEntries('value')} AND ${IS_LARGE}`;
const SMALL_ROWS_PER_PAGE = 2048;

/** Compiles one namespace as of one moment. Resolves to nothing if it does not exist. */
export function readNamespace(database: Database, name: string): Promise<StoredNamespace | undefined> {
  return database.transaction('ISOLATION LEVEL REPEATABLE READ READ ONLY', async (session) => {
    // Locked before the first query, or a TRUNCATE that commits meanwhile would show an empty table.
    await session.execute(
      'LOCK TABLE keyfall.namespaces, keyfall.entries IN ACCESS SHARE MODE; SET LOCAL cursor_tuple_fraction = 1',
    );
    const [row] = await session.query<[string, string, Text, string, string]>(
      'SELECT n.id, n.domains, n.translations, h.revision, h.revision_id FROM keyfall.namespaces n, keyfall.head h WHERE n.name = $1',
      [name],
    );
    if (!row) return undefined;
    const [id, domains, translations, headRevision, headId] = row;
    const replica = new Replica(parseDomains(JSON.parse(domains)));
    if (translations !== null) replica.translations = parseTranslations(JSON.parse(translations));
    if (!(await addEntries(replica, pagesOf(session, SMALL_ENTRIES, [name], SMALL_ROWS_PER_PAGE)))) {
      await addEntries(replica, pagesOf(session, LARGE_ENTRIES, [name], LARGE_ROWS_PER_PAGE));
    }
    replica.pack();
    return { id, position: { revision: Number(headRevision), revisionId: Number(headId) }, replica };
  });
}

/** Resolves to whether every row had its value. */
async function addEntries(replica: Replica, pages: AsyncIterable<EntryRow[]>): Promise<boolean> {
  let isComplete = true;
  // Neighbouring rows mostly share these, and V8 finds a string again quicker than an equal one.
  let key = '';
  let version = '';
  let position!: Position;
  for await (const page of pages) {
    // One call parses a page's patterns much quicker than one for each.
    const patterns: Slots[] = JSON.parse(`[${page.map(([, pattern]) => pattern).join()}]`);
    for (const [index, [rowKey, , json, rowVersion, rare]] of page.entries()) {
      if (json === null) {
        isComplete = false;
        continue;
      }
      const slots = patterns[index]!;
      if (rowKey !== key) key = rowKey;
      if (rowVersion !== version) {
        version = rowVersion;
        const [revision, revisionId] = version.split(' ');
        position = { revision: Number(revision), revisionId: Number(revisionId) };
      }
      const change = rare === null ? { key, slots, json } : { key, slots, json, ...JSON.parse(rare) };
      replica.apply(change, position);
    }
  }
  return isComplete;
}
