import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { KeyfallError } from '@keyfall/sdk/internal';
import type { Database, Session } from './database.ts';
import { CANCELLED, factsOf } from './errors.ts';
import { readCommonGrants } from './migration-grants.ts';
import { lockTables, migrationBlocked, outwaitTransactions, ownsTables } from './migration-lock.ts';
import { functionsScript, MIGRATIONS, SCHEMA_VERSION } from './schema.ts';
import { READ_ONLY_STATES, RETRYABLE_STATES } from './states.ts';

const MIGRATION_TIMEOUT_MS = 10 * 60_000;
/** Between two tries for the tables, so that the statements which queued behind the first get through. */
const PAUSE_MS = [500, 1500] as const;
const OLDEST_SERVER = 150_000;

/** 0 for a database without Keyfall's schema. */
export async function readSchemaVersion(session: Session): Promise<number> {
  const [found] = await session.query(
    "SELECT 1 FROM pg_class WHERE relname = 'migrations' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = 'keyfall')",
  );
  if (!found) return 0;
  // Read as JSON, since schema 1 has no such column.
  const [row] = await session.query(
    "SELECT max(version), max((to_jsonb(m) ->> 'needs_version')::integer) FROM keyfall.migrations m",
  );
  checkNeededVersion(Number(row![1]));
  return Number(row![0]);
}

/** Takes the oldest schema that an agent must know in order to work with the database's. */
export function checkNeededVersion(version: number): void {
  if (version <= SCHEMA_VERSION) return;
  throw new KeyfallError(
    'DATABASE_ERROR',
    `The database needs an agent that knows schema version ${version}, and this release of Keyfall knows only ${SCHEMA_VERSION}. Upgrade the agent.`,
  );
}

/**
 * Returns the version that it found. An up-to-date schema is only read, so that needs no rights to change it.
 * `report` hears of a long wait.
 */
export async function migrate(
  database: Database,
  report: (message: string) => void = () => {},
): Promise<number> {
  const deadline = performance.now() + MIGRATION_TIMEOUT_MS;
  for (let attempt = 0; performance.now() < deadline; attempt++) {
    const current = await readSchemaVersion(database);
    if (current >= SCHEMA_VERSION) return current;
    if (current > 0 && !database.embedded) {
      // A role that is bound to fail must not lock the others out first.
      if (!(await ownsTables(database))) throw mayNotMigrate(database);
      await outwaitTransactions(database, deadline, report);
    }
    try {
      return await migrateOnce(database, attempt);
    } catch (error) {
      const { sqlState } = factsOf(error);
      if (READ_ONLY_STATES.includes(sqlState)) throw mayNotMigrate(database);
      if (![CANCELLED, ...RETRYABLE_STATES].includes(sqlState)) throw error;
    }
    await sleep(randomInt(...PAUSE_MS));
  }
  throw migrationBlocked('a pause between long transactions');
}

function migrateOnce(database: Database, attempt: number): Promise<number> {
  return database.transaction('', async (session) => {
    await checkServer(session);
    // Agents that start together take turns, and the later ones find nothing to do.
    await session.query("SELECT pg_advisory_xact_lock(hashtext('keyfall.migrate'))", [], {
      timeoutMs: MIGRATION_TIMEOUT_MS,
    });
    const found = await readSchemaVersion(session);
    if (found >= SCHEMA_VERSION) return found;
    if (found === 0) await createSchema(session);
    else if (!database.embedded) await lockTables(session, attempt);
    await applyMigrations(session, found);
    return found;
  });
}

function mayNotMigrate(database: Database): KeyfallError {
  return new KeyfallError(
    'READ_ONLY',
    `The schema in ${database.description} needs migrating, and this connection may not change it. Run "keyfall migrate" on the primary, as a role that may.`,
  );
}

async function applyMigrations(session: Session, found: number): Promise<void> {
  const due = MIGRATIONS.slice(found);
  const grants = await readCommonGrants(session);
  for (const script of [...due.map(({ script }) => script), functionsScript(), grants])
    await session.execute(script, { timeoutMs: MIGRATION_TIMEOUT_MS });
  for (const [index, { needsVersion }] of due.entries()) {
    await session.query('INSERT INTO keyfall.migrations (version, needs_version) VALUES ($1, $2)', [
      String(found + index + 1),
      String(needsVersion),
    ]);
  }
}

async function createSchema(session: Session): Promise<void> {
  // Even IF NOT EXISTS needs the right to create schemas, which a role that was given this one may lack.
  const [exists] = await session.query("SELECT 1 FROM pg_namespace WHERE nspname = 'keyfall'");
  if (!exists) await session.execute('CREATE SCHEMA keyfall');
  await session.execute(
    'CREATE TABLE IF NOT EXISTS keyfall.migrations (version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())',
  );
}

async function checkServer(session: Session): Promise<void> {
  const [row] = await session.query(
    "SELECT current_setting('server_version_num'), current_setting('server_encoding')",
  );
  const [version, encoding] = row!;
  if (Number(version) < OLDEST_SERVER) {
    throw new KeyfallError('DATABASE_ERROR', 'Keyfall needs Postgres 15 or later. Upgrade the server.');
  }
  if (encoding !== 'UTF8') {
    throw new KeyfallError(
      'DATABASE_ERROR',
      `The database's encoding is ${encoding}. Use one created with ENCODING 'UTF8'.`,
    );
  }
}
