import { KeyfallError } from '@keyfall/sdk/internal';
import type { Database, Session } from './database.ts';
import { factsOf } from './errors.ts';
import changeLog from './migrations/001/change-log.sql';
import feed from './migrations/001/feed.sql';
import imports from './migrations/001/imports.sql';
import nodes from './migrations/001/nodes.sql';
import operators from './migrations/001/operators.sql';
import restore from './migrations/001/restore.sql';
import rules from './migrations/001/rules.sql';
import tables from './migrations/001/tables.sql';
import writes from './migrations/001/writes.sql';
import { READ_ONLY_STATES } from './states.ts';

/** A released migration never changes. Add another. */
const MIGRATIONS: (() => string)[] = [
  () =>
    [tables, withCaseTable(rules), changeLog, writes, imports, operators, feed, nodes, restore].join('\n'),
];

export const SCHEMA_VERSION: number = MIGRATIONS.length;

const MIGRATION_TIMEOUT_MS = 10 * 60_000;
const OLDEST_SERVER = 150_000;

/** 0 for a database without Keyfall's schema. */
export async function readSchemaVersion(session: Session): Promise<number> {
  const [found] = await session.query(
    "SELECT 1 FROM pg_class WHERE relname = 'migrations' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = 'keyfall')",
  );
  if (!found) return 0;
  const [row] = await session.query('SELECT max(version) FROM keyfall.migrations');
  return checkSchemaVersion(Number(row![0]));
}

export function checkSchemaVersion(version: number): number {
  if (version <= SCHEMA_VERSION) return version;
  throw new KeyfallError(
    'DATABASE_ERROR',
    `The database has schema version ${version}, and this release of Keyfall knows only ${SCHEMA_VERSION}. Upgrade the agent.`,
  );
}

/** Returns the version that it found. An up-to-date schema is only read, so that needs no rights to change it. */
export async function migrate(database: Database): Promise<number> {
  if ((await readSchemaVersion(database)) === SCHEMA_VERSION) return SCHEMA_VERSION;
  try {
    return await database.transaction('ISOLATION LEVEL READ COMMITTED', async (session) => {
      await checkServer(session);
      // Agents that start together take turns, and the later ones find nothing to do.
      await session.query("SELECT pg_advisory_xact_lock(hashtext('keyfall.migrate'))", [], {
        timeoutMs: MIGRATION_TIMEOUT_MS,
      });
      const found = await readSchemaVersion(session);
      if (found === 0) await createSchema(session);
      for (let version = found + 1; version <= SCHEMA_VERSION; version++) {
        await session.execute(MIGRATIONS[version - 1]!(), { timeoutMs: MIGRATION_TIMEOUT_MS });
        await session.query('INSERT INTO keyfall.migrations (version) VALUES ($1)', [String(version)]);
      }
      return found;
    });
  } catch (error) {
    if (!READ_ONLY_STATES.includes(factsOf(error).sqlState)) throw error;
    throw new KeyfallError(
      'READ_ONLY',
      `The schema in ${database.description} needs migrating, and this connection may not change it. Run "keyfall migrate" on the primary, as a role that may.`,
    );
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

/** Gives SQL this runtime's own case mapping, which the SDK compares by. */
function withCaseTable(script: string): string {
  let capitals = '';
  let smallLetters = '';
  for (let code = 0x41; code < 0x20000; code++) {
    const capital = String.fromCodePoint(code);
    const small = capital.toLowerCase();
    if (small === capital || [...small].length > 1) continue;
    capitals += capital;
    smallLetters += small;
  }
  return script.replace('@capitals@', capitals).replace('@small_letters@', smallLetters);
}
