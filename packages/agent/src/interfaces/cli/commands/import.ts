import { SYNTAXES } from '@keyfall/sdk/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { commaOption, destructiveCommand, jsonOption, textOption } from '../options.ts';
import type { ImportOptions } from './import-run.ts';

const FILES = 'Reading the files:';
const EARLIER = 'Importing again:';

export function addImportCommand(program: Command): void {
  const command = destructiveCommand(
    program,
    'import <namespace> <path...>',
    'load catalogs or settings from files and folders',
  );
  const groups: Record<string, Option[]> = {
    'Options:': [
      new Option('--dry-run', 'show what would change, and write nothing'),
      new Option('--watch', 'import again whenever the files change, until Ctrl-C').conflicts('dryRun'),
      textOption(
        '--grace <seconds>',
        'how long --watch waits before it believes a loss (default: 5)',
      ).argParser(parseSeconds),
      jsonOption(),
    ],
    [FILES]: [
      textOption(
        '--source-language <locale>',
        'the language that the others fall back to (required the first time)',
      ),
      commaOption('--domains <names>', 'domains beyond language and country, such as partner,group'),
      textOption('--pattern <pattern>', "import plain settings or one partner's overrides, as in '*|*|acme'"),
      textOption('--prefix <text>', 'put this before every key'),
      new Option('--syntax <name>', 'how placeholders are written (default: detected)').choices(SYNTAXES),
      commaOption('--languages <codes>', 'rare language codes to accept in file names, such as bci,zun'),
    ],
    [EARLIER]: [
      textOption(
        '--source <name>',
        "what to remember these files as (default: the folder's path in its checkout)",
      ),
      new Option('--prune', 'delete what this source imported and the files no longer have'),
      new Option('--overwrite', 'let the files win over edits made in Keyfall').conflicts('keepEdits'),
      new Option('--keep-edits', 'let edits made in Keyfall win over the files'),
    ],
  };
  for (const [heading, options] of Object.entries(groups)) {
    for (const option of options) command.addOption(option.helpGroup(heading));
  }
  // The parsers and the watcher load only for this command.
  command.action(async (namespace: string, paths: string[], options: ImportOptions) => {
    if (options.watch) await (await import('./import-watch.ts')).watchFiles(namespace, paths, options);
    else await (await import('./import-run.ts')).importFiles(namespace, paths, options);
  });
}

function parseSeconds(text: string): number {
  if (/^\d{1,5}(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds, such as 5 or 0.5.');
}
