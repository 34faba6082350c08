import type { Domain, Entry, Pattern } from '@keyfall/sdk';
import {
  EVERY_KEY,
  exactly,
  fetchEntries,
  formatPattern,
  type Glob,
  invalidArgument,
  parseGlob,
  parsePattern,
  parseWhere,
  quote,
  type Replica,
  type Slots,
  type Write,
} from '@keyfall/sdk/internal';
import { type Command, Option } from 'commander';
import { checkNoPairInOptions, formatPairs, namesDomain, patternOption, whereOf } from '../arguments.ts';
import { asShown, confirm, previewEntries } from '../confirm.ts';
import {
  type DestructiveOptions,
  destructiveCommand,
  textOption,
  type WhereOptions,
  whereOption,
} from '../options.ts';
import { countEntries, note, print, shellWord } from '../output.ts';
import { editNamespace } from '../session.ts';

interface DeleteOptions extends DestructiveOptions, WhereOptions {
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
  /** The one pattern that it deletes, if it takes one. */
  slots?: Slots | undefined;
}

interface Choice {
  replica: Replica;
  /** The key, or the keys that `--glob` covers. */
  glob: Glob;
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
    .addOption(whereOption().conflicts([...ofOneEntry, 'pattern', 'allPatterns']))
    .action(remove);
}

function remove(
  namespace: string,
  key: string | undefined,
  pairs: string[],
  options: DeleteOptions,
): Promise<void> {
  if (key === undefined && options.glob === undefined && !options.where)
    throw invalidArgument('Name the key to delete, or give --glob or --where.');
  const glob =
    options.glob !== undefined ? parseGlob(options.glob) : key === undefined ? EVERY_KEY : exactly(key);
  return editNamespace(namespace, { glob }, options, async (replica, agent, shown) => {
    checkNoPairInOptions(options, replica.domains);
    const choice = { replica, glob, words: key === undefined ? [] : [key, ...pairs], options };
    const deletion = options.where
      ? deletionWhere(choice)
      : options.glob === undefined
        ? deletionOfKey(choice)
        : deletionUnder(options.glob, choice);
    const { entries, scope, write } = deletion;
    // A condition on a missing entry must still fail.
    if (entries.length === 0 && !options.ifVersion) {
      await print(`Nothing to delete: there is no entry ${scope}.`);
    } else {
      if (entries.length > 0)
        await confirm(options, `delete ${countEntries(entries.length)} ${scope}`, previewEntries(entries));
      const { revision, changed } = await agent.edit(namespace, write, {
        replica,
        ...asShown(options, shown.revision),
      });
      await print(`Deleted ${countEntries(changed)} ${scope}: revision ${revision}`);
    }
    noteWhatIsLeft(deletion, choice);
  });
}

/** Whoever deletes `tenant=acme` may well mean all of that tenant's entries, and not only those with no other value. */
function noteWhatIsLeft({ slots = {}, entries }: Deletion, { replica, glob }: Choice): void {
  if (Object.keys(slots).length === 0) return;
  const pattern = formatPattern(slots, replica.domains);
  const naming = fetchEntries(replica, glob, undefined, slots);
  const left = naming.length - entries.length;
  if (left === 0) return;
  const example = naming.find((entry) => entry.pattern !== pattern)?.pattern;
  const flags = Object.entries(slots).map((pair) => `--where ${shellWord(pair.join('='))}`);
  note(
    `Left ${countEntries(left)} with ${formatPairs(slots)} ${example ? `in a longer pattern, such as ${quote(example)}` : 'in change sets'}. To delete those too, give ${flags.join(' ')} in place of the pattern.`,
  );
}

function deletionWhere({ replica, glob, words, options }: Choice): Deletion {
  // In the key's place, a pair that has lost its --where would quietly select nothing.
  if (words.length > (options.glob === undefined ? 1 : 0) || namesDomain(words[0] ?? '', replica.domains))
    throw invalidArgument(
      'With --where, give at most a key or --glob, and put --where before each domain=value.',
    );
  const where = parseWhere(whereOf(options).where, replica.domains);
  const entries = fetchEntries(replica, glob, undefined, where);
  const text = glob.isPrefix ? `${glob.text}*` : glob.text;
  const scope = `${glob.isPrefix ? 'under' : 'of'} ${quote(text)} with ${formatPairs(where)}`;
  if (glob.isPrefix || !text.endsWith('*'))
    return { entries, scope, write: { op: 'deleteAll', glob: text, where } };
  // No glob covers only a key that ends in "*".
  const operations = entries.map(
    ({ key, pattern, changeSet }) => ({ op: 'delete', key, pattern, changeSet }) as const,
  );
  return { entries, scope, write: { op: 'batch', operations } };
}

function deletionUnder(text: string, { replica, glob, words, options }: Choice): Deletion {
  const { domains } = replica;
  if (words.length > 0 && !namesDomain(words[0]!, domains)) {
    throw invalidArgument('Give a key or --glob, not both. Put the glob in quotes, or the shell expands it.');
  }
  const { pattern } = patternOption(words, options.pattern);
  const only = pattern === undefined ? undefined : readPattern(domains, pattern);
  return {
    entries: fetchEntries(replica, glob).filter((entry) => !only || entry.pattern === only.text),
    scope: `under ${quote(text)}${only ? ` with the pattern ${quote(only.text)}` : ''}`,
    write: { op: 'deleteAll', glob: text, pattern },
    slots: only?.slots,
  };
}

function deletionOfKey({ replica, glob, words, options }: Choice): Deletion {
  const [key, ...pairs] = words as [string, ...string[]];
  const { changeSet, ifVersion } = options;
  const entries = fetchEntries(replica, glob);
  if (options.allPatterns) {
    if (pairs.length > 0) throw invalidArgument('Give a pattern or --all-patterns, not both.');
    return { entries, scope: `of ${quote(key)}`, write: { op: 'deleteKey', key } };
  }
  const { pattern = '*' } = patternOption(pairs, options.pattern);
  const { slots, text } = readPattern(replica.domains, pattern);
  return {
    entries: entries.filter((entry) => entry.pattern === text && entry.changeSet === changeSet),
    scope: `of ${quote(key)} with the pattern ${quote(text)}${changeSet ? ` in ${quote(changeSet)}` : ''}`,
    write: { op: 'batch', operations: [{ op: 'delete', key, pattern, changeSet, ifVersion }] },
    // Whoever unstages an entry knows that the live one stays.
    slots: changeSet === undefined ? slots : undefined,
  };
}

function readPattern(domains: readonly Domain[], pattern: Pattern): { slots: Slots; text: string } {
  const slots = parsePattern(pattern, domains);
  return { slots, text: formatPattern(slots, domains) };
}
