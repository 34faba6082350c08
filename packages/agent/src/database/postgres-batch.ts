import type { Connection, Submittable } from 'pg';
import type { Text } from './database.ts';
import type { Statement, StatementResult } from './session.ts';

/**
 * Sends a prelude and a statement in one write, and keeps only the statement's result. They share one
 * Sync message, which makes them one transaction, also for PgBouncer. `pg` calls the `handle` methods.
 */
export class Batch implements Submittable {
  readonly #prelude: string[];
  readonly #statement: Statement;
  readonly #done: (error: Error | undefined, result: StatementResult) => void;
  readonly #result: StatementResult = { rows: [] };
  #completed = 0;

  constructor(
    prelude: string[],
    statement: Statement,
    done: (error: Error | undefined, result: StatementResult) => void,
  ) {
    this.#prelude = prelude;
    this.#statement = statement;
    this.#done = done;
  }

  submit(connection: Connection): void {
    const { sql, parameters } = this.#statement;
    if (!parameters) {
      connection.query([...this.#prelude, sql].join('; '));
      return;
    }
    const send = (text: string, values: Text[]): void => {
      connection.parse({ name: '', text, types: [] }, true);
      connection.bind({ values }, true);
      connection.execute(null, true);
    };
    connection.stream.cork();
    for (const text of this.#prelude) send(text, []);
    send(sql, parameters);
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription(): void {}

  handleEmptyQuery(): void {}

  handleDataRow({ fields }: { fields: Text[] }): void {
    if (this.#statement.parameters && this.#completed === this.#prelude.length)
      this.#result.rows.push(fields);
  }

  handleCommandComplete({ text }: { text: string }): void {
    this.#completed++;
    this.#result.command = text;
  }

  handleError(error: Error): void {
    this.#done(error, this.#result);
  }

  handleReadyForQuery(): void {
    this.#done(undefined, this.#result);
  }
}
