import type {
  CurrentEntry,
  Domain,
  ErrorData,
  Plan,
  Position,
  Removal,
  Slots,
  Translations,
} from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';
import type { Provenance } from './manifests.ts';

/** What one write does to one namespace. `keyfall.apply_write` reads these fields. */
export interface StorePlan {
  reads?: Plan['reads'] | undefined;
  refusal?: ErrorData | undefined;
  message?: string | undefined;
  domains?: readonly Domain[] | undefined;
  schemas?: Record<string, string>;
  translations?: Translations | undefined;
  drop?: true;
  changes?: Plan['changes'] | undefined;
  /** Asks for the version of the only change. */
  reportsVersion?: true | undefined;
  removal?: Removal | undefined;
  publish?: Plan['publish'];
  upload?: { id: string; parts: number };
  provenance?: Provenance | undefined;
  rollback?: { key: string | undefined; revision: number };
  descriptions?: [key: string, text: string][] | undefined;
}

export interface StoreWrite extends Omit<StorePlan, 'refusal'> {
  /** JSON text, since it may quote a value that jsonb cannot hold. */
  refusal?: string | undefined;
  namespace: string;
  /** The last change to the namespace's own row that the plan knows of. Absent if it should not exist. */
  namespaceRevision: number | undefined;
  requestId: string;
  actor: string;
  /** The revision that it was planned at. */
  since: number;
  /** The span of the database's time by which the plan judged what had expired. */
  clock: { from: number; to: number } | undefined;
  /** For a refusal that stands even if what it read has changed since. */
  isFinal: true | undefined;
  unchangedSince: number | undefined;
}

/** Why the database would not publish a change set: it has no entries, or this one's live entry has changed. */
export type Obstacle =
  { isUnknown: true } | { isUnknown?: undefined; key: string; slots: Slots; live: CurrentEntry | null };

export type Outcome =
  | { late: true }
  | {
      late?: undefined;
      revision: number;
      refusal: string | null;
      obstacle: Obstacle | null;
      changed: number;
      version: Position | null;
    };

export interface Commit {
  storeId: string;
  /** The feed's position, at or before which each write was planned. */
  base: Position;
  /** Each a `StoreWrite`, with its deadline by the database's clock. */
  writes: { json: string; deadline: number }[];
  lockTimeoutMs: number;
  /** How long the writes themselves may take. */
  workMs: number;
  signal: AbortSignal | undefined;
}

export interface CommitResult {
  /** Of the first writes. The others were planned on data that has changed. */
  outcomes: Outcome[];
  /** The head that they left. Absent if the base is not in the log. */
  head?: Position;
}

export async function commitWrites(
  database: Database,
  { storeId, base, writes, lockTimeoutMs, workMs, signal }: Commit,
): Promise<CommitResult> {
  const [row] = await database.query(
    'SELECT keyfall.commit_writes($1, $2, $3, $4, $5)',
    [
      storeId,
      String(base.revision),
      String(base.revisionId),
      String(lockTimeoutMs),
      `[${writes.map(({ json, deadline }) => `{"deadline":${deadline},${json.slice(1)}`).join(',')}]`,
    ],
    { timeoutMs: lockTimeoutMs + workMs + database.patienceMs, signal },
  );
  return JSON.parse(row![0]!);
}

/** The oldest transaction that holds one of the store's locks and is not itself waiting. */
export async function findBlocker(database: Database): Promise<string | undefined> {
  const [row] = await database.query(
    `SELECT l.pid, a.usename, nullif(a.application_name, ''), round(extract(epoch FROM now() - a.xact_start))
     FROM pg_locks l LEFT JOIN pg_stat_activity a USING (pid)
     WHERE l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
       AND l.relation IN ('keyfall.head'::regclass, 'keyfall.entries'::regclass, 'keyfall.namespaces'::regclass)
       AND l.granted AND l.mode <> 'AccessShareLock' AND coalesce(cardinality(pg_blocking_pids(l.pid)), 0) = 0
     ORDER BY a.xact_start LIMIT 1`,
    [],
    { timeoutMs: database.patienceMs },
  );
  if (!row) return undefined;
  const [pid, user, application, seconds] = row;
  if (pid === null) return 'a prepared transaction. Commit it or roll it back; pg_prepared_xacts lists it';
  const facts = [
    user && `user ${user}`,
    application && `application ${application}`,
    seconds && `open for ${seconds} s`,
  ];
  return `the transaction of Postgres process ${pid} (${facts.filter(Boolean).join(', ')}). Finish it, or run SELECT pg_terminate_backend(${pid})`;
}
