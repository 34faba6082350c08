import { equal } from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Case, Contender } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import { scratchFolder } from '../stores/folder.ts';
import type { Stores } from '../stores/standard.ts';
import {
  cli,
  countEntries,
  NAMESPACE,
  withNewDatabase,
  withNewStore,
  withService,
  withSql,
} from '../stores/store.ts';
import { keyAt, valueAt } from '../workload/standard.ts';

/** The command reads catalogs, so each key has ten languages in place of the standard ten patterns. */
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pl', 'pt', 'sv', 'ja'];

function catalogsOf(entries: number): { language: string; texts: [key: string, text: string][] }[] {
  return LANGUAGES.map((language, index) => ({
    language,
    texts: Array.from({ length: entries / LANGUAGES.length }, (_, number) => [
      keyAt(number),
      valueAt(number, index),
    ]),
  }));
}

const importFiles: Contender<Stores> = (_seed, { large }) => {
  const folder = scratchFolder();
  const catalogs = catalogsOf(large.entries);
  for (const { language, texts } of catalogs) {
    writeFileSync(join(folder, `${language}.json`), JSON.stringify(Object.fromEntries(texts)));
  }
  return {
    measure: () =>
      timeEach(1, (timed) =>
        withNewStore(large, async (store) => {
          await timed(() => cli(store, 'import', NAMESPACE, folder, '--source-language', 'en'));
          equal(await countEntries(store), large.entries);
          await withService(store, (keyfall) => {
            for (const { language, texts } of catalogs) {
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
  coldRounds: 1,
  contenders: { 'keyfall import': importFiles, 'INSERT unnest': insertRows },
  targets: { 'keyfall import': { beside: ['INSERT unnest'], timesAsLong: 3 } },
};
