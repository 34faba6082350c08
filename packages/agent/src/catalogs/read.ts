import { parse } from 'node:path';
import { KeyfallError, type Syntax, tagOf } from '@keyfall/sdk/internal';
import { Catalog } from './catalog.ts';
import { listFiles, readText, type Skipped } from './files.ts';
import { EXTENSIONS, formatOf } from './formats/index.ts';
import { parseLocale } from './locale.ts';

export interface ReadOptions {
  /** Takes the texts that have no locale of their own: Java's base file, and gettext's msgids. */
  sourceLanguage?: string | undefined;
  /** Goes before every key. */
  prefix?: string | undefined;
  /** Takes the place of the detected syntax. */
  syntax?: Syntax | undefined;
  /** Reads a file without a locale as plain settings, into the catalog `''`. */
  withoutLocale?: boolean | undefined;
  /** Codes that count as languages although they are rare. */
  extraLanguages: readonly string[];
  onSkip(skipped: Skipped): void;
}

/** Reads and checks every catalog in the files and folders, and returns them by locale tag. */
export async function readCatalogs(
  paths: readonly string[],
  { prefix = '', syntax = 'icu', withoutLocale, extraLanguages, onSkip }: ReadOptions,
): Promise<Map<string, Catalog>> {
  const { files, skipped } = await listFiles(paths);
  for (const each of skipped) onSkip(each);
  const catalogs = new Map<string, Catalog>();
  for (const path of files) {
    const { name } = parse(path);
    const format = formatOf(path);
    const locale = format && parseLocale(name, extraLanguages);
    if (!format || !(locale || withoutLocale)) {
      onSkip({ path, reason: format ? whyNoLocale(name) : `it is not a ${EXTENSIONS.join(' or ')} file` });
      continue;
    }
    const tag = locale ? tagOf(locale) : '';
    const catalog = catalogs.get(tag) ?? new Catalog(locale);
    catalogs.set(tag, catalog);
    if (locale) catalog.syntaxes.set(prefix, syntax);
    catalog.files.push(path);
    format.read(await readText(path), path, {
      add: (key, value, place) => catalog.add(prefix + key, value, place),
      addGap: () => catalog.addGap(),
    });
  }
  if (catalogs.size > 0) return catalogs;
  throw new KeyfallError(
    'INVALID_FILE',
    `There is no catalog in ${paths.join(', ')}. Name each file by its locale, such as de.json or pt_BR.json.`,
  );
}

function whyNoLocale(name: string): string {
  const code = name.split(/[-_]/)[0]!.toLowerCase();
  const hint = parseLocale(name, [code]) ? ` (if it is one, add --languages ${code})` : '';
  return `its name is not a known locale${hint}`;
}
