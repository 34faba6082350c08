import type { Domain, Entry, Pattern } from '@keyfall/sdk';
import {
  exactly,
  fetchEntries,
  formatPattern,
  invalidArgument,
  parseGlob,
  parsePattern,
  quote,
  type Write,
} from '@keyfall/sdk/internal';
import { type Command, Option } from 'commander';
import { checkNoPairInOptions, namesDomain, patternOption } from '../arguments.ts';
import { confirm, previewEntries } from '../confirm.ts';
import { type DestructiveOptions, destructiveCommand, textOption } from '../options.ts';
import { countEntries, print } from '../output.ts';
import { editNamespace } from '../session.ts';

interface DeleteOptions extends DestructiveOptions {
  pattern?: string;
  changeSet?: string;
  ifVersion?: string;
  allPatterns?: boolean;
  glob?: string;
}

/** What one form of the command would delete, and the write that does it. */
interface Deletion {
  entries: Entry[];
  /** Follows "entries" in a message. */
  scope: string;
  write: Write;
}

interface Choice {
  domains: readonly Domain[];
  /** All of the key, or all under the glob. */
  entries: Entry[];
  /** What follows the namespace on the command line. */
  words: string[];
  options: DeleteOptions;
}

export function addDeleteCommand(program: Command): void {
  const ofOneEntry = ['changeSet', 'ifVersion'];
  destructiveCommand(
    program,
    'delete <namespace> [key] [domain=value...]',
    'delete an entry, a key or a glob',
  )
    .addOption(textOption('--pattern <pattern>', "the pattern as text, such as 'de|DE'"))
    .addOption(textOption('--change-set <name>', 'delete the entry that is staged in this change set'))
    .addOption(textOption('--if-version <version>', 'only if the entry is still at this version'))
    .addOption(
      new Option('--all-patterns', 'every entry of the key').conflicts([...ofOneEntry, 'pattern', 'glob']),
    )
    .addOption(
      textOption('--glob <glob>', "every key under a glob such as 'invoices/*'").conflicts(ofOneEntry),
    )
    .action(remove);
}

function remove(
  namespace: string,
  key: string | undefined,
  pairs: string[],
  options: DeleteOptions,
): Promise<void> {
  if (key === undefined && options.glob === undefined)
    throw invalidArgument('Name the key to delete, or give --glob.');
  const glob = options.glob === undefined ? exactly(key) : parseGlob(options.glob);
  return editNamespace(namespace, { glob }, options, async (replica, agent) => {
    checkNoPairInOptions(options, replica.domains);
    const words = key === undefined ? [] : [key, ...pairs];
    const choice = { domains: replica.domains, entries: fetchEntries(replica, glob), words, options };
    const { entries, scope, write } =
      options.glob === undefined ? deletionOfKey(choice) : deletionUnder(options.glob, choice);
    const what = `${countEntries(entries.length)} ${scope}`;
    if (entries.length > 0) await confirm(options, `delete ${what}`, previewEntries(entries));
    // A condition on a missing entry must still fail.
    else if (!options.ifVersion) return print(`Nothing to delete: there is no entry ${scope}.`);
    const { revision } = await agent.edit(namespace, write, entries.length);
    return print(`Deleted ${what}: revision ${revision}`);
  });
}

function deletionUnder(glob: string, { domains, entries, words, options }: Choice): Deletion {
  if (words.length > 0 && !namesDomain(words[0]!, domains)) {
    throw invalidArgument('Give a key or --glob, not both. Put the glob in quotes, or the shell expands it.');
  }
  const { pattern } = patternOption(words, options.pattern);
  const text = pattern && patternText(domains, pattern);
  return {
    entries: entries.filter((entry) => !text || entry.pattern === text),
    scope: `under ${quote(glob)}${text ? ` with the pattern ${quote(text)}` : ''}`,
    write: { op: 'deleteAll', glob, pattern },
  };
}

function deletionOfKey({ domains, entries, words, options }: Choice): Deletion {
  const [key, ...pairs] = words as [string, ...string[]];
  const { changeSet, ifVersion } = options;
  if (options.allPatterns) {
    if (pairs.length > 0) throw invalidArgument('Give a pattern or --all-patterns, not both.');
    return { entries, scope: `of ${quote(key)}`, write: { op: 'deleteKey', key } };
  }
  const { pattern = '*' } = patternOption(pairs, options.pattern);
  const text = patternText(domains, pattern);
  return {
    entries: entries.filter((entry) => entry.pattern === text && entry.changeSet === changeSet),
    scope: `of ${quote(key)} with the pattern ${quote(text)}${changeSet ? ` in ${quote(changeSet)}` : ''}`,
    write: { op: 'batch', operations: [{ op: 'delete', key, pattern, changeSet, ifVersion }] },
  };
}

function patternText(domains: readonly Domain[], pattern: Pattern): string {
  return formatPattern(parsePattern(pattern, domains), domains);
}
