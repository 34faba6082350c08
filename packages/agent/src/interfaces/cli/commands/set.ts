import type { Pattern } from '@keyfall/sdk';
import {
  checkWrite,
  DEFAULT_TIMEOUT_MS,
  exactly,
  fetchEntries,
  formatPattern,
  invalidArgument,
  KeyfallError,
  parsePattern,
  quote,
  typedInputToJson,
  type Write,
  type WriteResult,
} from '@keyfall/sdk/internal';
import { type Command, Option } from 'commander';
import { type AgentClient, withAgent } from '../admin.ts';
import { checkNoPairInOptions, namesDomain, parseJsonText, patternOption } from '../arguments.ts';
import { countOption, noteOption, textOption, type WriteOptions, writeCommand } from '../options.ts';
import { print } from '../output.ts';

interface SetOptions extends WriteOptions {
  pattern?: string;
  json?: boolean;
  string?: boolean;
  changeSet?: string;
  rebase?: boolean;
  ttl?: number;
  ifVersion?: string;
  ifAbsent?: boolean;
  description?: string;
}

interface Operation
  extends Pick<SetOptions, 'changeSet' | 'rebase' | 'ifVersion' | 'ifAbsent' | 'description'> {
  key: string;
  value: unknown;
  pattern?: Pattern;
  ttlSeconds?: number;
}

export function addSetCommand(program: Command): void {
  writeCommand(program, 'set <namespace> <key> <value> [domain=value...]', 'store a value under a pattern')
    .addOption(textOption('--pattern <pattern>', "the pattern as text, such as 'de|DE' (default: *)"))
    .option('--json', "parse the value as JSON, whatever the type of the key's schema or default")
    .addOption(new Option('--string', 'store the value as text, whatever that type is').conflicts('json'))
    .addOption(textOption('--change-set <name>', 'stage the value in this change set'))
    .option('--rebase', 'accept what has happened to the live entry since this one was first staged')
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
  const { changeSet, rebase, ttl, ifVersion, ifAbsent, description } = options;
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
      key,
      value,
      ...pattern,
      changeSet,
      rebase,
      ttlSeconds: ttl,
      ifVersion,
      ifAbsent,
      description,
    };
    // Bad input is refused at once, also while the database is down or locked.
    checkWrite(toWrite(operation), domains);
    const { revision, version } = await (options.json || options.string
      ? agent.edit(namespace, toWrite(operation))
      : setTyped(agent, namespace, operation, text));
    await print(`${changeSet ? 'Staged' : 'Set'} ${quote(key)}: revision ${revision}, version ${version}`);
  });
}

/**
 * Reads the key's type, and writes on the condition that the entry is still as it was read. If another entry of the key
 * changes meanwhile, the outcome is as if this write had come first. A new schema is checked by the write itself.
 */
async function setTyped(
  agent: AgentClient,
  namespace: string,
  operation: Operation,
  text: string,
): Promise<WriteResult> {
  const { key, changeSet } = operation;
  const hasOwnCondition = operation.ifVersion !== undefined || operation.ifAbsent;
  const deadline = performance.now() + DEFAULT_TIMEOUT_MS;
  for (;;) {
    const replica = await agent.loadCurrent(namespace, { glob: exactly(key) });
    const { schemas } = await agent.namespace(namespace);
    const entries = fetchEntries(replica, exactly(key));
    const pattern = formatPattern(parsePattern(operation.pattern ?? '*', replica.domains), replica.domains);
    const place = { key, pattern, changeSet, schemas, entries };
    const value = await parseValue(
      typedInputToJson(text, place, 'To store another type, add --string or --json.'),
    );
    const seen = entries.find((entry) => entry.pattern === pattern && entry.changeSet === changeSet);
    const condition = hasOwnCondition ? {} : seen ? { ifVersion: seen.version } : { ifAbsent: true };
    try {
      return await agent.edit(namespace, toWrite({ ...operation, value, ...condition }));
    } catch (error) {
      const isOvertaken = !hasOwnCondition && (error as KeyfallError).code === 'VERSION_CONFLICT';
      if (!isOvertaken || performance.now() > deadline) throw error;
    }
  }
}

/** As the agent will see it, without the options that were not given. */
function toWrite(operation: Operation): Write {
  return JSON.parse(JSON.stringify({ op: 'batch', operations: [{ op: 'set', ...operation }] }));
}

function parseValue(text: string): Promise<unknown> {
  return parseJsonText(text, 'The value').catch((error: Error) => {
    throw new KeyfallError('INVALID_VALUE', error.message);
  });
}
