import { isDeepStrictEqual } from 'node:util';
import type { HistoryRecord, Json } from '@keyfall/sdk';
import { checkKey, isPlainObject, quote, readHistory } from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import type { PreviewedChange, RollbackPreview } from '../../../operations/rollback.ts';
import { BULK_TIMEOUT_MS, withAgent } from '../admin.ts';
import { whereOf } from '../arguments.ts';
import { asShown, confirm, PREVIEW_ROWS, remainder } from '../confirm.ts';
import {
  countOption,
  type DestructiveOptions,
  destructiveCommand,
  jsonOption,
  type ReadOptions,
  readCommand,
  type WhereOptions,
  whereOption,
} from '../options.ts';
import { count, countEntries, note, printData, printList, warn } from '../output.ts';
import { readAgent } from '../session.ts';
import { ADDRESS_COLUMNS, type Columns, jsonCell, table, timeCell, valueCell } from '../table.ts';

type RollbackOptions = DestructiveOptions & ReadOptions & { to: number; dryRun?: boolean };

const DEFAULT_LIMIT = 50;
const DRY_RUN_ROWS = 1000;

const SUBJECT_COLUMNS: Columns<Omit<PreviewedChange, 'action'>> = {
  ...ADDRESS_COLUMNS,
  SETTING: ({ setting, domain, child }) => (setting === 'parents' ? `parent of ${domain}=${child}` : setting),
};

export function addHistoryCommands(program: Command): void {
  readCommand(program, 'history <namespace> [key]', 'show the changes to a key or a namespace, newest first')
    .addOption(countOption('--limit <count>', `show at most this many (default: ${DEFAULT_LIMIT})`))
    .addOption(whereOption())
    .action(history);
  destructiveCommand(
    program,
    'rollback <namespace> [key]',
    'return a key or a namespace to an earlier revision',
  )
    .addOption(countOption('--to <revision>', 'the revision, as history shows it', 0).makeOptionMandatory())
    .option('--dry-run', 'only show what would change')
    .addOption(jsonOption())
    .action(rollback);
}

function history(
  namespace: string,
  key: string | undefined,
  options: ReadOptions & WhereOptions & { limit?: number },
): Promise<void> {
  const { limit = DEFAULT_LIMIT } = options;
  if (key !== undefined) checkKey(key);
  return readAgent(options, async (agent) => {
    // One record beyond the limit tells whether there are more.
    const found = await readHistory(limit + 1, (rest, before) =>
      agent.call('history', { namespace, key, limit: rest, before, ...whereOf(options) }),
    );
    const records = found.slice(0, limit);
    await printList(options, records, 'There is no recorded change.', () => historyTable(records));
    if (found.length > limit && options.limit === undefined)
      note('There are older changes. Raise --limit to see them.');
  });
}

function historyTable(records: HistoryRecord[]): Iterable<string> {
  return table(records, {
    REVISION: ({ revision }) => revision,
    TIME: ({ time }) => timeCell(time),
    ACTOR: ({ actor }) => actor,
    ACTION: ({ action }) => action,
    ...SUBJECT_COLUMNS,
    OLD: ({ setting, oldValue, newValue }) =>
      setting ? settingCell('-', oldValue, newValue) : valueCell(oldValue),
    NEW: ({ setting, oldValue, newValue }) =>
      setting ? settingCell('+', newValue, oldValue) : valueCell(newValue),
    MESSAGE: ({ message }) => message,
  });
}

/** A cell has no room for sixty locales, so a list or an object shows only what it lost or gained. */
function settingCell(sign: string, value: Json | undefined, other: Json | undefined): string | undefined {
  const part = partBeyond(value, other);
  if (part === value) return valueCell(value);
  return Object.keys(part!).length > 0 ? `${sign}${valueCell(part)}` : undefined;
}

/** What a setting has that the other side of its change lacks. */
function partBeyond(value: Json | undefined, other: Json | undefined): Json | undefined {
  if (Array.isArray(value) && Array.isArray(other)) return value.filter((member) => !other.includes(member));
  if (!isPlainObject(value) || !isPlainObject(other)) return value;
  const differing = Object.entries(value).filter(([name, member]) => !isDeepStrictEqual(member, other[name]));
  return Object.fromEntries(
    differing.map(([name, member]) => [name, partBeyond(member, other[name] as Json)!]),
  );
}

function rollback(namespace: string, key: string | undefined, options: RollbackOptions): Promise<void> {
  // An empty key must not widen the rollback to the whole namespace.
  if (key !== undefined) checkKey(key);
  const target = { namespace, key, revision: options.to };
  const what = key === undefined ? `the namespace ${quote(namespace)}` : `the key ${quote(key)}`;
  return withAgent(options, async (agent) => {
    const limit = options.dryRun ? DRY_RUN_ROWS : PREVIEW_ROWS;
    const preview = await agent.call('previewRollback', { ...target, limit }, BULK_TIMEOUT_MS);
    const { counts } = preview;
    if (preview.lacksSettings)
      warn(
        `History holds no parents, locales, syntaxes or plural rules from before the store's upgrade. Changes to them from that time stay.`,
      );
    const total = counts.create + counts.update + counts.delete;
    const action = `return ${what} to revision ${options.to} (${counts.create} to create, ${counts.update} to update, ${counts.delete} to delete)`;
    const lines = [...previewTable(preview), ...remainder(total - preview.changes.length)];
    if (options.dryRun) return printData(options, preview, () => [`This would ${action}.`, ...lines]);
    if (total === 0) {
      return printData(options, { changed: 0 }, () => [
        `Nothing to roll back: ${what} is as it was at revision ${options.to}.`,
      ]);
    }
    await confirm(options, action, lines);
    const { revision, changed } = await agent.write(
      'rollback',
      { ...target, ...asShown(options, preview.asOf) },
      BULK_TIMEOUT_MS,
    );
    return printData(options, { revision, changed }, () => [
      `Rolled back ${countEntries(changed)}${preview.settings > 0 ? ` and ${count(preview.settings, 'setting')}` : ''}: revision ${revision}`,
    ]);
  });
}

function previewTable({ changes }: RollbackPreview): Iterable<string> {
  return table(changes, {
    ACTION: ({ action }) => action,
    ...SUBJECT_COLUMNS,
    NOW: ({ currentJson }) => jsonCell(currentJson),
    AFTER: ({ pastJson }) => jsonCell(pastJson),
  });
}
