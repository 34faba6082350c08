import type { Text } from '../database/database.ts';
import type { CurrentStore } from './current.ts';

export type ConfigurationFormat = 'json' | 'yaml' | 'xml' | 'string';
export type LabelKind = 'tag' | 'link';

export interface StoredNode {
  id: string;
  version: string;
  data: Buffer;
  format: ConfigurationFormat | undefined;
}

/** A node that was written with a token is `closed` to a caller without one. */
export async function readNode(
  store: CurrentStore,
  path: string,
  hasToken: boolean,
): Promise<StoredNode | 'closed' | undefined> {
  const [row] = await store.read<[Text, Text, string, ConfigurationFormat | null]>(
    'SELECT * FROM keyfall.read_node($1, $2, $3)',
    path,
    String(hasToken),
  );
  const [id, version, hex, format] = row!;
  if (id === null) return undefined;
  if (version === null) return 'closed';
  return { id, version, data: Buffer.from(hex, 'hex'), format: format ?? undefined };
}

/** Each is a list of versions, in which `*` is any. */
export interface Conditions {
  ifMatch?: string[] | undefined;
  ifNoneMatch?: string[] | undefined;
}

export interface NodeContent {
  /** Without it, the node is deleted. */
  data?: Buffer;
  format?: ConfigurationFormat;
  ttlSeconds?: number | undefined;
}

export interface NodeWrite extends NodeContent, Conditions {
  path: string;
  hasToken: boolean;
  /** Whether the outcome is `missing` if there is no node, whatever the conditions say. */
  mustExist: boolean;
}

export interface NodeOutcome {
  action: 'create' | 'update' | 'delete' | 'missing' | 'closed' | 'conflict' | 'full';
  id: string;
  version: string | undefined;
}

export async function writeNode(
  store: CurrentStore,
  write: NodeWrite,
  maxNodes: number,
): Promise<NodeOutcome> {
  const [row] = await store.write<[NodeOutcome['action'], string, Text]>(
    "SELECT * FROM keyfall.write_node($1, $2, decode($3, 'hex'), $4, $5, $6, $7, $8, $9, $10)",
    write.path,
    write.data?.toString('hex') ?? null,
    write.format ?? null,
    write.ttlSeconds?.toString() ?? null,
    JSON.stringify(write.ifMatch) ?? null,
    JSON.stringify(write.ifNoneMatch) ?? null,
    String(maxNodes),
    String(write.hasToken),
    String(write.mustExist),
  );
  const [action, id, version] = row!;
  return { action, id, version: version ?? undefined };
}

export async function deleteExpiredNodes(store: CurrentStore): Promise<number> {
  const [row] = await store.write('SELECT keyfall.delete_expired_nodes($1)');
  return Number(row![0]);
}

/** Resolves to the node's labels of that kind afterwards, or to nothing if there is no node. */
export async function labelNode(
  store: CurrentStore,
  path: string,
  kind: LabelKind,
  names: string[],
  isAdding: boolean,
): Promise<string[] | undefined> {
  const [row] = await store.write(
    'SELECT keyfall.label_node($1, $2, $3, $4, $5)',
    path,
    kind,
    JSON.stringify(names),
    String(isAdding),
  );
  return JSON.parse(row![0] ?? 'null') ?? undefined;
}

export type NodeRow = [path: string, id: string, format: ConfigurationFormat | null];
export type MemberRow = [...NodeRow, label: string];

/** Small enough that a page of the longest paths holds the thread for only a moment. */
const PAGE_ROWS = 1000;

/** Each page is its own statement, so a slow reader holds no connection. A row that stays shows exactly once. */
async function* pagesOf<Row>(readAfter: (last: Row | undefined) => Promise<Row[]>): AsyncGenerator<Row[]> {
  let page: Row[] = [];
  do {
    page = await readAfter(page.at(-1));
    if (page.length > 0) yield page;
  } while (page.length === PAGE_ROWS);
}

/** The nodes at or below the path `scope`, by path. */
export function listNodes(store: CurrentStore, scope: string): AsyncGenerator<NodeRow[]> {
  return pagesOf<NodeRow>((last) =>
    store.read(`SELECT * FROM keyfall.list_nodes($1, $2, $3, ${PAGE_ROWS})`, scope, last?.[0] ?? ''),
  );
}

/** The members at or below `scope` of one tag or link, or of all, by label and path. */
export function listLabelled(
  store: CurrentStore,
  kind: LabelKind,
  scope: string,
  name?: string,
): AsyncGenerator<MemberRow[]> {
  return pagesOf<MemberRow>((last) =>
    store.read(
      `SELECT * FROM keyfall.list_labelled($1, $2, $3, $4, $5, $6, ${PAGE_ROWS})`,
      kind,
      scope,
      last?.[3] ?? name ?? '',
      last?.[0] ?? '',
      name ?? null,
    ),
  );
}
