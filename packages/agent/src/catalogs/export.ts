import { isDeepStrictEqual } from 'node:util';
import type { Json } from '@keyfall/sdk';
import {
  KeyfallError,
  quote,
  type Syntax,
  settingFor,
  type Translations,
  toKeyfallError,
} from '@keyfall/sdk/internal';
import type { Catalog } from './catalog.ts';
import type { OutputCatalog, OutputFile } from './formats/format.ts';
import { type FormatName, writerOf } from './formats/index.ts';
import { layoutOf } from './layout.ts';
import { languageCodeOf, parseLocale } from './locale.ts';
import { readFiles } from './read.ts';
import type { Selection } from './selection.ts';

export interface Export {
  files: OutputFile[];
  /** What an import of the files must be told, since it could not tell by itself. */
  needs: { languages: string[]; syntax: Syntax | undefined };
}

type Metadata = Pick<Translations, 'syntaxes' | 'pluralForms'>;

/** Folders and a name, none of which can lead elsewhere or be hidden. */
const SAFE_NAMESPACE = /^(?=.{1,100}$)[a-z\d][\w-]*(?:[./][a-z\d][\w-]*)*$/i;
const NAMED_LOSSES = 3;
const ROOT = '/export/';

/** Writes the files in memory and reads them back, so that it can refuse whatever would not return the same. */
export async function renderExport(
  { catalogs: selected, source }: Pick<Selection, 'catalogs' | 'source'>,
  format: FormatName,
  metadata: Metadata | undefined,
  prefix = '',
): Promise<Export> {
  const catalogs = [...selected]
    .sort(([a], [b]) => Number(b === source) - Number(a === source) || (a < b ? -1 : 1))
    .map(([tag, entries]): OutputCatalog => {
      const pluralForms = format === 'po' ? pluralFormsOf(tag, entries, metadata, prefix) : undefined;
      return { tag, entries, pluralForms };
    });
  const tags = catalogs.map(({ tag }) => tag).filter(Boolean);
  const languages = [...new Set(tags.filter((tag) => !parseLocale(tag)).map(languageCodeOf))];
  const namespaces = namespacesOf(metadata, prefix, tags, languages);
  const files = (await writerOf(format))({
    catalogs,
    namespaces,
    source: catalogs.find(({ tag }) => tag === source),
  });

  const bytes = new Map(files.map(({ path, text }) => [ROOT + path, Buffer.from(text)]));
  const returned = await readFiles(
    files.map(({ path }) => ({ path: ROOT + path, depth: path.split('/').length - 1 })),
    (path) => bytes.get(path)!,
    { sourceLanguage: source, withoutLocale: !source, extraLanguages: languages, onSkip() {} },
  ).catch((error: unknown) => {
    throw refusal(
      `${format} cannot hold these entries (${toKeyfallError(error).message.replaceAll(ROOT, '')})`,
    );
  });
  checkSame(selected, returned, format);
  return { files, needs: { languages, syntax: undetectedSyntax(returned, metadata, prefix) } };
}

function checkSame(
  selected: Selection['catalogs'],
  returned: Map<string, Catalog>,
  format: FormatName,
): void {
  const losses = new Map<string, string>();
  const note = (key: string, loss: string): void =>
    void losses.set(key, losses.get(key) ?? `${quote(key)} (${loss})`);
  for (const [tag, entries] of selected) {
    for (const [key, value] of entries) {
      if (isDeepStrictEqual(returned.get(tag)?.entries.get(key)?.value, value)) continue;
      note(key, `${kindOf(value)} ${tag ? `in ${tag}` : 'without a locale'}`);
    }
  }
  // A lost value often returns under other keys, which need no mention.
  for (const [tag, { entries }] of losses.size === 0 ? returned : []) {
    for (const key of entries.keys())
      if (!selected.get(tag)?.has(key)) note(key, `it would gain a text in ${tag}`);
  }
  if (losses.size === 0) return;
  const more = losses.size > NAMED_LOSSES ? ` and ${losses.size - NAMED_LOSSES} more` : '';
  throw refusal(`${format} cannot hold ${[...losses.values()].slice(0, NAMED_LOSSES).join(', ')}${more}`);
}

function kindOf(value: Json): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'an object';
  return value === '' ? 'an empty text' : typeof value === 'string' ? 'a text' : `a ${typeof value}`;
}

/** The prefixes such as `common:` that an import would find again in a file's path. */
function namespacesOf(
  metadata: Metadata | undefined,
  prefix: string,
  tags: string[],
  languages: string[],
): string[] {
  const names = Object.keys(metadata?.syntaxes ?? {})
    .filter((each) => each.startsWith(prefix) && each.endsWith(':'))
    .map((each) => each.slice(prefix.length, -1))
    .filter((name) => SAFE_NAMESPACE.test(name) && !name.split('/').includes('node_modules'));
  const comesBack = (name: string, tag: string): boolean => {
    try {
      const layout = layoutOf(
        { path: `${ROOT}${tag}/${name}.json`, depth: name.split('/').length },
        languages,
      );
      return layout.namespace === name && !layout.problem;
    } catch {
      return false;
    }
  };
  // Some file systems take names that differ only in case for the same.
  const isUnique = (name: string): boolean =>
    names.filter((each) => each.toLowerCase() === name.toLowerCase()).length === 1;
  return names.filter((name) => isUnique(name) && tags.every((tag) => comesBack(name, tag)));
}

function pluralFormsOf(
  tag: string,
  entries: Map<string, Json>,
  metadata: Metadata | undefined,
  prefix: string,
): string | undefined {
  const headerOf = (key: string): string | undefined =>
    settingFor(metadata?.pluralForms ?? {}, prefix + key)?.[tag];
  const headers = new Set(
    [...entries].flatMap(([key, value]) => (Array.isArray(value) ? [headerOf(key)] : [])),
  );
  if (headers.size <= 1) return [...headers][0] ?? headerOf('');
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    `The plurals of ${tag} follow different rules, and a PO file has one. Export each --prefix by itself.`,
  );
}

function undetectedSyntax(
  returned: Map<string, Catalog>,
  metadata: Metadata | undefined,
  prefix: string,
): Syntax | undefined {
  const stored = new Set<Syntax | undefined>();
  let isDetected = true;
  for (const { locale, entries, syntaxes } of returned.values()) {
    const detected = Object.fromEntries(syntaxes);
    for (const key of locale ? entries.keys() : []) {
      const syntax = settingFor(metadata?.syntaxes ?? {}, prefix + key);
      stored.add(syntax);
      isDetected &&= syntax === settingFor(detected, key);
    }
  }
  return isDetected || stored.size > 1 ? undefined : [...stored][0];
}

function refusal(problem: string): KeyfallError {
  return new KeyfallError(
    'INVALID_ARGUMENT',
    `Nothing was written, because ${problem}. Choose another --format, or change those entries. "keyfall list --json" prints any value.`,
  );
}
