import { KeyfallError, outcomeUnknown } from '@keyfall/sdk/internal';
import type { Database, Text } from '../database/database.ts';
import { DatabaseError } from '../database/errors.ts';
import {
  AT_CAPACITY,
  LOCK_TIMEOUT,
  NOT_CURRENT_STORE,
  READ_ONLY_STATES,
  RETRYABLE_STATES,
} from '../database/states.ts';

/** Nothing was written, and another try may succeed. */
const PASSING_STATES = [NOT_CURRENT_STORE, LOCK_TIMEOUT, ...RETRYABLE_STATES];

export function readOnly(): KeyfallError {
  return new KeyfallError(
    'READ_ONLY',
    "This agent's database role may only read. Write through an agent whose role may write.",
  );
}

/** Runs statements that must see the current store or fail. Each gets the store's id as `$1`. */
export class CurrentStore {
  private readonly database: Database;
  private readonly source: {
    readonly storeId: string | undefined;
    readonly problem: KeyfallError | undefined;
  };

  constructor(database: Database, source: CurrentStore['source']) {
    this.database = database;
    this.source = source;
  }

  read<Row extends Text[]>(sql: string, ...parameters: Text[]): Promise<Row[]> {
    return this.run(sql, parameters, false);
  }

  write<Row extends Text[]>(sql: string, ...parameters: Text[]): Promise<Row[]> {
    return this.run(sql, parameters, true);
  }

  private async run<Row extends Text[]>(sql: string, parameters: Text[], isWrite: boolean): Promise<Row[]> {
    const { database, source } = this;
    if (source.problem) throw source.problem;
    try {
      return await database.query<Row>(sql, [source.storeId ?? null, ...parameters], {
        timeoutMs: database.patienceMs,
      });
    } catch (error) {
      if (!(error instanceof DatabaseError)) throw error;
      const { sqlState = '', code, message, sent } = error;
      if (PASSING_STATES.includes(sqlState))
        throw new KeyfallError('DATABASE_UNAVAILABLE', `${message} Try again.`);
      if (sqlState === AT_CAPACITY) throw new KeyfallError('CAPACITY_EXCEEDED', message);
      if (isWrite && READ_ONLY_STATES.includes(sqlState)) throw readOnly();
      throw isWrite && sent && code === 'DATABASE_UNAVAILABLE' ? outcomeUnknown(error) : error;
    }
  }
}
