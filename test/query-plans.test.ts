import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openDatabase } from '../packages/agent/src/database/open.ts';
import { readHistory } from '../packages/agent/src/store/history.ts';
import { runCli } from './support/agent.ts';
import { createDatabase, hasPostgres, psql } from './support/postgres.ts';

/** Both are enough to fill hundreds of pages. */
const IMPORTED = 100_000;
const EDITS = 2000;
const FEW_PAGES = 120;
const PAGES_SO_FAR = `SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class WHERE relnamespace = 'keyfall'::regnamespace`;

describe.skipIf(!hasPostgres)('Postgres reads few pages', () => {
  let database: Awaited<ReturnType<typeof openDatabase>>;
  let url: string;
  let previous: string;

  /** A query whose parameter is the revision before the newest. */
  const sql = (text) => (session) => session.query(text, [previous]);
  const history = (key, before) => (session) =>
    readHistory(session, { namespace: 'n', key, before, limit: 5 });
  const READS = [
    [
      'the feed',
      sql(
        'SELECT keyfall.read_feed($1, revision_id, revision + 1, NULL) FROM keyfall.revisions WHERE revision = $1',
      ),
    ],
    [
      'the last page of a large revision',
      (session) =>
        session.query(
          `SELECT keyfall.read_changes(1, revision_id, 'n', ${IMPORTED - 100}) FROM keyfall.revisions WHERE revision = 1`,
        ),
    ],
    [
      "the check of a write's reads",
      sql(`SELECT keyfall.reads_changed('n', $1, clock => NULL, reads => '[{"key": "edited"}]')`),
    ],
    ["a key's rollback", sql(`SELECT * FROM keyfall.changes_to_undo('n', 'edited', $1)`)],
    ["a namespace's rollback", sql(`SELECT * FROM keyfall.changes_to_undo('n', NULL, $1)`)],
    ["a key's history", history('edited', { revision: 2 * EDITS, sequence: 0 })],
    ["a namespace's history", history(undefined, { revision: 2 * EDITS, sequence: 0 })],
    ['history from inside the import', history(undefined, { revision: 1, sequence: 100 })],
  ];

  beforeAll(async () => {
    url = await createDatabase();
    await runCli(['migrate', '--database-url', url]);
    database = await openDatabase({ url });
  });
  afterAll(() => database?.close());

  // Each builds on the one before. The first leaves statistics that put every change in one revision.
  describe.for([
    [
      'an import',
      `INSERT INTO keyfall.namespaces (name, domains) VALUES ('n', '[{"name": "tenant"}]');
       INSERT INTO keyfall.entries (namespace, key, pattern, value)
       SELECT 'n', 'a.long.enough.key.' || n / 10, jsonb_build_object('tenant', 't' || n % 10), '1'
       FROM generate_series(1, ${IMPORTED}) n`,
    ],
    [
      'many edits of one key',
      `DO $$ BEGIN
         FOR n IN 1 .. ${EDITS} LOOP
           PERFORM keyfall.set('n', 'edited', to_json(repeat('x', 800) || n));
           COMMIT;
         END LOOP;
       END $$`,
    ],
  ])('after %s', ([name, script]) => {
    beforeAll(async () => {
      await psql(url, script);
      await psql(url, 'VACUUM ANALYZE');
      [[previous]] = await database.query('SELECT revision FROM keyfall.head');
      await database.query(`SELECT keyfall.set('n', 'edited', $1)`, [JSON.stringify(name)]);
    });

    test.for(READS)('for %s', async ([, read]) => {
      const pages = await database.transaction('READ ONLY', async (session) => {
        const [[before]] = await session.query(PAGES_SO_FAR);
        await read(session);
        const [[after]] = await session.query(PAGES_SO_FAR);
        return after - before;
      });
      expect(pages).toBeGreaterThan(0);
      expect(pages).toBeLessThan(FEW_PAGES);
    });
  });
});
