import type { QueryOptions, Session, Text } from './database.ts';
import { DatabaseError } from './errors.ts';

export const STATEMENT_TIMEOUT_MS = 30_000;
const ROLLBACK_TIMEOUT_MS = 2_000;

export interface Statement {
  sql: string;
  /** A script has none, and may hold several statements. */
  parameters?: Text[];
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

export interface StatementResult {
  rows: Text[][];
  /** Postgres's tag for what it did, such as `COMMIT`. */
  command?: string;
}

/** Sole use of a connection, for one statement at a time. */
export interface Lease {
  run(statement: Statement): Promise<StatementResult>;
  /** Abandons any transaction that is still open. */
  release(): void;
}

/** What both drivers share: a driver only has to run a statement. */
export abstract class StatementSession implements Session {
  protected abstract run(statement: Statement): Promise<StatementResult>;

  async query<Row extends Text[] = Text[]>(
    sql: string,
    parameters: Text[] = [],
    options?: QueryOptions,
  ): Promise<Row[]> {
    const { rows } = await this.run({
      sql,
      parameters,
      timeoutMs: options?.timeoutMs ?? STATEMENT_TIMEOUT_MS,
      signal: options?.signal,
    });
    return rows as Row[];
  }

  async execute(script: string, options?: QueryOptions): Promise<void> {
    await this.run({
      sql: script,
      timeoutMs: options?.timeoutMs ?? STATEMENT_TIMEOUT_MS,
      signal: options?.signal,
    });
  }
}

class TransactionSession extends StatementSession {
  readonly #lease: Lease;
  #previous: Promise<unknown> = Promise.resolve();
  #ended = false;

  constructor(lease: Lease) {
    super();
    this.#lease = lease;
  }

  protected run(statement: Statement): Promise<StatementResult> {
    if (this.#ended) {
      const message = 'The transaction has ended. Await each of its statements before it returns.';
      return Promise.reject(new DatabaseError('DATABASE_ERROR', message, { sent: false }));
    }
    const outcome = this.#previous.then(() => this.#lease.run(statement));
    this.#previous = outcome.catch(() => {});
    return outcome;
  }

  end(sql: 'COMMIT' | 'ROLLBACK', timeoutMs: number): Promise<StatementResult> {
    const outcome = this.run({ sql, timeoutMs });
    this.#ended = true;
    return outcome;
  }
}

export async function runTransaction<Result>(
  lease: Lease,
  begin: string,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = new TransactionSession(lease);
  try {
    await session.execute(begin);
    const result = await work(session);
    const { command } = await session.end('COMMIT', STATEMENT_TIMEOUT_MS);
    if (command === 'COMMIT') return result;
    // Postgres answers the COMMIT of a failed transaction with a rollback, and no error.
    const message = 'The transaction was rolled back, since one of its statements failed.';
    throw new DatabaseError('DATABASE_ERROR', message, { sent: true, sqlState: '25P02' });
  } catch (error) {
    await session.end('ROLLBACK', ROLLBACK_TIMEOUT_MS).catch(() => {});
    throw error;
  } finally {
    lease.release();
  }
}
