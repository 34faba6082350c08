// A migration changes tables that other agents are using. While it waits for a table, Postgres queues every
// later statement on that table behind it. So it asks only when the way looks clear, and gives up quickly.
import { setTimeout as sleep } from 'node:timers/promises';
import { KeyfallError } from '@keyfall/sdk/internal';
import type { Session } from './database.ts';

const POLL_MS = 100;
const REPORT_AFTER_MS = 2000;

const TABLES = "FROM pg_class WHERE relnamespace = 'keyfall'::regnamespace AND relkind = 'r'";

export async function ownsTables(session: Session): Promise<boolean> {
  const others = await session.query(`SELECT ${TABLES} AND NOT pg_has_role(relowner, 'USAGE')`);
  return others.length === 0;
}

/** Waits, holding no lock, until the transactions that use a table at this moment have ended. */
export async function outwaitTransactions(
  session: Session,
  deadline: number,
  report: (message: string) => void,
): Promise<void> {
  const reportAt = performance.now() + REPORT_AFTER_MS;
  let isReported = false;
  let holders = await readHolders(session);
  while (holders.size > 0) {
    const who = [...holders.values()].join(', ');
    if (performance.now() > deadline) throw migrationBlocked(`the transaction of ${who}`);
    if (!isReported && performance.now() > reportAt) {
      report(`The migration is waiting for the transaction of ${who} to end.`);
      isReported = true;
    }
    await sleep(POLL_MS);
    const current = await readHolders(session);
    holders = new Map([...holders].filter(([transaction]) => current.has(transaction)));
  }
}

/** Who runs each transaction, by its id. */
async function readHolders(session: Session): Promise<Map<string, string>> {
  const rows = await session.query<[string, string]>(
    `SELECT virtualtransaction, coalesce('Postgres process ' || pid, 'an entry of pg_prepared_xacts') FROM pg_locks
     WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
       AND relation IN (SELECT oid ${TABLES}) AND granted`,
  );
  return new Map(rows);
}

/**
 * Takes every table at once, so that the migration never waits again. One statement's timeout bounds the
 * whole wait. It is shorter than `deadlock_timeout`, so in a deadlock this side gives way, not a writer.
 */
export async function lockTables(session: Session, attempt: number): Promise<void> {
  // An agent's write begins with the head, and plain SQL with the entries. Either order can lose to a steady
  // stream of the other kind.
  const first = attempt % 2 === 0 ? 'head' : 'entries';
  const [row] = await session.query(
    `SELECT string_agg(format('keyfall.%I', relname), ', ' ORDER BY relname <> $1, oid) ${TABLES}`,
    [first],
  );
  await session.query(
    `SELECT set_config('statement_timeout', greatest(1, least(500, setting::integer / 2))::text, true)
     FROM pg_settings WHERE name = 'deadlock_timeout'`,
  );
  await session.execute(`LOCK TABLE ${row![0]} IN ACCESS EXCLUSIVE MODE`);
  // If this agent freezes, it must not keep everybody out for long.
  await session.execute(
    "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '30s'",
  );
}

export function migrationBlocked(obstacle: string): KeyfallError {
  return new KeyfallError(
    'WRITE_BLOCKED',
    `The schema could not be migrated, and is unchanged. It waited for ${obstacle}. Try again once that has ended.`,
  );
}
