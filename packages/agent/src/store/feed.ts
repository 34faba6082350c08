import type { Change, Delta, Position, Slots } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';

/** A namespace's row, without its domains, which come with its snapshot. */
export interface NamespaceRow {
  name: string;
  id: string;
  /** JSON text by glob. */
  schemas: Record<string, string>;
  revision: number;
  domainsRevision: number;
}

type LoggedChange = [
  namespace: string,
  key: string,
  slots: Slots,
  changeSet: string,
  json: string | null,
  expiresAt: number | null,
  basedOn: number | null,
];

export interface FeedRevision extends Position {
  changes: LoggedChange[] | null;
  /** The namespaces that must be loaded afresh, because the revision is too large for a delta. */
  tooLargeFor: string[] | null;
}

export interface FeedPage {
  storeId: string;
  schemaVersion: number;
  head: Position;
  now: number;
  isStandby: boolean;
  canWrite: boolean;
  /** Whether the position that was asked from is in the log. */
  isKnown: boolean;
  /** Present if it may have changed. */
  catalog: NamespaceRow[] | null;
  revisions: FeedRevision[];
}

/** Resolves to nothing if the store has lost its head row. */
export async function readFeed(
  database: Database,
  after: Position,
  only?: { namespace: string; until: number },
): Promise<FeedPage | undefined> {
  const [row] = await database.query(
    'SELECT keyfall.read_feed($1, $2, $3, $4)',
    [
      String(after.revision),
      String(after.revisionId),
      String(only?.until ?? Number.MAX_SAFE_INTEGER),
      only?.namespace ?? null,
    ],
    { timeoutMs: database.patienceMs },
  );
  return row![0] === null ? undefined : JSON.parse(row![0]!);
}

export function deltasByNamespace({ revision, revisionId, changes }: FeedRevision): Map<string, Delta> {
  const deltas = new Map<string, Delta>();
  for (const [namespace, key, slots, changeSet, json, expiresAt, basedOn] of changes ?? []) {
    const change: Change = {
      key,
      slots,
      changeSet: changeSet || undefined,
      json: json ?? undefined,
      expiresAt: expiresAt ?? undefined,
      basedOn: basedOn ?? undefined,
    };
    const delta = deltas.get(namespace);
    if (delta) delta.changes.push(change);
    else deltas.set(namespace, { revision, revisionId, changes: [change] });
  }
  return deltas;
}
