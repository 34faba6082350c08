import type { Database, DatabaseAddress, Session } from './database.ts';
import { describeUrl, PostgresConnection } from './postgres-connection.ts';
import { keepListening } from './postgres-listener.ts';
import { PostgresPool } from './postgres-pool.ts';
import {
  type Lease,
  runTransaction,
  STATEMENT_TIMEOUT_MS,
  type Statement,
  type StatementResult,
  StatementSession,
} from './session.ts';

/** Keeps no session state and names no statement, so it works through PgBouncer in transaction mode. */
export class PostgresDatabase extends StatementSession implements Database {
  readonly description: string;
  readonly embedded = false;
  readonly patienceMs = 4000;
  readonly #url: string;
  readonly #createConnection = () => new PostgresConnection(this.#url, this.description);
  readonly #pool = new PostgresPool(this.#createConnection);
  readonly #closing = new AbortController();

  constructor(url: string) {
    super();
    this.description = describeUrl(url);
    this.#url = url;
  }

  /** The timeout covers the wait for a connection too. */
  protected async run(statement: Statement): Promise<StatementResult> {
    const deadline = performance.now() + statement.timeoutMs;
    const connection = await this.#pool.acquire(statement.timeoutMs);
    try {
      const timeoutMs = Math.max(1, Math.ceil(deadline - performance.now()));
      return await connection.run({ ...statement, timeoutMs });
    } finally {
      this.#pool.release(connection);
    }
  }

  async transaction<Result>(mode: string, work: (session: Session) => Promise<Result>): Promise<Result> {
    const connection = await this.#pool.acquire(STATEMENT_TIMEOUT_MS);
    const lease: Lease = {
      run: (statement) => connection.run(statement),
      release: () => this.#pool.release(connection),
    };
    return runTransaction(lease, mode, work);
  }

  listen(channel: string, wake: (payload?: string) => void): void {
    void keepListening(this.#createConnection, channel, wake, this.#closing.signal);
  }

  reconnect(): void {
    this.#pool.dropIdle();
  }

  share(): DatabaseAddress {
    return { url: this.#url };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#pool.close();
  }
}
