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

export async function readNode(store: CurrentStore, path: string): Promise<StoredNode | undefined> {
  const [row] = await store.read<[Text, string, string, ConfigurationFormat | null]>(
    'SELECT * FROM keyfall.read_node($1, $2)',
    path,
  );
  const [id, version, hex, format] = row!;
  return id === null
    ? undefined
    : { id, version, data: Buffer.from(hex, 'hex'), format: format ?? undefined };
}

/** Each is a list of versions, in which `*` is any. */
export interface Conditions {
  ifMatch?: string[] | undefined;
  ifNoneMatch?: string[] | undefined;
}

export interface NodeWrite extends Conditions {
  path: string;
  /** Without it, the node is deleted. */
  data?: Buffer;
  format?: ConfigurationFormat;
  ttlSeconds?: number | undefined;
}

export interface NodeOutcome {
  action: 'create' | 'update' | 'delete' | 'missing' | 'conflict' | 'full';
  id: string;
  version: string | undefined;
}

export async function writeNode(
  store: CurrentStore,
  write: NodeWrite,
  maxNodes: number,
): Promise<NodeOutcome> {
  const [row] = await store.write<[NodeOutcome['action'], string, Text]>(
    "SELECT * FROM keyfall.write_node($1, $2, decode($3, 'hex'), $4, $5, $6, $7, $8)",
    write.path,
    write.data?.toString('hex') ?? null,
    write.format ?? null,
    write.ttlSeconds?.toString() ?? null,
    JSON.stringify(write.ifMatch) ?? null,
    JSON.stringify(write.ifNoneMatch) ?? null,
    String(maxNodes),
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

export interface NodeSummary {
  id: string;
  path: string;
  format?: ConfigurationFormat;
}

/** The check stands apart, so that it also runs when there are no rows. */
async function listNodes(
  store: CurrentStore,
  condition: string,
  ...parameters: string[]
): Promise<NodeSummary[]> {
  const [row] = await store.read<[string, string]>(
    `SELECT keyfall.check_current($1), (
       SELECT coalesce(json_strip_nulls(json_agg(json_build_object('id', id, 'path', path, 'format', format) ORDER BY path)), '[]')
       FROM keyfall.nodes WHERE ${condition} AND coalesce(expires_at > clock_timestamp(), true))`,
    ...parameters,
  );
  return JSON.parse(row![1]);
}

export function listNodesUnder(store: CurrentStore, prefix: string): Promise<NodeSummary[]> {
  return listNodes(store, 'path BETWEEN $2 AND keyfall.last_key($2)', prefix);
}

export function listLabelled(store: CurrentStore, kind: LabelKind, name: string): Promise<NodeSummary[]> {
  return listNodes(
    store,
    'path IN (SELECT path FROM keyfall.labels WHERE kind = $2 AND name = $3)',
    kind,
    name,
  );
}
