import { randomUUID } from 'node:crypto';
import type { BatchOperation, Domain } from '@keyfall/sdk';
import { quote, type WriteResult } from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import type { Skipped } from '../../../catalogs/files.ts';
import { type ImportPlan, partsOf, planImport } from '../../../catalogs/plan.ts';
import { type AgentClient, BULK_TIMEOUT_MS, withAgent } from '../admin.ts';
import { formatDomains, parseDomainWords } from '../arguments.ts';
import {
  commaOption,
  jsonOption,
  type ReadOptions,
  textOption,
  type WriteOptions,
  writeCommand,
} from '../options.ts';
import { count, countEntries, printData, warn } from '../output.ts';
import { table } from '../table.ts';

interface ImportOptions extends WriteOptions, ReadOptions {
  sourceLanguage?: string;
  domains?: string[];
  languages?: string[];
}

interface ImportSummary {
  namespace: string;
  created: boolean;
  domains: readonly Domain[];
  revision: number;
  entries: number;
  changed: number;
  catalogs: { files: string[]; pattern: string; entries: number; gaps: number }[];
  skipped: Skipped[];
}

/** Enough to keep the agent and the database busy while the next part is encoded. */
const PARTS_IN_FLIGHT = 3;

export function addImportCommand(program: Command): void {
  writeCommand(program, 'import <namespace> <path...>', 'load JSON catalogs that are named by locale')
    .addOption(
      textOption('--source-language <locale>', 'the language that the others fall back to (required)'),
    )
    .addOption(commaOption('--domains <names>', 'domains beyond language and country, such as partner,group'))
    .addOption(
      commaOption('--languages <codes>', 'rare language codes to accept in file names, such as bci,zun'),
    )
    .addOption(jsonOption())
    .action(importCatalogs);
}

function importCatalogs(namespace: string, paths: string[], options: ImportOptions): Promise<void> {
  const addedDomains = parseDomainWords(options.domains ?? []);
  return withAgent(options, async (agent) => {
    // The parsers load only for this command.
    const { readCatalogs } = await import('../../../catalogs/read.ts');
    const skipped: Skipped[] = [];
    const catalogs = await readCatalogs(paths, {
      extraLanguages: (options.languages ?? []).map((code) => code.toLowerCase()),
      onSkip(each) {
        skipped.push(each);
        warn(`Skipped ${each.path}: ${each.reason}.`);
      },
    });
    const existing = await agent.findNamespace(namespace);
    const { sourceLanguage } = options;
    const plan = planImport(catalogs, { namespace, existing, addedDomains, sourceLanguage });
    if (!plan.hasDefaults)
      warn(`The files hold no ${sourceLanguage} texts, so the defaults stay as they are.`);
    const { revision, changed } = await send(agent, namespace, plan);
    const summary: ImportSummary = {
      namespace,
      created: !existing,
      domains: plan.domains,
      revision,
      entries: plan.catalogs.reduce((sum, { catalog }) => sum + catalog.entries.size, 0),
      changed,
      catalogs: plan.catalogs.map(({ catalog: { files, entries, gaps }, pattern }) => ({
        files,
        pattern,
        entries: entries.size,
        gaps,
      })),
      skipped,
    };
    await printData(options, summary, () => summaryLines(summary));
  });
}

/** Stages the entries in parts, then merges them in one transaction. */
async function send(agent: AgentClient, namespace: string, plan: ImportPlan): Promise<WriteResult> {
  const upload = { namespace, domains: plan.domains, uploadId: randomUUID() };
  const unsent: Iterable<BatchOperation[]> = partsOf(plan);
  let parts = 0;
  // The senders share one generator, and the first to fail closes it for all.
  const sender = async (): Promise<void> => {
    for (const operations of unsent) {
      await agent.call('upload', { ...upload, part: ++parts, operations }, BULK_TIMEOUT_MS);
    }
  };
  await Promise.all(Array.from({ length: PARTS_IN_FLIGHT }, sender));
  return agent.write('import', { ...upload, parts }, BULK_TIMEOUT_MS);
}

function* summaryLines(summary: ImportSummary): Generator<string> {
  const { namespace, catalogs, entries, changed, revision } = summary;
  if (summary.created)
    yield `Created the namespace ${quote(namespace)}. Domains: ${formatDomains(summary.domains)}`;
  yield* table(catalogs, {
    FILE: ({ files }) => files.join(', '),
    PATTERN: ({ pattern }) => pattern,
    ENTRIES: (each) => each.entries,
    GAPS: ({ gaps }) => gaps || undefined,
  });
  const outcome = changed > 0 ? `${count(changed, 'change')}, revision ${revision}` : 'nothing changed';
  yield `Imported ${countEntries(entries)} in ${count(catalogs.length, 'locale')}: ${outcome}`;
}
