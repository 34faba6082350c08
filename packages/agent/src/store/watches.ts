import type { Glob, Position, Slots } from '@keyfall/sdk/internal';
import type { CurrentStore } from './current.ts';
import type { StoredToken } from './tokens.ts';

/** What tells one watch from another. */
export interface WatchAddress {
  path: string;
  /** Whether it also hears of every node below its path. */
  coversBelow: boolean;
  endpoint: string;
}

export interface WatchStatus extends WatchAddress {
  id: string;
  /** The name of the token that it belongs to. */
  token: string;
  /** Events that wait for the endpoint. */
  backlog: number;
  /** The sequence number of the last event that it took. */
  delivered: number;
  /** Tries that have failed since then. */
  failures: number;
  lastError?: string;
  /** Whether an agent holds its lease. None does unless one allows its origin. */
  isServed: boolean;
  /** Its endpoint answered 410, and gets nothing more until the watch is added again. */
  isGone: boolean;
  /** Until when the endpoint has asked to be left alone. */
  retryAt?: string;
}

export interface LeasedWatch extends Position {
  id: string;
  path: string;
  endpoint: string;
  secret: string;
  /** 0 while the endpoint has asked for a pause. */
  backlog: number;
  leaseMs: number;
}

/** As `keyfall.deliveries` holds it. */
export interface QueuedEvent {
  action: 'create' | 'update' | 'delete' | 'gap';
  path: string;
  time: number;
  hex?: string;
  json?: string;
  pattern?: Slots;
}

export interface Delivery {
  id: string;
  sequence: number;
  event: QueuedEvent;
}

export interface Backlog {
  /** The sequence numbers of the last event delivered, and of the last queued. */
  delivered: number;
  queued: number;
  deliveries: Delivery[];
  /** The database's time. */
  now: number;
}

export interface DeliveryFailure {
  reason: string;
  isGone?: boolean;
  /** What `Retry-After` asks for: a pause, or a time on the database's clock. */
  pauseMs?: number;
  retryAt?: number;
}

/** A mistaken `Retry-After` must not silence a watch for good. */
const LONGEST_PAUSE_MS = 3_600_000;

export async function listWatches(store: CurrentStore): Promise<WatchStatus[]> {
  const [row] = await store.read<[string, string]>(
    `SELECT keyfall.check_current($1), (
       SELECT coalesce(json_strip_nulls(json_agg(json_build_object(
         'id', id, 'path', path, 'endpoint', endpoint, 'token', token_name, 'backlog', least(queued - delivered, keyfall.max_backlog()), 'delivered', delivered,
         'failures', failures, 'lastError', last_error, 'isServed', coalesce(lease_until > now(), false),
         'coversBelow', covers_below, 'isGone', is_gone,
         'retryAt', CASE WHEN retry_at > now() THEN to_char(retry_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') END
       ) ORDER BY created_at, id)), '[]') FROM keyfall.watches)`,
  );
  return JSON.parse(row![1]);
}

export async function insertWatch(
  store: CurrentStore,
  { path, coversBelow, endpoint }: WatchAddress,
  newSecret: string,
  token: StoredToken,
): Promise<{ id: string; secret: string; isNew: boolean }> {
  const [row] = await store.write<[string, string, string]>(
    'SELECT * FROM keyfall.add_watch($1, $2, $3, $4, $5, $6, $7)',
    path,
    endpoint,
    newSecret,
    token.name,
    token.hash,
    String(coversBelow),
  );
  const [id, secret, isNew] = row!;
  return { id, secret, isNew: isNew === 't' };
}

/** Resolves to false if there is no such watch. */
export async function deleteWatch(store: CurrentStore, id: string): Promise<boolean> {
  const rows = await store.write(
    'DELETE FROM keyfall.watches WHERE keyfall.begin_node_write($1) AND id = $2 RETURNING id',
    id,
  );
  return rows.length > 0;
}

export async function claimWatches(
  store: CurrentStore,
  agentId: string,
  origins: readonly string[],
  leaseMs: number,
): Promise<LeasedWatch[]> {
  const [row] = await store.write<[string]>(
    'SELECT keyfall.claim_watches($1, $2, $3, $4)',
    agentId,
    JSON.stringify(origins),
    `${leaseMs} ms`,
  );
  return JSON.parse(row![0]);
}

export async function releaseWatches(store: CurrentStore, agentId: string): Promise<void> {
  await store.write(
    `UPDATE keyfall.watches SET lease_owner = NULL, lease_until = NULL WHERE id = ANY (ARRAY(
       SELECT id FROM keyfall.watches WHERE keyfall.begin_node_write($1) AND lease_owner = $2 ORDER BY id FOR NO KEY UPDATE))`,
    agentId,
  );
}

export async function collectChanges(
  store: CurrentStore,
  id: string,
  namespace: string,
  glob: Glob,
): Promise<void> {
  await store.write(
    'SELECT keyfall.collect_changes($1, $2, $3, $4, $5)',
    id,
    namespace,
    glob.text,
    String(glob.isPrefix),
  );
}

/** The next events. Nothing without the lease, or while the endpoint has asked for a pause. */
export async function readBacklog(
  store: CurrentStore,
  id: string,
  agentId: string,
  count: number,
): Promise<Backlog | undefined> {
  const [row] = await store.read<[string]>(
    `SELECT json_build_object('delivered', delivered, 'queued', queued, 'now', keyfall.to_ms(clock_timestamp()), 'deliveries', (
       SELECT coalesce(json_agg(next), '[]') FROM (SELECT id, sequence, event FROM keyfall.deliveries WHERE watch_id = $2 ORDER BY sequence LIMIT $4) AS next
     )) FROM keyfall.watches WHERE keyfall.check_current($1) AND id = $2 AND lease_owner = $3 AND coalesce(retry_at <= now(), true)`,
    id,
    agentId,
    String(count),
  );
  return row && JSON.parse(row[0]);
}

/** Resolves to whether the watch is still this agent's. */
export async function acknowledge(
  store: CurrentStore,
  id: string,
  agentId: string,
  sequence: number,
): Promise<boolean> {
  const rows = await store.write(
    `WITH taken AS (
       UPDATE keyfall.watches SET delivered = $4, failures = 0, last_error = NULL
       WHERE keyfall.check_current($1) AND id = $2 AND lease_owner = $3 AND delivered < $4 AND queued >= $4 RETURNING id
     ), cleared AS (DELETE FROM keyfall.deliveries WHERE watch_id = (SELECT id FROM taken) AND sequence <= $4)
     SELECT id FROM taken`,
    id,
    agentId,
    String(sequence),
  );
  return rows.length > 0;
}

/** A watch that is gone loses its lease, and no agent takes it again. */
export async function recordFailure(
  store: CurrentStore,
  id: string,
  sequence: number,
  { reason, isGone = false, pauseMs, retryAt }: DeliveryFailure,
): Promise<void> {
  await store.write(
    `UPDATE keyfall.watches SET failures = failures + 1, last_error = $4, is_gone = is_gone OR $5,
       lease_owner = CASE WHEN NOT $5 THEN lease_owner END, lease_until = CASE WHEN NOT $5 THEN lease_until END,
       retry_at = now() + interval '1 ms' * least(${LONGEST_PAUSE_MS}, greatest(0, $6::float8, $7::float8 - keyfall.to_ms(now())))
     WHERE keyfall.check_current($1) AND id = $2 AND delivered < $3`,
    id,
    String(sequence),
    reason,
    String(isGone),
    pauseMs?.toString() ?? null,
    retryAt?.toString() ?? null,
  );
}
