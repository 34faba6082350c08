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

const PAGE_BYTES = 2 ** 19;
/** A first page may wait for a sort, and on the embedded store any statement may wait for an import. */
const LONG = { timeoutMs: 10 * 60_000 };

/** Reads a query of one text column in pages of about one size, each with its rows as lines, inside a transaction. */
export async function* linesOf(
  session: Session,
  query: string,
  parameters: Text[] = [],
): AsyncGenerator<{ count: number; lines: string }> {
  const cursor = `keyfall_${++cursorCount}`;
  await session.query(`DECLARE ${cursor} NO SCROLL CURSOR FOR ${query}`, parameters, LONG);
  for (;;) {
    const [page] = await session.query<[count: string, lines: string]>(
      `SELECT * FROM keyfall.fetch_lines('${cursor}', ${PAGE_BYTES})`,
      [],
      LONG,
    );
    const [count, lines] = page!;
    if (count === '0') break;
    yield { count: Number(count), lines };
  }
  await session.execute(`CLOSE ${cursor}`);
}
