import { createRequire } from 'node:module';
import type { Client } from 'pg';
import {
  cancelledError,
  closedError,
  type DatabaseError,
  fromConnectFailure,
  fromServerReport,
  unavailable,
} from './errors.ts';
import { Batch } from './postgres-batch.ts';
import { cancelUntilSettled } from './postgres-cancel.ts';
import { toClientConfig } from './postgres-config.ts';
import { Handshake } from './postgres-handshake.ts';
import type { Parameters } from './postgres-parameters.ts';
import { statementPrelude, transactionStart } from './postgres-settings.ts';
import { describeTarget } from './postgres-url.ts';
import type { Statement, StatementResult } from './session.ts';

const CONNECT_TIMEOUT_SECONDS = 5;
const LISTEN_TIMEOUT_MS = 5_000;
/** What a `connect_timeout` of 0, for no limit, comes to where the caller has no deadline either. */
const LONGEST_CONNECT_MS = 600_000;

const require = createRequire(import.meta.url);

/** Loads `pg` on first use, so that the embedded store and the command line never pay for it. */
function createClient(parameters: Parameters): Client {
  const pg: typeof import('pg') = require('pg');
  return new pg.Client(toClientConfig(parameters));
}

/** Checks the parameters without connecting, and says where they lead. */
export function describeDestination(parameters: Parameters): string {
  return describeTarget(createClient(parameters));
}

/** One connection to Postgres. Any fault destroys it, and no call outlasts its timeout. */
export class PostgresConnection {
  /** Resolves once the connection is of no more use. */
  readonly ended: Promise<void>;
  readonly #parameters: Parameters;
  readonly #description: string;
  #client?: Client;
  #serverMajor = 0;
  #prelude: string[] = [];
  #markEnded!: () => void;
  #fault?: DatabaseError;
  /** Rejects the call in progress. */
  #interrupt?: (fault: DatabaseError) => void;

  constructor(parameters: Parameters, description: string) {
    this.#parameters = parameters;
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

  /** Gives up after `connect_timeout`, or after `withinMs` if that is sooner. */
  connect(withinMs: number = LONGEST_CONNECT_MS): Promise<void> {
    const limitMs = 1000 * Number(this.#parameters.connect_timeout ?? CONNECT_TIMEOUT_SECONDS);
    const timeoutMs = Math.min(withinMs, limitMs || withinMs);
    return new Promise((resolve, reject) => {
      const fail = (error: Error) => this.#destroy(fromConnectFailure(error, this.#description));
      const refuse = (reason: string) =>
        this.#destroy(unavailable(`Cannot connect to ${this.#description}: ${reason}`, false));
      const timer = setTimeout(() => fail(Object.assign(new Error(), { code: 'ETIMEDOUT' })), timeoutMs);
      this.#interrupt = ({ message, sqlState }) => {
        clearTimeout(timer);
        reject(Object.assign(unavailable(message, false), sqlState && { sqlState }));
      };
      try {
        this.#client = createClient(this.#parameters);
      } catch (error) {
        return fail(error as Error);
      }
      this.#client.on('error', (error: NodeJS.ErrnoException) => {
        const message = `The connection to ${this.#description} was lost (${error.code ?? 'closed'}).`;
        this.#destroy(unavailable(`${message} Check that Postgres is running.`, true));
      });
      const handshake = new Handshake(this.#client.connection, this.#parameters, refuse);
      this.#client.connect().then(() => {
        const problem = handshake.finalProblem();
        if (problem) return refuse(problem);
        this.#serverMajor = handshake.serverMajor;
        this.#prelude = statementPrelude(handshake.serverMajor);
        clearTimeout(timer);
        this.#interrupt = undefined;
        resolve();
      }, fail);
    });
  }

  /** The script that starts a transaction under our own settings. */
  begin(mode: string): string {
    return transactionStart(this.#serverMajor, mode);
  }

  /** Runs a statement as a transaction of its own, under our own settings. */
  runAlone(statement: Statement): Promise<StatementResult> {
    return this.run(statement, this.#prelude);
  }

  run(statement: Statement, prelude: string[] = []): Promise<StatementResult> {
    if (this.#fault) return Promise.reject(unavailable(this.#fault.message, false));
    const { signal } = statement;
    if (signal?.aborted) return Promise.reject(cancelledError());
    const running = this.#send(statement, prelude);
    return signal ? this.#cancelOnAbort(running, signal) : running;
  }

  async #cancelOnAbort(running: Promise<StatementResult>, signal: AbortSignal): Promise<StatementResult> {
    let cancelling: Promise<void> | undefined;
    const cancel = (): void => {
      // If no request can be made, the statement runs to its end, and its outcome is still true.
      cancelling = cancelUntilSettled(this.#client!, () => createClient(this.#parameters), running).catch(
        () => {},
      );
    };
    signal.addEventListener('abort', cancel);
    try {
      return await running;
    } finally {
      signal.removeEventListener('abort', cancel);
      await cancelling;
    }
  }

  #send(statement: Statement, prelude: string[]): Promise<StatementResult> {
    const { timeoutMs } = statement;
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
      const batch = new Batch(prelude, statement, (error, result) => {
        if (this.#fault) return;
        if (!error) {
          finish();
          resolve(result);
        } else if ('severity' in error) {
          // Only what follows a report shows whether the session survived it.
          this.#interrupt = () => fail(fromServerReport(error, true));
          client.once('drain', () => fail(fromServerReport(error)));
        }
        // Any other failure is the socket's, and also arrives as an error event.
      });
      client.query(batch);
    });
  }

  async listen(channel: string, wake: (payload?: string) => void): Promise<void> {
    const client = this.#client!;
    client.on('notification', ({ payload }) => wake(payload));
    await this.run({ sql: `LISTEN ${client.escapeIdentifier(channel)}`, timeoutMs: LISTEN_TIMEOUT_MS });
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
