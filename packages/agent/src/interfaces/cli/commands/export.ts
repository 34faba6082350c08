import { join } from 'node:path';
import {
  EVERY_KEY,
  fetchEntries,
  invalidArgument,
  parsePattern,
  parseWhere,
  type Replica,
  type Slots,
} from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import type { Export } from '../../../catalogs/export.ts';
import { FORMAT_NAMES, type FormatName } from '../../../catalogs/formats/index.ts';
import type { Selection } from '../../../catalogs/selection.ts';
import { formatPairs, whereOf } from '../arguments.ts';
import { confirm, PREVIEW_ROWS, remainder } from '../confirm.ts';
import {
  type ConfirmOptions,
  commaOption,
  type ReadOptions,
  readCommand,
  textOption,
  type WhereOptions,
  whereOption,
  yesOption,
} from '../options.ts';
import { count, countEntries, printData, shellWord, warn } from '../output.ts';
import { readNamespace } from '../session.ts';

interface ExportOptions extends ReadOptions, ConfirmOptions, WhereOptions {
  format?: string;
  pattern?: string;
  locale?: string[];
  prefix?: string;
  sourceLanguage?: string;
}

/** The files that one import would read back. */
interface Part {
  /** Below the export's folder, or empty for that itself. */
  subfolder: string;
  pattern: string | undefined;
  selection: Selection;
}

const NAMED_PATTERNS = 5;
const MAX_FOLDER_CHARACTERS = 200;

export function addExportCommand(program: Command): void {
  readCommand(program, 'export <namespace> <folder>', 'write the entries as catalog files')
    .addOption(textOption('--format <format>', `${FORMAT_NAMES.join(', ')} (default: json)`))
    .addOption(textOption('--pattern <pattern>', "one partner's overrides, such as '*|*|acme'"))
    .addOption(whereOption().conflicts('pattern'))
    .addOption(commaOption('--locale <locales>', 'only these, such as de,pt_BR'))
    .addOption(textOption('--prefix <text>', 'only the keys that begin with this, and without it'))
    .addOption(
      textOption('--source-language <locale>', 'the language of the defaults, if no import has said'),
    )
    .addOption(yesOption())
    .action(exportCatalogs);
}

function exportCatalogs(namespace: string, folder: string, options: ExportOptions): Promise<void> {
  const format = (options.format ?? 'json') as FormatName;
  if (!FORMAT_NAMES.includes(format))
    throw invalidArgument(`--format must be one of: ${FORMAT_NAMES.join(', ')}.`);
  if (folder === '') throw invalidArgument('The folder name is empty. Give one, or . for this folder.');
  return readNamespace(namespace, { glob: EVERY_KEY }, options, async (replica) => {
    const [{ renderExport }, { existingFiles, otherFilesIn, writeFiles }] = await Promise.all([
      import('../../../catalogs/export.ts'),
      import('../../../catalogs/write-files.ts'),
    ]);
    const parts = await selectParts(replica, format, options);
    const files: Export['files'] = [];
    const imports: { folder: string; options: string[] }[] = [];
    for (const part of parts.filter(({ selection }) => selection.catalogs.size > 0)) {
      const rendered = await renderExport(part.selection, format, replica.translations, options.prefix);
      for (const { path, text } of rendered.files) files.push({ path: join(part.subfolder, path), text });
      imports.push({
        folder: part.subfolder ? join(folder, part.subfolder) : folder,
        // What --where selects is often deleted next, and a plain import would respect that as an edit.
        options: [...importOptions(part, rendered.needs, options), ...(options.where ? ['--overwrite'] : [])],
      });
    }
    const existing = await existingFiles(folder, files);
    if (existing.length > 0) {
      const preview = [...existing.slice(0, PREVIEW_ROWS), ...remainder(existing.length - PREVIEW_ROWS)];
      await confirm(
        options,
        `overwrite ${existing.length > 1 ? `${existing.length} files in ${folder}` : existing[0]}`,
        preview,
      );
    }
    await writeFiles(folder, files);

    const sum = (amountOf: (selection: Selection) => number): number =>
      parts.reduce((total, { selection }) => total + amountOf(selection), 0);
    const leftOut = {
      patterns: new Map(parts.flatMap(({ selection }) => [...selection.leftOut.patterns])),
      staged: sum(({ leftOut }) => leftOut.staged),
      expiring: sum(({ leftOut }) => leftOut.expiring),
    };
    warnOfLeftOut(leftOut);
    if (options.where) {
      const written = files.map(({ path }) => join(folder, path));
      const stale = await otherFilesIn(
        imports.map((each) => each.folder),
        written,
      );
      if (stale.length > 0)
        warn(
          `An import would also read ${count(stale.length, 'file')} that this export did not write, such as ${stale[0]}. Remove what is out of date.`,
        );
    }
    const summary = {
      namespace,
      files: files.map(({ path }) => join(folder, path)),
      entries: sum(({ catalogs }) => [...catalogs.values()].reduce((total, { size }) => total + size, 0)),
      leftOut: { ...leftOut, patterns: Object.fromEntries(leftOut.patterns) },
      ...(options.where ? { imports } : { importOptions: imports[0]!.options }),
    };
    await printData(options, summary, () => [
      `Exported ${countEntries(summary.entries)} to ${count(files.length, 'file')} in ${folder}`,
      ...imports.map(
        (each) =>
          `To import them: ${['keyfall', 'import', namespace, each.folder, ...each.options].map(shellWord).join(' ')}`,
      ),
    ]);
  });
}

