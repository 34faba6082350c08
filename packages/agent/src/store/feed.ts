import {
  type Change,
  type Delta,
  type Position,
  parseInSteps,
  runInSlices,
  type Slots,
} from '@keyfall/sdk/internal';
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
  /** For a revision that is too large for a page, the namespaces that must get its changes from `readChanges`. */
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
  return row![0] === null ? undefined : parse(row![0]!);
}

export interface ChangesPage {
  changes: Change[];
  /** Their size as JSON. */
  bytes: number;
  /** Pass it as `after` for the next page, unless it is null. */
  next: number | null;
}

/** A page of one namespace's changes in one revision. Resolves to nothing if the log does not have them. */
export async function readChanges(
  database: Database,
  { revision, revisionId }: Position,
  namespace: string,
  after = -1,
): Promise<ChangesPage | undefined> {
  const [row] = await database.query(
    'SELECT keyfall.read_changes($1, $2, $3, $4)',
    [String(revision), String(revisionId), namespace, String(after)],
    { timeoutMs: database.patienceMs },
  );
  const json = row![0];
  if (json == null) return undefined;
  const { changes, next } = await parse<{ changes: LoggedChange[]; next: number | null }>(json);
  return { changes: changes.map(toChange), bytes: Buffer.byteLength(json), next };
}

/** Parsing this much takes several milliseconds. */
const MAX_CHARACTERS_PARSED_AT_ONCE = 2 * 2 ** 20;

function parse<Result>(json: string): Result | Promise<Result> {
  if (json.length <= MAX_CHARACTERS_PARSED_AT_ONCE) return JSON.parse(json);
  return runInSlices(parseInSteps(Buffer.from(json))) as Promise<Result>;
}

function toChange([, key, slots, changeSet, json, expiresAt, basedOn]: LoggedChange): Change {
  return {
    key,
    slots,
    changeSet: changeSet || undefined,
    json: json ?? undefined,
    expiresAt: expiresAt ?? undefined,
    basedOn: basedOn ?? undefined,
  };
}

export function deltasByNamespace({ revision, revisionId, changes }: FeedRevision): Map<string, Delta> {
  const deltas = new Map<string, Delta>();
  for (const logged of changes ?? []) {
    const [namespace] = logged;
    const change = toChange(logged);
    const delta = deltas.get(namespace);
    if (delta) delta.changes.push(change);
    else deltas.set(namespace, { revision, revisionId, changes: [change] });
  }
  return deltas;
}
