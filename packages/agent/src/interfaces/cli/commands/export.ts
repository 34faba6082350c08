import { join } from 'node:path';
import { EVERY_KEY, fetchEntries, invalidArgument } from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import type { Export } from '../../../catalogs/export.ts';
import { FORMAT_NAMES, type FormatName } from '../../../catalogs/formats/index.ts';
import type { Selection } from '../../../catalogs/selection.ts';
import { confirm, PREVIEW_ROWS, remainder } from '../confirm.ts';
import {
  type ConfirmOptions,
  commaOption,
  type ReadOptions,
  readCommand,
  textOption,
  yesOption,
} from '../options.ts';
import { count, countEntries, printData, warn } from '../output.ts';
import { readNamespace } from '../session.ts';

interface ExportOptions extends ReadOptions, ConfirmOptions {
  format?: string;
  pattern?: string;
  locale?: string[];
  prefix?: string;
  sourceLanguage?: string;
}

const NAMED_PATTERNS = 5;

export function addExportCommand(program: Command): void {
  readCommand(program, 'export <namespace> <folder>', 'write the entries as catalog files')
    .addOption(textOption('--format <format>', `${FORMAT_NAMES.join(', ')} (default: json)`))
    .addOption(textOption('--pattern <pattern>', "one partner's overrides, such as '*|*|acme'"))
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
    const [{ checkedTag, selectEntries }, { renderExport }, { existingFiles, writeFiles }] =
      await Promise.all([
        import('../../../catalogs/selection.ts'),
        import('../../../catalogs/export.ts'),
        import('../../../catalogs/write-files.ts'),
      ]);
    const { domains, translations } = replica;
    const { pattern, prefix, sourceLanguage = translations?.sourceLanguage } = options;
    if (translations && checkedTag(sourceLanguage!) !== translations.sourceLanguage) {
      throw invalidArgument(
        `The defaults are in ${translations.sourceLanguage}. Leave out --source-language.`,
      );
    }
    const selection = selectEntries(fetchEntries(replica, EVERY_KEY), domains, {
      sourceLanguage,
      pattern,
      prefix,
      locales: options.locale,
      // Imported without the source language's file, a PO file would make its msgids the defaults.
      withDefaults: format === 'po',
    });
    const { files, needs } = await renderExport(selection, format, translations, prefix);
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

    warnOfLeftOut(selection.leftOut);
    const summary = {
      namespace,
      files: files.map(({ path }) => join(folder, path)),
      entries: [...selection.catalogs.values()].reduce((sum, { size }) => sum + size, 0),
      leftOut: { ...selection.leftOut, patterns: Object.fromEntries(selection.leftOut.patterns) },
      importOptions: importOptions(selection, needs, options),
    };
    await printData(options, summary, () => [
      `Exported ${countEntries(summary.entries)} to ${count(files.length, 'file')} in ${folder}`,
      `To import them: ${['keyfall', 'import', namespace, folder, ...summary.importOptions].map(shellWord).join(' ')}`,
    ]);
  });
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
  { source }: Selection,
  needs: Export['needs'],
  { pattern = '*', prefix }: ExportOptions,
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

function shellWord(word: string): string {
  return /^[\w.,:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
