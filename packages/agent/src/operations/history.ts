import {
  type Domain,
  formatPattern,
  type HistoryPage,
  KeyfallError,
  type Methods,
  parseWhere,
  runInSlices,
  type Steps,
} from '@keyfall/sdk/internal';
import { type HistoryRow, type LoggedEdit, readHistory } from '../store/history.ts';
import type { Services } from './services.ts';

const PAGE_RECORDS = 1000;

export function actionOf({ oldJson, newJson }: LoggedEdit): 'create' | 'update' | 'delete' {
  if (oldJson === undefined) return 'create';
  return newJson === undefined ? 'delete' : 'update';
}

/** A change from an earlier namespace of the same name may have domains that this one lacks. */
export function showPattern({ slots, setting }: LoggedEdit, domains: readonly Domain[]): string {
  if (setting) return '';
  const isKnown = Object.keys(slots).every((name) => domains.some((domain) => domain.name === name));
  return isKnown ? formatPattern(slots, domains) : JSON.stringify(slots);
}

export async function history(
  { database, loader }: Services,
  { namespace, key, limit, before, where }: Omit<Methods['history']['params'], 'where'> & { where?: unknown },
): Promise<HistoryPage> {
  const { domains } = (await loader.current(namespace)).replica;
  const [revision, sequence] = (before ?? `${Number.MAX_SAFE_INTEGER}:0`).split(':').map(Number);
  if (!Number.isSafeInteger(revision) || !Number.isSafeInteger(sequence)) {
    throw new KeyfallError('INVALID_ARGUMENT', 'before must be the next of an earlier page.');
  }
  const { rows, hasMore } = await readHistory(database, {
    namespace,
    key,
    where: where === undefined ? where : parseWhere(where, domains),
    before: { revision: revision!, sequence: sequence! },
    limit: Math.min(limit, PAGE_RECORDS),
  });
  const records = await runInSlices(recordsOf(rows, domains));
  const last = rows.at(-1);
  return { records, next: last && hasMore ? `${last.revision}:${last.sequence}` : undefined };
}

function* recordsOf(rows: readonly HistoryRow[], domains: readonly Domain[]): Steps<HistoryPage['records']> {
  const records: HistoryPage['records'] = [];
  for (const row of rows) {
    const { sequence: _sequence, slots: _slots, oldJson, newJson, ...shown } = row;
    const oldValue = oldJson === undefined ? undefined : JSON.parse(oldJson);
    yield;
    const newValue = newJson === undefined ? undefined : JSON.parse(newJson);
    records.push({ ...shown, pattern: showPattern(row, domains), action: actionOf(row), oldValue, newValue });
  }
  return records;
}
