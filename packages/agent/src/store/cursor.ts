import type { Session, Text } from '../database/database.ts';

const PAGE_TIMEOUT_MS = 120_000;
const FIRST_PAGE_ROWS = 64;
const MAX_PAGE_ROWS = 4096;
const PAGE_CHARACTERS = 4_000_000;

let cursorCount = 0;

/** Reads a query's rows a page at a time, inside a transaction. The server fetches the next page meanwhile. */
export async function* pagesOf<Row extends Text[]>(
  session: Session,
  query: string,
  parameters: Text[] = [],
): AsyncGenerator<Row[]> {
  const cursor = `keyfall_${++cursorCount}`;
  const options = { timeoutMs: PAGE_TIMEOUT_MS };
  await session.query(`DECLARE ${cursor} NO SCROLL CURSOR FOR ${query}`, parameters, options);
  const fetchPage = (rows: number): Promise<Row[]> => {
    const page = session.query<Row>(`FETCH ${rows} FROM ${cursor}`, [], options);
    // The reader may stop before it awaits this page.
    page.catch(() => {});
    return page;
  };
  for (let page = await fetchPage(FIRST_PAGE_ROWS); page.length > 0; ) {
    // Values may be a megabyte each, so the size of this page sets the length of the next.
    let characters = 0;
    for (const row of page) for (const column of row) characters += column?.length ?? 0;
    const next = fetchPage(
      Math.min(MAX_PAGE_ROWS, Math.ceil((PAGE_CHARACTERS * page.length) / (characters + 1))),
    );
    yield page;
    page = await next;
  }
}
