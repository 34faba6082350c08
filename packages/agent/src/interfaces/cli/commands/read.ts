import type { Entry, Explanation } from '@keyfall/sdk';
import {
  EVERY_KEY,
  entryOrNothing,
  exactly,
  explain,
  fetchEntries,
  parseGlob,
  parseWhere,
  quote,
  resolve,
} from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import { queryOf } from '../../../operations/reads.ts';
import type { AgentClient } from '../admin.ts';
import { namesDomain, type QueryOptions, resolverOf, whereOf } from '../arguments.ts';
import { EXIT } from '../exit-codes.ts';
import {
  type ReadOptions,
  readCommand,
  textOption,
  type WhereOptions,
  whereOption,
  wordsOption,
} from '../options.ts';
import { note, print, printData, printJson, printList, printText, warn } from '../output.ts';
import { readNamespace } from '../session.ts';
import { ADDRESS_COLUMNS, fields, table, timeCell, valueCell } from '../table.ts';

type LookupOptions = ReadOptions & QueryOptions;

const DESCRIPTIONS_PER_PAGE = 1000;

export function addReadCommands(program: Command): void {
  const lookup = (name: string, description: string): Command =>
    readCommand(program, `${name} <namespace> <key> [domain=value...]`, description)
      .addOption(textOption('--query <query>', "the domains' values as text; 'en|UK||7' ignores the third"))
      .addOption(wordsOption('--change-set <name...>', 'preview these change sets'));
  lookup('get', 'print the value that applies').action(get);
  lookup('explain', 'show which entry wins, and why the others lose').action(printExplanation);
  readCommand(program, 'list <namespace> [glob] [domain=value...]', 'list stored entries')
    .addOption(whereOption())
    .action(list);
}

function get(namespace: string, key: string, pairs: string[], options: LookupOptions): Promise<void> {
  return readNamespace(namespace, { glob: exactly(key) }, options, async (replica) => {
    const query = queryOf(replica, resolverOf(replica.domains, pairs, options));
    const entry = entryOrNothing(replica, resolve(replica, replica.keys.find(key), query));
    if (!entry) {
      note(`No entry of ${quote(key)} matches.`);
      process.exitCode = EXIT.negative;
    } else if (options.json) await printJson(entry);
    else if (typeof entry.value === 'string') await printText(entry.value);
    else await print(JSON.stringify(entry.value));
  });
}

function printExplanation(
  namespace: string,
  key: string,
  pairs: string[],
  options: LookupOptions,
): Promise<void> {
  return readNamespace(namespace, { glob: exactly(key) }, options, (replica) => {
    const explanation = explain(replica, key, resolverOf(replica.domains, pairs, options));
    return printData(options, explanation, () => explanationLines(explanation));
  });
}

function* explanationLines({ key, context, changeSets, winner, losers }: Explanation): Generator<string> {
  const query = Object.entries(context).map(([name, value]) =>
    value === null ? `${name} (ignored)` : `${name}=${value}`,
  );
  const nothing = losers.length > 0 ? 'none, since no entry matches' : 'none, since the key has no entries';
  yield* fields({
    Key: key,
    Query: query.join(' ') || 'no domain is given',
    'Change sets': changeSets.join(' '),
    Value: winner ? valueCell(winner.value) : nothing,
  });
  const rows = [...(winner ? [{ ...winner, reason: 'wins', message: '' }] : []), ...losers];
  if (rows.length > 0) yield '';
  yield* table(rows, {
    RESULT: ({ reason }) => reason,
    PATTERN: ({ pattern }) => pattern,
    'CHANGE SET': ({ changeSet }) => changeSet,
    VALUE: ({ value }) => valueCell(value),
    WHY: ({ message }) => message,
  });
}

function list(
  namespace: string,
  first = '*',
  rest: string[],
  options: ReadOptions & WhereOptions,
): Promise<void> {
  const asked = parseGlob(first);
  return readNamespace(namespace, { glob: asked }, options, async (excerpt, agent, { isLive }) => {
    // The glob is optional, and a key may hold "=" too. A misspelt domain must not pass as an empty list.
    const isPair =
      namesDomain(first, excerpt.domains) ||
      (/^[\w.-]+=/.test(first) && fetchEntries(excerpt, asked).length === 0);
    const [glob, pairs] = isPair ? ['*', [first, ...rest]] : [first, rest];
    const resolver = pairs.length > 0 ? resolverOf(excerpt.domains, pairs, {}) : undefined;
    // A listing is no look-up: a domain that is not named may have any value.
    for (const { name } of excerpt.domains)
      if (resolver?.getDomainValue(name) === undefined) resolver?.ignore(name);
    const { where } = whereOf(options);
    const { replica } = isPair ? await agent.load(namespace, { glob: EVERY_KEY }) : { replica: excerpt };
    const entries = fetchEntries(
      replica,
      parseGlob(glob),
      resolver,
      where && parseWhere(where, replica.domains),
    );
    // Descriptions are in the database only, and an outage should not hide the entries too.
    const descriptions = new Map(
      isLive ? await readDescriptions(agent, namespace, glob).catch(withoutDescriptions) : [],
    );
    const rows = entries.map((entry): Entry & { description?: string } =>
      descriptions.has(entry.key) ? { ...entry, description: descriptions.get(entry.key) } : entry,
    );
    await printList(options, rows, 'No entry matches.', () =>
      table(rows, {
        ...ADDRESS_COLUMNS,
        VALUE: ({ value }) => valueCell(value),
        EXPIRES: ({ expiresAt }) => timeCell(expiresAt),
        DESCRIPTION: ({ description }) => description,
      }),
    );
  });
}

async function readDescriptions(
  agent: AgentClient,
  namespace: string,
  glob: string,
): Promise<[string, string][]> {
  const pages: [string, string][][] = [];
  do {
    const after = pages.at(-1)?.at(-1)?.[0];
    pages.push(await agent.call('descriptions', { namespace, glob, after, limit: DESCRIPTIONS_PER_PAGE }));
  } while (pages.at(-1)!.length === DESCRIPTIONS_PER_PAGE);
  return pages.flat();
}

function withoutDescriptions(error: Error): [] {
  warn(`Descriptions are left out. ${error.message}`);
  return [];
}
