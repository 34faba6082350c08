import { equal } from 'node:assert/strict';
import type { Case, Contender } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import type { Operation } from '../operations/service.ts';
import { catalogsOf, importCatalogs, writeCatalogs } from '../stores/catalogs.ts';
import type { Stores } from '../stores/standard.ts';
import {
  countEntries,
  NAMESPACE,
  withNewDatabase,
  withNewStore,
  withService,
  withSql,
} from '../stores/store.ts';

/** Into an empty store. */
export const importFiles: Operation = (_seed, beside) => {
  const folder = writeCatalogs(beside.entries);
  return {
    measure: () =>
      timeEach(1, (timed) =>
        withNewStore(beside, async (store) => {
          await timed(() => importCatalogs(store, NAMESPACE, folder));
          equal(await countEntries(store), beside.entries);
          await withService(store, (keyfall) => {
            for (const { language, texts } of catalogsOf(beside.entries)) {
              for (const [key, text] of texts) equal(keyfall.get(key, { language }), text);
            }
          });
        }),
      ),
  };
};

const insertRows: Contender<Stores> = (_seed, { large }) => {
  const catalogs = catalogsOf(large.entries);
  const columns = [
    catalogs.flatMap(({ texts }) => texts.map(([key]) => key)),
    catalogs.flatMap(({ language, texts }) => texts.map(() => language)),
    catalogs.flatMap(({ texts }) => texts.map(([, text]) => text)),
  ];
  const insert = 'INSERT INTO plain SELECT * FROM unnest($1::text[], $2::text[], $3::text[])';
  return {
    measure: () =>
      timeEach(1, (timed) =>
        withNewDatabase(large, (url) =>
          withSql(url, async (sql) => {
            await sql.query(
              'CREATE TABLE plain (key text, language text, value text, PRIMARY KEY (key, language))',
            );
            equal((await timed(() => sql.query(insert, columns))).rowCount, large.entries);
          }),
        ),
      ),
  };
};

export const bulkImport: Case<Stores> = {
  name: 'import',
  unit: 'ms',
  coldRounds: 3,
  contenders: {
    'keyfall import': (seed, { large }) => importFiles(seed, large),
    'INSERT unnest': insertRows,
  },
  targets: { 'keyfall import': { beside: ['INSERT unnest'], timesAsLong: 3 } },
};
