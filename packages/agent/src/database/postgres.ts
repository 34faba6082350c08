import type { Database, DatabaseAddress, Session } from './database.ts';
import { factsOf } from './errors.ts';
import { describeDestination, PostgresConnection } from './postgres-connection.ts';
import { keepListening } from './postgres-listener.ts';
import { type Parameters, readParameters } from './postgres-parameters.ts';
import { PostgresPool } from './postgres-pool.ts';
import {
  type Lease,
  runTransaction,
  STATEMENT_TIMEOUT_MS,
  type Statement,
  type StatementResult,
  StatementSession,
} from './session.ts';

/** The server ended a session under `idle_session_timeout`, before it read the statement. */
const IDLED_OUT = '57P05';

/** Keeps no session state and names no statement, so it works through PgBouncer in transaction mode. */
export class PostgresDatabase extends StatementSession implements Database {
  readonly description: string;
  readonly embedded = false;
  readonly patienceMs = 4000;
  readonly #url: string;
  readonly #parameters: Parameters;
  readonly #createConnection = () => new PostgresConnection(this.#parameters, this.description);
  readonly #pool = new PostgresPool(this.#createConnection);
  readonly #closing = new AbortController();

  constructor(url: string) {
    super();
    this.#parameters = readParameters(url, process.env);
    this.description = describeDestination(this.#parameters);
    this.#url = url;
  }

  protected run(statement: Statement): Promise<StatementResult> {
    return againIfIdledOut(() => this.#runAlone(statement));
  }

  /** The timeout covers the wait for a connection too. */
  async #runAlone(statement: Statement): Promise<StatementResult> {
    const deadline = performance.now() + statement.timeoutMs;
    const connection = await this.#pool.acquire(statement.timeoutMs, statement.signal);
    try {
      const timeoutMs = Math.max(1, Math.ceil(deadline - performance.now()));
      return await connection.runAlone({ ...statement, timeoutMs });
    } finally {
      this.#pool.release(connection);
    }
  }

  transaction<Result>(mode: string, work: (session: Session) => Promise<Result>): Promise<Result> {
    return againIfIdledOut(() => this.#transact(mode, work));
  }

  async #transact<Result>(mode: string, work: (session: Session) => Promise<Result>): Promise<Result> {
    const connection = await this.#pool.acquire(STATEMENT_TIMEOUT_MS);
    const lease: Lease = {
      run: (statement) => connection.run(statement),
      release: () => this.#pool.release(connection),
    };
    return runTransaction(lease, connection.begin(mode), work);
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

function againIfIdledOut<Result>(attempt: () => Promise<Result>): Promise<Result> {
  return attempt().catch((error) =>
    factsOf(error).sqlState === IDLED_OUT ? attempt() : Promise.reject(error),
  );
}
