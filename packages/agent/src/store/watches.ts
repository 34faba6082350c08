import type { Glob, Position, Slots } from '@keyfall/sdk/internal';
import type { CurrentStore } from './current.ts';

export interface WatchStatus {
  id: string;
  path: string;
  endpoint: string;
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
}

export interface LeasedWatch extends Position {
  id: string;
  path: string;
  endpoint: string;
  secret: string;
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

export async function listWatches(store: CurrentStore): Promise<WatchStatus[]> {
  const [row] = await store.read<[string, string]>(
    `SELECT keyfall.check_current($1), (
       SELECT coalesce(json_strip_nulls(json_agg(json_build_object(
         'id', id, 'path', path, 'endpoint', endpoint, 'token', token_name, 'backlog', least(queued - delivered, keyfall.max_backlog()), 'delivered', delivered,
         'failures', failures, 'lastError', last_error, 'isServed', coalesce(lease_until > now(), false)
       ) ORDER BY created_at, id)), '[]') FROM keyfall.watches)`,
  );
  return JSON.parse(row![1]);
}

export async function insertWatch(
  store: CurrentStore,
  path: string,
  endpoint: string,
  newSecret: string,
  tokenName: string,
): Promise<{ id: string; secret: string; isNew: boolean }> {
  const [row] = await store.write<[string, string, string]>(
    'SELECT * FROM keyfall.add_watch($1, $2, $3, $4, $5)',
    path,
    endpoint,
    newSecret,
    tokenName,
  );
  const [id, secret, isNew] = row!;
  return { id, secret, isNew: isNew === 't' };
}

export async function deleteWatch(store: CurrentStore, id: string): Promise<void> {
  await store.write('DELETE FROM keyfall.watches WHERE keyfall.begin_node_write($1) AND id = $2', id);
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
    'UPDATE keyfall.watches SET lease_owner = NULL, lease_until = NULL WHERE keyfall.begin_node_write($1) AND lease_owner = $2',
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

/** The next events, with the sequence numbers of the last delivered and the last queued. Nothing without the lease. */
export async function readBacklog(
  store: CurrentStore,
  id: string,
  agentId: string,
): Promise<{ delivered: number; queued: number; deliveries: Delivery[] } | undefined> {
  const [row] = await store.read<[string, string, string]>(
    `SELECT delivered, queued, (
       SELECT coalesce(json_agg(next), '[]') FROM (SELECT id, sequence, event FROM keyfall.deliveries WHERE watch_id = $2 ORDER BY sequence LIMIT 50) AS next
     ) FROM keyfall.watches WHERE keyfall.check_current($1) AND id = $2 AND lease_owner = $3`,
    id,
    agentId,
  );
  return row && { delivered: Number(row[0]), queued: Number(row[1]), deliveries: JSON.parse(row[2]) };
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

export async function recordFailure(store: CurrentStore, id: string, reason: string): Promise<void> {
  await store.write(
    'UPDATE keyfall.watches SET failures = failures + 1, last_error = $3 WHERE keyfall.check_current($1) AND id = $2',
    id,
    reason,
  );
}
