import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/folder.ts';
import { keyAt, valueAt } from '../workload/standard.ts';
import { cli, type Store } from './store.ts';

/** For the commands that need translations, each key has ten languages in place of the standard ten patterns. */
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pl', 'pt', 'sv', 'ja'];

export const TEXTS = 'texts';

export function catalogsOf(entries: number): { language: string; texts: [key: string, text: string][] }[] {
  return LANGUAGES.map((language, index) => ({
    language,
    texts: Array.from({ length: entries / LANGUAGES.length }, (_, number) => [
      keyAt(number),
      valueAt(number, index),
    ]),
  }));
}

/** Returns the folder. */
export function writeCatalogs(entries: number): string {
  const folder = scratchFolder();
  for (const { language, texts } of catalogsOf(entries)) {
    writeFileSync(join(folder, `${language}.json`), JSON.stringify(Object.fromEntries(texts)));
  }
  return folder;
}

export function importCatalogs(store: Store, namespace: string, folder: string): Promise<string> {
  return cli(store, 'import', namespace, folder, '--source-language', 'en', '--source', 'catalogs');
}
