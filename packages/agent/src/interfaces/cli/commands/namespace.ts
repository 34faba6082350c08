import {
  type Domain,
  domainNamed,
  invalidArgument,
  outcomeUnknown,
  parseDomainValue,
  quote,
  toKeyfallError,
  type Write,
} from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import { type AgentClient, BULK_TIMEOUT_MS, withAgent } from '../admin.ts';
import { formatDomains, parseDomainWords, parsePairs, separatePairs } from '../arguments.ts';
import { asShown, confirm } from '../confirm.ts';
import {
  type DestructiveOptions,
  destructiveCommand,
  jsonOption,
  type ReadOptions,
  readCommand,
  textOption,
  type WriteOptions,
  wordsOption,
  writeCommand,
} from '../options.ts';
import { count, countEntries, print, printData, printList } from '../output.ts';
import { editNamespace, readAgent } from '../session.ts';
import { fields, table } from '../table.ts';

type ParentsOptions = WriteOptions & ReadOptions & { remove?: string[] };

export function addNamespaceCommands(program: Command): void {
  const group = program.command('namespace').description('manage namespaces and their domains');
  writeCommand(
    group,
    'create <name> [domain...]',
    'make a namespace; each domain is NAME or NAME:ignoreCase, and later ones bind more',
  ).action(create);
  readCommand(group, 'list', 'list the namespaces').action(list);
  readCommand(group, 'show <name>', "show a namespace's domains and contents").action(show);
  writeCommand(group, 'add-domains <name> <domain...>', 'add domains; no existing answer changes')
    .addOption(textOption('--before <domain>', 'put them before this domain (default: at the end)'))
    .action(addDomains);
  writeCommand(
    group,
    'parents <name> <domain> [child=parent...]',
    "print or edit the parents of a domain's values",
  )
    .addOption(wordsOption('--remove <child...>', 'take away the parent of these values'))
    .addOption(jsonOption())
    .action(parents);
  destructiveCommand(group, 'delete <name>', 'delete a namespace and all that is in it').action(drop);
}

function create(namespace: string, words: string[], options: WriteOptions): Promise<void> {
  const domains = parseDomainWords(words);
  return withAgent(options, async (agent) => {
    const existed = await agent.findNamespace(namespace);
    await agent.write('createNamespace', { namespace, domains });
    const outcome = existed
      ? `The namespace ${quote(namespace)} exists already`
      : `Created the namespace ${quote(namespace)}`;
    await print(`${outcome}. Domains: ${formatDomains(domains)}`);
  });
}

function list(options: ReadOptions): Promise<void> {
  return readAgent(options, async (agent) => {
    const namespaces = await agent.call('namespaces', {});
    await printList(options, namespaces, 'There is no namespace yet.', () =>
      table(namespaces, {
        NAME: ({ name }) => name,
        KEYS: ({ keys }) => keys,
        ENTRIES: ({ entries }) => entries,
        DOMAINS: ({ domains }) => formatDomains(domains),
      }),
    );
  });
}

function show(name: string, options: ReadOptions): Promise<void> {
  return readAgent(options, async (agent) => {
    const summary = await agent.namespace(name);
    const parentCounts = summary.domains
      .map((domain) => ({ name: domain.name, amount: Object.keys(domain.parents).length }))
      .filter(({ amount }) => amount > 0);
    await printData(options, summary, () =>
      fields({
        Name: name,
        Domains: formatDomains(summary.domains),
        Parents: parentCounts.map((each) => `${each.name} (${count(each.amount, 'value')})`).join(', '),
        Keys: summary.keys,
        Entries: summary.entries,
        'Change sets': summary.changeSets
          .map((each) => `${each.name} (${countEntries(each.entries)})`)
          .join(', '),
        Schemas: Object.keys(summary.schemas).join(', '),
      }),
    );
  });
}

function addDomains(
  name: string,
  words: string[],
  options: WriteOptions & { before?: string },
): Promise<void> {
  const domains = parseDomainWords(words);
  return withAgent(options, async (agent) => {
    const edited = await editDomains(agent, name, { op: 'addDomains', domains, before: options.before });
    await print(`Domains: ${formatDomains(edited)}`);
  });
}

function parents(name: string, domainName: string, words: string[], options: ParentsOptions): Promise<void> {
  const { names: removed, pairs } = separatePairs(options.remove);
  const added = parsePairs([...words, ...pairs], 'child=parent');
  if (added.size === 0 && removed.length === 0) {
    return readAgent(options, async (agent) =>
      printParents(domainNamed((await agent.namespace(name)).domains, domainName).parents, options),
    );
  }
  return editNamespace(name, {}, options, async ({ domains }, agent) => {
    const domain = domainNamed(domains, domainName);
    for (const child of removed) {
      if (Object.hasOwn(domain.parents, parseDomainValue(domain, child))) continue;
      throw invalidArgument(
        `The ${domain.name} ${quote(child)} has no parent to remove. Run this without edits to see them.`,
      );
    }
    const parents = Object.fromEntries([...removed.map((child) => [child, null]), ...added]);
    const write = { op: 'editParents', domain: domain.name, parents } as const;
    await printParents(domainNamed(await editDomains(agent, name, write), domainName).parents, options);
  });
}

/** Resolves once the agent serves the new domains. By then the write is in, so no failure may say otherwise. */
async function editDomains(agent: AgentClient, name: string, write: Write): Promise<readonly Domain[]> {
  await agent.edit(name, write);
  try {
    return (await agent.loadCurrent(name, {}, BULK_TIMEOUT_MS)).domains;
  } catch (error) {
    throw outcomeUnknown(toKeyfallError(error));
  }
}

function printParents(byChild: Readonly<Record<string, string>>, options: ReadOptions): Promise<void> {
  const pairs = Object.entries(byChild);
  return printList(options, byChild, 'No value of this domain has a parent.', () =>
    table(pairs, { VALUE: ([child]) => child, PARENT: ([, parent]) => parent }),
  );
}

function drop(namespace: string, options: DestructiveOptions): Promise<void> {
  return withAgent(options, async (agent) => {
    const { revision } = await agent.call('status', {});
    const { entries } = await agent.namespace(namespace);
    const what = `the namespace ${quote(namespace)} with its ${countEntries(entries)}`;
    await confirm(options, `delete ${what}`);
    await agent.write('dropNamespace', { namespace, ...asShown(options, revision) }, BULK_TIMEOUT_MS);
    await print(`Deleted ${what}.`);
  });
}
