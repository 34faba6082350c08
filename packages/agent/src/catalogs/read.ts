import { KeyfallError, type Syntax } from '@keyfall/sdk/internal';
import type { Catalog } from './catalog.ts';
import { CatalogSet } from './catalog-set.ts';
import { decode, type FoundFile, listFiles, readBytes, type Skipped } from './files.ts';
import { readerOf } from './formats/index.ts';
import { layoutOf, rareLanguageHint } from './layout.ts';
import { languageCodeOf } from './locale.ts';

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
  options: ReadOptions,
): Promise<Map<string, Catalog>> {
  const { files, skipped } = await listFiles(paths);
  for (const each of skipped) options.onSkip(each);
  const catalogs = await readFiles(files, readBytes, options);
  if (catalogs.size > 0) return catalogs;
  throw new KeyfallError(
    'INVALID_FILE',
    `There is no catalog in ${paths.join(', ')}. Name each file by its locale, such as de.json or pt_BR.json.`,
  );
}

/** `load` gives a file's bytes, so that an export can be read back before it is on disk. */
export async function readFiles(
  files: readonly FoundFile[],
  load: (path: string) => Promise<Buffer> | Buffer,
  options: ReadOptions,
): Promise<Map<string, Catalog>> {
  const { sourceLanguage = '', withoutLocale = false, onSkip } = options;
  const extraLanguages = [...options.extraLanguages, languageCodeOf(sourceLanguage)];
  const catalogs = new CatalogSet(options);
  for (const file of files) {
    const { path } = file;
    const reader = await readerOf(path);
    const layout = reader && layoutOf(file, extraLanguages);
    if (!reader || layout?.problem) {
      onSkip({ path, reason: layout?.problem ?? 'it is not a JSON, YAML, PO, properties or CSV file' });
      continue;
    }
    const bytes = await load(path);
    const sections = reader.read({
      ...layout,
      path,
      text: decode(path, bytes, reader.declaredEncoding?.(bytes)),
      withoutLocale,
      extraLanguages,
      skipPart: (part, reason) => onSkip({ path: `${path}, ${part}`, reason }),
    });
    // Overrides are only what their files translate. Source texts would hide later edits of the defaults.
    const wanted = sections.filter(({ owner }) => !withoutLocale || (owner !== 'base' && owner !== 'msgids'));
    for (const section of wanted) catalogs.add(path, section);
    if (wanted.length === 0)
      onSkip({ path, reason: sections.length > 0 ? 'a template holds no overrides' : whyNoCatalog(path) });
  }
  return catalogs.finish();
}

function whyNoCatalog(path: string): string {
  if (/\.[ct]sv$/i.test(path)) return 'it has no header row with a key and a locale, such as key,en,de';
  return `neither its path nor its content names a known locale${rareLanguageHint(path)}`;
}
