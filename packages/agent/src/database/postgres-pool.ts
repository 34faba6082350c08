import { busyError, cancelledError, closedError } from './errors.ts';
import type { PostgresConnection } from './postgres-connection.ts';

const MAX_CONNECTIONS = 6;

/** Unlike `pg.Pool`, it gives each caller a deadline, and drops its idle connections after a fault. */
export class PostgresPool {
  readonly #create: () => PostgresConnection;
  readonly #leased = new Set<PostgresConnection>();
  readonly #idle: PostgresConnection[] = [];
  /** Callers that wait for a connection, oldest first. Each is woken when it can be served. */
  readonly #waiting = new Set<() => void>();
  #closed = false;

  constructor(create: () => PostgresConnection) {
    this.#create = create;
  }

  acquire(timeoutMs: number, signal?: AbortSignal): Promise<PostgresConnection> {
    if (signal?.aborted) return Promise.reject(cancelledError());
    if (this.#leased.size < MAX_CONNECTIONS) return this.#lease(timeoutMs);
    const deadline = performance.now() + timeoutMs;
    return new Promise((resolve, reject) => {
      const stopWaiting = () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        this.#waiting.delete(serve);
      };
      const giveUp = () => {
        stopWaiting();
        reject(signal?.aborted ? cancelledError() : busyError(timeoutMs, false));
      };
      const timer = setTimeout(giveUp, timeoutMs);
      signal?.addEventListener('abort', giveUp);
      const serve = () => {
        stopWaiting();
        resolve(this.#lease(Math.max(1, deadline - performance.now())));
      };
      this.#waiting.add(serve);
    });
  }

  release(connection: PostgresConnection): void {
    this.#leased.delete(connection);
    // What broke this connection has probably broken the idle ones, and each would cost a timeout to find out.
    if (connection.broken) this.dropIdle();
    if (connection.reusable) this.#idle.push(connection);
    else connection.close();
    this.#waiting.values().next().value?.();
  }

  close(): void {
    this.#closed = true;
    this.dropIdle();
    for (const connection of this.#leased) connection.close();
    this.#leased.clear();
    for (const serve of this.#waiting) serve();
  }

  async #lease(timeoutMs: number): Promise<PostgresConnection> {
    if (this.#closed) throw closedError(false);
    if (this.#idle.at(-1)?.broken) this.dropIdle();
    const idle = this.#idle.pop();
    const connection = idle ?? this.#create();
    this.#leased.add(connection);
    try {
      if (!idle) await connection.connect(timeoutMs);
      return connection;
    } catch (error) {
      this.release(connection);
      throw error;
    }
  }

  dropIdle(): void {
    for (const connection of this.#idle.splice(0)) connection.close();
  }
}
