import type { MessagePort } from 'node:worker_threads';

/** Parameters and columns travel as text, so that both drivers give the same answers. */
export type Text = string | null;

export interface QueryOptions {
  /** A server that stays silent this long loses its connection. The default is 30 seconds. */
  timeoutMs?: number;
  /**
   * Cancels the statement. The call rejects with SQLSTATE 57014 if that worked, and otherwise ends as usual.
   * The embedded store can only drop a statement that has not begun.
   */
  signal?: AbortSignal | undefined;
}

/** Every method rejects with a `DatabaseError`. */
export interface Session {
  /** Runs one statement. Each row is the list of its columns. */
  query<Row extends Text[] = Text[]>(
    sql: string,
    parameters?: Text[],
    options?: QueryOptions,
  ): Promise<Row[]>;
  /** Runs several statements that take no parameters. */
  execute(script: string, options?: QueryOptions): Promise<void>;
}

/** What another thread needs to reach the same database. A port must be transferred, and serves once. */
export type DatabaseAddress = { url: string } | { port: MessagePort };

export interface Database extends Session {
  /** Says where the data is, without the password. */
  readonly description: string;
  /** The embedded store has no autovacuum, and its one session makes a transaction exclude all others. */
  readonly embedded: boolean;
  /** How long to wait for a short statement before giving the connection up. */
  readonly patienceMs: number;
  /** Commits when `work` resolves and rolls back when it rejects. `mode` follows `BEGIN`; the default is READ COMMITTED. */
  transaction<Result>(mode: string, work: (session: Session) => Promise<Result>): Promise<Result>;
  /** Calls `wake` with each notification's payload, and with none whenever listening starts or resumes. */
  listen(channel: string, wake: (payload?: string) => void): void;
  /** Drops the idle connections, so that the address is looked up anew. */
  reconnect(): void;
  share(): DatabaseAddress;
  /** Repeatable, and returns within a few seconds whatever the server does. */
  close(): Promise<void>;
}
