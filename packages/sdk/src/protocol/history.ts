import type { HistoryPage, HistoryRecord } from './messages.ts';

/** Gathers up to `limit` records from as many pages as that takes. */
export async function readHistory(
  limit: number,
  readPage: (rest: number, before: string | undefined) => Promise<HistoryPage>,
): Promise<HistoryRecord[]> {
  const history: HistoryRecord[] = [];
  let before: string | undefined;
  do {
    const { records, next } = await readPage(limit - history.length, before);
    history.push(...records.map(toHistoryRecord));
    before = next;
  } while (before !== undefined && history.length < limit);
  return history;
}

export function toHistoryRecord({
  time,
  expiresAt,
  ...record
}: HistoryPage['records'][number]): HistoryRecord {
  return { ...record, time: new Date(time), ...(expiresAt && { expiresAt: new Date(expiresAt) }) };
}
