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
    for (const { time, expiresAt, ...record } of records) {
      history.push({ ...record, time: new Date(time), ...(expiresAt && { expiresAt: new Date(expiresAt) }) });
    }
    before = next;
  } while (before !== undefined && history.length < limit);
  return history;
}