async function selectParts(replica: Replica, format: FormatName, options: ExportOptions): Promise<Part[]> {
  const { checkedTag, groupByOverride, selectEntries } = await import('../../../catalogs/selection.ts');
  const { domains, translations } = replica;
  const { pattern, prefix, sourceLanguage = translations?.sourceLanguage } = options;
  if (translations && checkedTag(sourceLanguage!) !== translations.sourceLanguage) {
    throw invalidArgument(`The defaults are in ${translations.sourceLanguage}. Leave out --source-language.`);
  }
  // Imported without the source language's file, a PO file would make its msgids the defaults.
  const scope = { sourceLanguage, prefix, locales: options.locale, withDefaults: format === 'po' };
  if (!options.where) {
    const selection = selectEntries(fetchEntries(replica, EVERY_KEY), domains, { ...scope, pattern });
    return [{ subfolder: '', pattern, selection }];
  }
  const where = parseWhere(whereOf(options).where, domains);
  const taken = new Set<string>();
  const groups = groupByOverride(fetchEntries(replica, EVERY_KEY, undefined, where), domains, sourceLanguage);
  const parts = [...groups].map(([override, entries]) => ({
    subfolder: subfolderFor(parsePattern(override, domains), taken),
    pattern: override,
    selection: selectEntries(entries, domains, { ...scope, pattern: override, mayBeEmpty: true }),
  }));
  if (parts.some(({ selection }) => selection.catalogs.size > 0)) return parts;
  throw invalidArgument(
    `There are no entries with ${formatPairs(where)} to export. Check --where, --locale and --prefix.`,
  );
}

/** Such as `env=production,tenant=acme`. No value can lead elsewhere, nor share a folder where case is ignored. */
function subfolderFor(slots: Slots, taken: Set<string>): string {
  const pairs = Object.entries(slots).map(([domain, value]) => `${domain}=${encodeURIComponent(value)}`);
  const wanted = pairs.join().slice(0, MAX_FOLDER_CHARACTERS) || 'base';
  let name = wanted;
  for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${wanted},${copy}`;
  taken.add(name.toLowerCase());
  return name;
}

function warnOfLeftOut({ patterns, staged, expiring }: Selection['leftOut']): void {
  if (patterns.size > 0) {
    const entries = [...patterns.values()].reduce((sum, each) => sum + each);
    const names = [
      ...[...patterns.keys()].slice(0, NAMED_PATTERNS),
      ...remainder(patterns.size - NAMED_PATTERNS),
    ];
    warn(
      `Left out ${countEntries(entries)} under other patterns (${names.join(', ')}). Export those with --pattern.`,
    );
  }
  if (staged > 0) warn(`Left out ${countEntries(staged)} in change sets. Publish a set to export it.`);
  if (expiring > 0) warn(`Left out ${countEntries(expiring)} that will expire.`);
}

function importOptions(
  { selection: { source }, pattern = '*' }: Part,
  needs: Export['needs'],
  { prefix }: ExportOptions,
): string[] {
  const options = {
    '--source-language': source,
    '--pattern': source ? undefined : pattern,
    '--prefix': prefix,
    '--languages': needs.languages.join(),
    '--syntax': needs.syntax,
  };
  return Object.entries(options).flatMap(([flag, value]) => (value ? [flag, value] : []));
}
