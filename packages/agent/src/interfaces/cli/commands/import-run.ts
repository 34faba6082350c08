import { EVERY_KEY, KeyfallError, quote, type Syntax, type Translations } from '@keyfall/sdk/internal';
import { type Address, compare, withoutClaimed } from '../../../catalogs/compare.ts';
import type { Skipped } from '../../../catalogs/files.ts';
import { languageCodeOf } from '../../../catalogs/locale.ts';
import { followMove, scopeOf } from '../../../catalogs/manifest.ts';
import { type ImportPlan, planImport } from '../../../catalogs/plan.ts';
import { readCatalogs } from '../../../catalogs/read.ts';
import { translationsAfter } from '../../../catalogs/record.ts';
import { checkSourceName, SourcePaths } from '../../../catalogs/source.ts';
import { localesEmptiedBy, overridesWithoutBase, patternsKeptEmpty } from '../../../catalogs/stored.ts';
import type { PageAddress } from '../../../store/manifests.ts';
import { type AgentClient, withAgent } from '../admin.ts';
import { parseDomainWords } from '../arguments.ts';
import { confirm, PREVIEW_ROWS, remainder } from '../confirm.ts';
import type { DestructiveOptions, ReadOptions } from '../options.ts';
import { count, countEntries, note, printData, printJson, warn } from '../output.ts';
import { ADDRESS_COLUMNS } from '../table.ts';
import { hideProgress, showProgress } from './import-progress.ts';
import { ImportConflict, type ImportSummary, listed, preview, summaryLines } from './import-report.ts';
import { deliver, fetchPages } from './import-transfer.ts';

export interface ImportOptions extends DestructiveOptions, ReadOptions {
  sourceLanguage?: string;
  domains?: string[];
  languages?: string[];
  pattern?: string;
  prefix?: string;
  syntax?: Syntax;
  source?: string;
  prune?: boolean;
  overwrite?: boolean;
  keepEdits?: boolean;
  dryRun?: boolean;
  watch?: boolean;
  grace?: number;
}

export interface ImportJob {
  namespace: string;
  paths: readonly string[];
  options: ImportOptions;
  onSkip(skipped: Skipped): void;
  /** Runs once the files are read, and may throw to stop the import. */
  afterReading?(): Promise<void>;
}

/** A concurrent write sends an import back to compare again, which then reports any real conflict. */
const ATTEMPTS = 4;
/** Where each step starts on the progress bar. */
const PROGRESS = { reading: 0, comparing: 0.15, staging: 0.25, merging: 0.5 };

export async function importFiles(namespace: string, paths: string[], options: ImportOptions): Promise<void> {
  try {
    const summary = await runImport({
      namespace,
      paths,
      options,
      onSkip: (each) => warn(describeSkip(each)),
    });
    for (const warning of summary.warnings) warn(warning);
    await printData(options, summary, () => summaryLines(summary));
  } catch (error) {
    if (!(error instanceof ImportConflict)) throw error;
    if (options.json) await printJson(error);
    else for (const line of error.lines()) note(line);
    throw error.refusal;
  }
}

export function describeSkip({ path, reason }: Skipped): string {
  return `Skipped ${path}: ${reason}.`;
}

export function runImport(job: ImportJob): Promise<ImportSummary> {
  return withAgent(job.options, async (agent) => {
    for (let attempt = 1; ; attempt++) {
      try {
        return await attemptImport(agent, job);
      } catch (error) {
        const isOutdated = error instanceof KeyfallError && error.code === 'VERSION_CONFLICT';
        if (!isOutdated || attempt === ATTEMPTS) throw error;
      } finally {
        hideProgress();
      }
    }
  });
}

