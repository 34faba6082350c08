import { checkWrite, invalidArgument, KeyfallError, quote, type Write } from '@keyfall/sdk/internal';
import { type Command, Option } from 'commander';
import { withAgent } from '../admin.ts';
import { checkNoPairInOptions, namesDomain, parseJsonText, patternOption } from '../arguments.ts';
import { countOption, noteOption, textOption, type WriteOptions, writeCommand } from '../options.ts';
import { print } from '../output.ts';

interface SetOptions extends WriteOptions {
  pattern?: string;
  json?: boolean;
  changeSet?: string;
  ttl?: number;
  ifVersion?: string;
  ifAbsent?: boolean;
  description?: string;
}

export function addSetCommand(program: Command): void {
  writeCommand(program, 'set <namespace> <key> <value> [domain=value...]', 'store a value under a pattern')
    .addOption(textOption('--pattern <pattern>', "the pattern as text, such as 'de|DE' (default: *)"))
    .option('--json', 'parse the value as JSON, where it would be a string')
    .addOption(textOption('--change-set <name>', 'stage the value in this change set'))
    .addOption(countOption('--ttl <seconds>', 'delete the entry after this time'))
    .addOption(textOption('--if-version <version>', 'only if the entry is still at this version'))
    .addOption(new Option('--if-absent', 'only if the entry does not exist').conflicts('ifVersion'))
    .addOption(noteOption('--description <text>', 'describe the key; empty text removes its description'))
    .action(set);
}

async function set(
  namespace: string,
  key: string,
  text: string,
  pairs: string[],
  options: SetOptions,
): Promise<void> {
  const { changeSet, ttl, ifVersion, ifAbsent, description } = options;
  const pattern = patternOption(pairs, options.pattern);
  const value = options.json ? await parseValue(text) : text;
  await withAgent(options, async (agent) => {
    const { domains } = (await agent.load(namespace, {})).replica;
    checkNoPairInOptions(options, domains);
    // An unset variable without quotes shifts the pattern into the value's place, and would hit the default.
    if (!options.json && namesDomain(text, domains)) {
      throw invalidArgument(
        `The value is missing: ${quote(text)} is part of a pattern. To store such text, pass it in double quotes with --json.`,
      );
    }
    const operation = {
      op: 'set',
      key,
      value,
      ...pattern,
      changeSet,
      ttlSeconds: ttl,
      ifVersion,
      ifAbsent,
      description,
    } as const;
    // As the agent will see it, without the options that were not given.
    const write: Write = JSON.parse(JSON.stringify({ op: 'batch', operations: [operation] }));
    // Bad input is refused at once, also while the database is down or locked.
    checkWrite(write, domains);
    const { revision, version } = await agent.edit(namespace, write);
    await print(`${changeSet ? 'Staged' : 'Set'} ${quote(key)}: revision ${revision}, version ${version}`);
  });
}

function parseValue(text: string): Promise<unknown> {
  return parseJsonText(text, 'The value').catch((error: Error) => {
    throw new KeyfallError('INVALID_VALUE', error.message);
  });
}
