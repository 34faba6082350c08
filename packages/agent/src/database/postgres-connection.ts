import { createRequire } from 'node:module';
import type { Client, CustomTypesConfig, QueryArrayConfig, QueryArrayResult } from 'pg';
import {
  closedError,
  type DatabaseError,
  fromConnectFailure,
  fromServerReport,
  unavailable,
} from './errors.ts';
import { checkUrlForm, describeTarget, invalidUrl } from './postgres-url.ts';
import type { Statement, StatementResult } from './session.ts';

export const CONNECT_TIMEOUT_MS = 5_000;

const require = createRequire(import.meta.url);
const keepText = (text: string): string => text;
const TEXT_TYPES = { getTypeParser: () => keepText } as CustomTypesConfig;

/** Loads `pg` on first use, so that the embedded store and the command line never pay for it. */
function createClient(url: string): Client {
  const pg: typeof import('pg') = require('pg');
  try {
    return new pg.Client({
      connectionString: url,
      application_name: 'keyfall-agent',
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types: TEXT_TYPES,
    });
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw invalidUrl(
      syscall ? `names an sslrootcert, sslcert or sslkey file that cannot be read (${code})` : 'is malformed',
    );
  }
}

/** Checks a URL without connecting, and says where it leads. */
export function describeUrl(url: string): string {
  checkUrlForm(url);
  return describeTarget(createClient(url));
}

/** One connection to Postgres. Any fault destroys it, and no call outlasts its timeout. */
export class PostgresConnection {
  /** Resolves once the connection is of no more use. */
  readonly ended: Promise<void>;
  readonly #url: string;
  readonly #description: string;
  #client?: Client;
  #markEnded!: () => void;
  #fault?: DatabaseError;
  /** Rejects the call in progress. */
  #interrupt?: (fault: DatabaseError) => void;

  constructor(url: string, description: string) {
    this.#url = url;
    this.#description = description;
    this.ended = new Promise((resolve) => {
      this.#markEnded = resolve;
    });
  }

  get broken(): boolean {
    return this.#fault !== undefined;
  }

  get reusable(): boolean {
    return !this.broken && this.#client?.getTransactionStatus() === 'I';
  }

  connect(timeoutMs: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const fail = (error: Error) => this.#destroy(fromConnectFailure(error, this.#description));
      const timer = setTimeout(() => fail(Object.assign(new Error(), { code: 'ETIMEDOUT' })), timeoutMs);
      this.#interrupt = ({ message, sqlState }) => {
        clearTimeout(timer);
        reject(Object.assign(unavailable(message, false), sqlState && { sqlState }));
      };
      try {
        this.#client = createClient(this.#url);
      } catch (error) {
        return fail(error as Error);
      }
      this.#client.on('error', (error: NodeJS.ErrnoException) => {
        const message = `The connection to ${this.#description} was lost (${error.code ?? 'closed'}).`;
        this.#destroy(unavailable(`${message} Check that Postgres is running.`, true));
      });
      this.#client.connect().then(() => {
        clearTimeout(timer);
        this.#interrupt = undefined;
        resolve();
      }, fail);
    });
  }

  run({ sql, parameters, timeoutMs }: Statement): Promise<StatementResult> {
    if (this.#fault) return Promise.reject(unavailable(this.#fault.message, false));
    const client = this.#client!;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        const message = `No answer came from ${this.#description} within ${timeoutMs} ms.`;
        this.#destroy(unavailable(`${message} Check the network, and the server's load and locks.`, true));
      }, timeoutMs);
      const finish = () => {
        clearTimeout(timer);
        this.#interrupt = undefined;
      };
      const fail = (error: DatabaseError) => {
        finish();
        reject(error);
      };
      this.#interrupt = fail;
      const query = { text: sql, values: parameters, rowMode: 'array', queryMode: parameters && 'extended' };
      client.query(query as QueryArrayConfig, (error: Error | null, result: QueryArrayResult) => {
        if (this.#fault) return;
        if (!error) {
          finish();
          resolve({ rows: parameters ? result.rows : [], command: result.command });
        } else if ('severity' in error) {
          // Only what follows a report shows whether the session survived it.
          this.#interrupt = () => fail(fromServerReport(error, true));
          client.once('drain', () => fail(fromServerReport(error)));
        }
        // Any other failure is the socket's, and also arrives as an error event.
      });
    });
  }

  async listen(channel: string, wake: (payload?: string) => void): Promise<void> {
    const client = this.#client!;
    client.on('notification', ({ payload }) => wake(payload));
    await this.run({ sql: `LISTEN ${client.escapeIdentifier(channel)}`, timeoutMs: CONNECT_TIMEOUT_MS });
  }

  /** Says goodbye, which keeps the server's log quiet, but waits for no answer. */
  close(): void {
    if (!this.#fault && !this.#interrupt) this.#client?.end(() => {});
    this.#destroy(closedError(true));
  }

  #destroy(fault: DatabaseError): void {
    if (this.#fault) return;
    this.#fault = fault;
    this.#client?.connection.stream.destroy();
    this.#interrupt?.(fault);
    this.#markEnded();
  }
}