async function attemptImport(agent: AgentClient, job: ImportJob): Promise<ImportSummary> {
  const { namespace, options } = job;
  const { sourceLanguage, pattern, prefix = '', prune = false, dryRun = false } = options;
  const addedDomains = parseDomainWords(options.domains ?? []);
  const basis = await agent.call('importBasis', { namespace });
  const existing = await agent.findNamespace(namespace);
  const { catalogs, skipped } = await readFiles(job, existing?.translations);
  const plan = planImport(catalogs, { namespace, existing, addedDomains, sourceLanguage, pattern });

  showProgress('Comparing', PROGRESS.comparing);
  const paths = new SourcePaths(
    job.paths,
    skipped.map(({ path }) => path),
  );
  const scope = scopeOf(plan.shared, prefix);
  const sources = [...new Set(basis.pages.filter((page) => page.scope === scope).map((page) => page.source))];
  const source = checkSourceName(options.source ?? paths.sourceAmong(sources));
  const isOwn = (page: PageAddress): boolean => page.source === source && page.scope === scope;
  const [recorded, replica] = await Promise.all([
    fetchPages(agent, namespace, basis.pages.filter(isOwn)),
    existing && agent.loadCurrent(namespace, { glob: EVERY_KEY }),
  ]);
  const read = plan.catalogs.flatMap(({ slots, catalog }) =>
    catalog.files.map((file) => ({ slots, file: paths.spell(file) })),
  );
  const manifest = options.source === undefined ? recorded : followMove(recorded, read);
  const winner = options.overwrite ? 'files' : options.keepEdits ? 'edits' : undefined;
  const found = compare({ ...plan, paths, manifest, replica }, { winner, prune });
  if (found.conflicts.length > 0) {
    throw new ImportConflict(
      found.conflicts,
      source,
      sources.filter((name) => name !== source),
    );
  }
  const others = found.prunable.length > 0 ? basis.pages.filter((page) => !isOwn(page)) : [];
  const obsolete = withoutClaimed(found.prunable, await fetchPages(agent, namespace, others), plan.domains);
  const deletes = prune ? obsolete : [];

  let revision: number | undefined;
  if (!dryRun) {
    if (deletes.length > 0) await confirmPrune(deletes, source, options);
    const translations = translationsAfter(existing?.translations, plan, {
      isSyntaxGiven: options.syntax !== undefined,
      emptied: replica && deletes.length > 0 ? localesEmptiedBy(deletes, replica) : [],
      keptEmpty: patternsKeptEmpty(plan, found.kept, replica),
    });
    const oldPages = basis.pages.filter(isOwn).map(({ id }) => id);
    const delivery = { ...plan, ...found, namespace, translations, deletes, source, scope, oldPages };
    ({ revision } = await deliver(agent, { ...delivery, since: basis.position }, showStaged));
  }

  const { writes, created, updated, unchanged, kept } = found;
  const prunable = prune ? [] : obsolete;
  const withoutBase = overridesWithoutBase(plan, replica);
  return {
    namespace,
    source,
    dryRun,
    createdNamespace: !existing,
    domains: plan.domains,
    revision,
    entries: plan.catalogs.reduce((sum, { catalog }) => sum + catalog.entries.size, 0),
    created,
    updated,
    unchanged,
    kept: kept.length,
    prunable: prunable.length,
    pruned: deletes.length,
    changed: writes.length + deletes.length,
    catalogs: plan.catalogs.map(({ catalog: { files, entries, gaps }, pattern }) => ({
      files,
      pattern,
      entries: entries.size,
      gaps,
    })),
    examples: {
      written: listed(writes),
      kept: listed(kept),
      prunable: listed(prunable),
      pruned: listed(deletes),
    },
    withoutBase: listed(withoutBase, Infinity),
    skipped,
    warnings: warningsOf(plan, withoutBase, found.prunable.length - obsolete.length),
  };
}

async function readFiles(
  { paths, options, onSkip, afterReading }: ImportJob,
  known: Translations | undefined,
) {
  const { prefix, syntax, pattern, languages = [] } = options;
  const skipped: Skipped[] = [];
  showProgress('Reading the files', PROGRESS.reading);
  const catalogs = await readCatalogs(paths, {
    sourceLanguage: options.sourceLanguage ?? known?.sourceLanguage,
    prefix,
    syntax,
    withoutLocale: pattern !== undefined,
    // A rare language that was accepted once stays accepted.
    extraLanguages: [...languages, ...(known?.locales ?? [])].map(languageCodeOf),
    onSkip(each) {
      skipped.push(each);
      hideProgress();
      onSkip(each);
    },
  });
  await afterReading?.();
  return { catalogs, skipped };
}

function confirmPrune(deletes: readonly Address[], source: string, options: ImportOptions): Promise<void> {
  hideProgress();
  const action = `delete ${countEntries(deletes.length)} that ${quote(source)} no longer has`;
  return confirm(options, action, preview(deletes, ADDRESS_COLUMNS));
}

function showStaged(fraction: number): void {
  const { staging, merging } = PROGRESS;
  showProgress(fraction < 1 ? 'Sending' : 'Committing', staging + fraction * (merging - staging));
}

function warningsOf(plan: ImportPlan, withoutBase: readonly Address[], claimed: number): string[] {
  const { catalogs, sourceLanguage, isOverride } = plan;
  const warnings: string[] = [];
  const hasDefaults = catalogs.some(({ pattern, catalog }) => pattern === '*' && catalog.entries.size > 0);
  if (sourceLanguage && !isOverride && !hasDefaults) {
    warnings.push(`The files hold no ${sourceLanguage} texts, so they bring no defaults.`);
  }
  if (withoutBase.length > 0) {
    const keys = [...new Set(withoutBase.map(({ key }) => key))];
    const names = [
      ...keys.slice(0, PREVIEW_ROWS).map((key) => quote(key)),
      ...remainder(keys.length - PREVIEW_ROWS),
    ];
    warnings.push(
      `No base catalog has ${count(keys.length, 'key')} of these overrides. Check the spelling of: ${names.join(', ')}`,
    );
  }
  if (claimed > 0) {
    warnings.push(
      `Another source has also imported ${countEntries(claimed)} that these files no longer have, so --prune leaves those alone.`,
    );
  }
  return warnings;
}
