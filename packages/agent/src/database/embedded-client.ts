import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { errorFromData } from '@keyfall/sdk/internal';
import type { Database, DatabaseAddress, Session } from './database.ts';
import { claim, nowMs, type Reply, type Request } from './embedded-messages.ts';
import { busyError, cancelledError, closedError, type DatabaseError, unavailable } from './errors.ts';
import {
  type Lease,
  runTransaction,
  type Statement,
  type StatementResult,
  StatementSession,
} from './session.ts';

interface Call {
  resolve(outcome: StatementResult): void;
  reject(error: Error): void;
  timer: NodeJS.Timeout;
}

function stoppedError(sent: boolean): DatabaseError {
  return unavailable(
    'The embedded database has stopped. Check the free disk space and restart the agent.',
    sent,
  );
}

/** Reaches the embedded database's thread through one port. */
export class EmbeddedClient extends StatementSession implements Database {
  readonly description: string;
  readonly embedded = true;
  /** It cannot fall silent, but its one session may be busy with an import. */
  readonly patienceMs = 3_600_000;
  readonly #port: MessagePort;
  readonly #calls = new Map<number, Call>();
  readonly #listeners: { channel: string; wake: (payload?: string) => void }[] = [];
  #lastId = 0;
  #endedWith?: (sent: boolean) => DatabaseError;

  constructor(port: MessagePort, description = 'embedded Postgres') {
    super();
    this.description = description;
    this.#port = port;
    port.on('message', (reply: Reply) => this.#receive(reply));
    port.on('close', () => this.#end(stoppedError));
  }

  protected run({ signal, ...statement }: Statement, lease?: number): Promise<StatementResult> {
    if (this.#endedWith) return Promise.reject(this.#endedWith(false));
    if (signal?.aborted) return Promise.reject(cancelledError());
    const id = ++this.#lastId;
    const { timeoutMs } = statement;
    const ticket = signal && new Int32Array(new SharedArrayBuffer(4));
    const outcome = new Promise<StatementResult>((resolve, reject) => {
      this.#send({ type: 'run', id, statement, lease, ticket, deadlineMs: nowMs() + timeoutMs });
      const timer = setTimeout(() => this.#take(id)?.reject(busyError(timeoutMs, true)), timeoutMs);
      this.#calls.set(id, { resolve, reject, timer });
    });
    if (!ticket) return outcome;
    const drop = (): void => {
      if (claim(ticket)) this.#take(id)?.reject(cancelledError());
    };
    signal.addEventListener('abort', drop);
    return outcome.finally(() => signal.removeEventListener('abort', drop));
  }

  transaction<Result>(mode: string, work: (session: Session) => Promise<Result>): Promise<Result> {
    const id = ++this.#lastId;
    let fault: DatabaseError | undefined;
    const lease: Lease = {
      run: async (statement) => {
        if (fault) throw unavailable(fault.message, false);
        return this.run(statement, id).catch((error: DatabaseError) => {
          // A statement that timed out may or may not have run, so its transaction must never commit.
          if (error.code === 'DATABASE_UNAVAILABLE') fault = error;
          throw error;
        });
      },
      release: () => this.#send({ type: 'release', lease: id }),
    };
    return runTransaction(lease, `BEGIN ${mode}`, work);
  }

  listen(channel: string, wake: (payload?: string) => void): void {
    this.#listeners.push({ channel, wake });
    this.#send({ type: 'listen', channel });
  }

  /** There is only the one session. */
  reconnect(): void {}

  share(): DatabaseAddress {
    const { port1, port2 } = new MessageChannel();
    if (this.#endedWith) port1.close();
    else this.#send({ type: 'attach', port: port1 }, [port1]);
    return { port: port2 };
  }

  async close(): Promise<void> {
    this.#end(closedError);
    this.#port.close();
  }

  #send(request: Request, transfer?: MessagePort[]): void {
    this.#port.postMessage(request, transfer);
  }

  #receive(reply: Reply): void {
    if (reply.type === 'done') this.#take(reply.id)?.resolve(reply.outcome);
    else if (reply.type === 'failed') this.#take(reply.id)?.reject(errorFromData(reply.error));
    else for (const { channel, wake } of this.#listeners) if (channel === reply.channel) wake(reply.payload);
  }

  #take(id: number): Call | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    clearTimeout(call?.timer);
    return call;
  }

  #end(reason: (sent: boolean) => DatabaseError): void {
    this.#endedWith ??= reason;
    this.#listeners.length = 0;
    for (const id of this.#calls.keys()) this.#take(id)?.reject(reason(true));
  }
}
