import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Random } from './random.ts';
import { scanner } from './scan.ts';
import { conditions, drawQueries, type Entry, ownCopy, type Workload } from './workload.ts';

const SOURCE_LOCALE = 'en';
const OVERSEERR = 'overseerr/src/i18n/locale';

export const CATALOG_FOLDER: string | undefined =
  process.env.KEYFALL_CATALOGS && join(process.env.KEYFALL_CATALOGS, OVERSEERR);
export const CATALOG_MISSING: string | undefined = CATALOG_FOLDER
  ? undefined
  : `set KEYFALL_CATALOGS to a folder that holds ${OVERSEERR}.`;

export interface CatalogWorkload extends Workload {
  /** The strings of the locale with this context number, with its fallbacks merged in. */
  stringsOf(context: number): Map<string, string>;
}

/** The texts of a folder of flat JSON files, by the locale in each file's name. */
export function readCatalogFiles(folder: string): Map<string, [key: string, text: string][]> {
  const files = new Map<string, [key: string, text: string][]>();
  for (const file of readdirSync(folder).sort()) {
    const strings: Record<string, string> = JSON.parse(readFileSync(join(folder, file), 'utf8'));
    const translated = Object.entries(strings).filter(([, text]) => text !== '');
    files.set(basename(file, '.json'), translated);
  }
  return files;
}

/** One context for each locale. Queries draw the source's keys. */
export function catalogWorkload(seed: number, folder: string): CatalogWorkload {
  const files = readCatalogFiles(folder);
  const domains = ['language', 'country'];
  const entriesByKey = new Map<string, Entry[]>();
  for (const [locale, strings] of files) {
    const [language = null, country = null] = locale === SOURCE_LOCALE ? [] : locale.split('_');
    for (const [key, value] of strings) {
      entriesByKey.set(key, [...(entriesByKey.get(key) ?? []), { key, slots: [language, country], value }]);
    }
  }

  const locales = [...files.keys()];
  const contexts = locales.map((locale) =>
    Object.fromEntries(conditions(domains, locale.split('_').map(ownCopy))),
  );
  const keys = files.get(SOURCE_LOCALE)!.map(([key]) => key);
  return {
    domains,
    entriesByKey,
    contexts,
    queries: drawQueries(new Random(seed), keys, contexts.length),
    expected: scanner(domains, entriesByKey, contexts),
    stringsOf(context) {
      const weakestFirst = [SOURCE_LOCALE, contexts[context]!.language!, locales[context]!];
      return new Map(weakestFirst.flatMap((locale) => files.get(locale) ?? []));
    },
  };
}
