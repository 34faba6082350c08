import type { Session, Text } from '../database/database.ts';

const PAGE_TIMEOUT_MS = 120_000;

/** A page length for rows that may hold a megabyte or two each. */
export const LARGE_ROWS_PER_PAGE = 32;

let cursorCount = 0;

/** Reads a query's rows a page at a time, inside a transaction. The server fetches the next page meanwhile. */
export async function* pagesOf<Row extends Text[]>(
  session: Session,
  query: string,
  parameters: Text[],
  rowsPerPage: number,
): AsyncGenerator<Row[]> {
  const cursor = `keyfall_${++cursorCount}`;
  const options = { timeoutMs: PAGE_TIMEOUT_MS };
  await session.query(`DECLARE ${cursor} NO SCROLL CURSOR FOR ${query}`, parameters, options);
  const fetchPage = (): Promise<Row[]> => {
    const page = session.query<Row>(`FETCH ${rowsPerPage} FROM ${cursor}`, [], options);
    // The reader may stop before it awaits this page.
    page.catch(() => {});
    return page;
  };
  for (let page = await fetchPage(); page.length > 0; ) {
    const next = fetchPage();
    yield page;
    page = await next;
  }
}
