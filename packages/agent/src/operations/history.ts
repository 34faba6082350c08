import {
  type Domain,
  formatPattern,
  type HistoryPage,
  KeyfallError,
  type Methods,
  parseWhere,
  runInSlices,
} from '@keyfall/sdk/internal';
import { JsonText, stringifyInSteps } from '../parsing/json-text.ts';
import { type HistoryRow, type LoggedEdit, readHistory } from '../store/history.ts';
import type { Services } from './services.ts';

const PAGE_RECORDS = 1000;
/** A page, its list and a record lie above a value. */
const VALUE_DEPTH = 3;

type LoggedRecord = HistoryPage['records'][number];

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

/** The JSON of a `HistoryPage`, with each record as `present` gives it. */
export async function history(
  { database, loader }: Services,
  { namespace, key, limit, before, where }: Omit<Methods['history']['params'], 'where'> & { where?: unknown },
  present: (record: LoggedRecord) => object = (record) => record,
): Promise<JsonText> {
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
  const last = rows.at(-1);
  const page = {
    records: rows.map((row) => present(recordOf(row, domains))),
    next: last && hasMore ? `${last.revision}:${last.sequence}` : undefined,
  };
  return new JsonText(await runInSlices(stringifyInSteps(page, VALUE_DEPTH)));
}

function recordOf(row: HistoryRow, domains: readonly Domain[]): LoggedRecord {
  const { sequence: _sequence, slots: _slots, oldJson, newJson, ...shown } = row;
  const [oldValue, newValue] = [oldJson, newJson].map((json) => json && new JsonText(json));
  return {
    ...shown,
    pattern: showPattern(row, domains),
    action: actionOf(row),
    oldValue,
    newValue,
  } as LoggedRecord;
}
