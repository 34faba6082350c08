import type { Domain } from '@keyfall/sdk';
import { KeyfallError, quote } from '@keyfall/sdk/internal';
import type { Address, Conflict } from '../../../catalogs/compare.ts';
import type { Skipped } from '../../../catalogs/files.ts';
import { formatDomains } from '../arguments.ts';
import { PREVIEW_ROWS, remainder } from '../confirm.ts';
import { count, countEntries } from '../output.ts';
import { ADDRESS_COLUMNS, type Columns, jsonCell, table, valueCell } from '../table.ts';

export interface Listed {
  key: string;
  pattern: string;
}

export interface ImportSummary {
  namespace: string;
  source: string;
  dryRun: boolean;
  createdNamespace: boolean;
  domains: readonly Domain[];
  /** Absent in a dry run. */
  revision: number | undefined;
  /** In the files. */
  entries: number;
  created: number;
  updated: number;
  unchanged: number;
  kept: number;
  /** Those that `--prune` would delete. */
  prunable: number;
  pruned: number;
  /** Created, updated and pruned. */
  changed: number;
  catalogs: { files: string[]; pattern: string; entries: number; gaps: number }[];
  /** The first of each kind. */
  examples: Record<'written' | 'kept' | 'prunable' | 'pruned', Listed[]>;
  withoutBase: Listed[];
  skipped: Skipped[];
  warnings: string[];
}

const REASONS: Record<Conflict['reason'], string> = {
  edited: 'edited',
  deleted: 'deleted',
  foreign: 'not from this source',
};

/** Entries that the files and Keyfall disagree about. Running the import again would not help. */
export class ImportConflict extends Error {
  readonly conflicts: readonly Conflict[];
  readonly refusal: KeyfallError;

  constructor(conflicts: readonly Conflict[], source: string, otherSources: readonly string[]) {
    const isForeign = conflicts.some(({ reason }) => reason === 'foreign');
    const hint =
      isForeign && otherSources.length > 0
        ? ` This source is ${quote(source)}. If its files were imported as ${otherSources.map((name) => quote(name)).join(' or ')}, give that name with --source.`
        : '';
    super(
      `The files would replace ${count(conflicts.length, 'change')} made in Keyfall, so nothing was written. Add --overwrite to take the files' values, or --keep-edits to keep Keyfall's.${hint}`,
    );
    this.conflicts = conflicts;
    this.refusal = new KeyfallError('VERSION_CONFLICT', this.message);
  }

  lines(): string[] {
    return preview(this.conflicts, {
      ...ADDRESS_COLUMNS,
      'IN KEYFALL': ({ reason, stored }) =>
        stored ? `${jsonCell(stored)} (${REASONS[reason]})` : REASONS[reason],
      'IN THE FILE': ({ entry }) => valueCell(entry.value),
      FILE: ({ entry: { place } }) => `${place.file}:${place.line}`,
    });
  }

  toJSON(): object {
    const conflicts = this.conflicts.map(({ key, pattern, reason, stored, entry: { value, place } }) => ({
      key,
      pattern,
      reason,
      stored: stored && JSON.parse(stored),
      value,
      file: place.file,
      line: place.line,
    }));
    return { conflicts };
  }
}

export function listed(entries: readonly Address[], limit: number = PREVIEW_ROWS): Listed[] {
  return entries.slice(0, limit).map(({ key, pattern }) => ({ key, pattern }));
}

export function preview<Row>(
  rows: readonly Row[],
  columns: Columns<Row>,
  total: number = rows.length,
): string[] {
  const shown = rows.slice(0, PREVIEW_ROWS);
  return [...table(shown, columns), ...remainder(total - shown.length)];
}

export function* summaryLines(summary: ImportSummary): Generator<string> {
  const { namespace, catalogs, dryRun, examples } = summary;
  if (summary.createdNamespace) {
    yield `${dryRun ? 'Would create' : 'Created'} the namespace ${quote(namespace)}. Domains: ${formatDomains(summary.domains)}`;
  }
  yield* table(catalogs, {
    FILE: ({ files }) => (files.length > 2 ? `${files[0]} and ${files.length - 1} more` : files.join(', ')),
    PATTERN: ({ pattern }) => pattern,
    ENTRIES: (each) => each.entries,
    GAPS: ({ gaps }) => gaps || undefined,
  });
  const written = dryRun && !summary.createdNamespace ? summary.created + summary.updated : 0;
  yield* section('Would write:', examples.written, written);
  yield* section('Kept as edited in Keyfall:', examples.kept, summary.kept);
  yield* section(
    'No longer in the files, and deleted only with --prune:',
    examples.prunable,
    summary.prunable,
  );
  yield* section(dryRun ? 'Would prune:' : 'Pruned:', examples.pruned, summary.pruned);
  yield outcomeLine(summary);
}

export function outcomeLine(summary: ImportSummary): string {
  const { source, entries, changed, revision, dryRun } = summary;
  const counts = (['created', 'updated', 'unchanged', 'kept', 'prunable', 'pruned'] as const)
    .filter((name) => summary[name] > 0)
    .map((name) => count(summary[name], name, name));
  const start = `${dryRun ? 'Would import' : 'Imported'} ${countEntries(entries)} from ${quote(source)}`;
  const end = dryRun ? 'Nothing was written.' : changed > 0 ? `Revision ${revision}.` : 'No entry changed.';
  return `${start}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}. ${end}`;
}

function section(heading: string, examples: readonly Listed[], total: number): string[] {
  return total === 0
    ? []
    : [heading, ...preview(examples, ADDRESS_COLUMNS, total).map((line) => `  ${line}`)];
}
