/** A `json` column travels as a string, which keeps its exact text. */
type ColumnType =
  'text' | 'text[]' | 'uuid' | 'integer' | 'bigint' | 'timestamptz' | 'json' | 'jsonb' | 'bytea' | 'boolean';

export interface DumpTable {
  name: string;
  /** Those left out are filled in by the store that is restored to. */
  columns: Record<string, ColumnType>;
  /** The format version that brought the table, and that of each later column. Both default to 1. */
  since?: number;
  columnsSince?: Record<string, number>;
  order: string;
  isHistory?: true;
  /** Its rows for ephemeral nodes are dumped only on request. A restore without them leaves the store's own. */
  hasNodePaths?: true;
  /** A restore fills it only if it is empty. */
  isKept?: true;
}

const ADDRESS = { namespace: 'text', key: 'text', pattern: 'jsonb', change_set: 'text' } as const;

/** What a dump holds. A table comes after those that it refers to. Any change here needs a new `DUMP_VERSION`. */
export const DUMP_TABLES: readonly DumpTable[] = [
  {
    name: 'retention',
    columns: { days: 'integer', changes: 'bigint', bytes: 'bigint' },
    columnsSince: { bytes: 2 },
    order: 'singleton',
  },
  {
    name: 'namespaces',
    // keyfall.restore finds the name and the id by position.
    columns: { name: 'text', id: 'uuid', domains: 'jsonb', schemas: 'jsonb', translations: 'jsonb' },
    order: 'name',
  },
  {
    name: 'entries',
    columns: {
      ...ADDRESS,
      value: 'json',
      expires_at: 'timestamptz',
      based_on: 'bigint',
      revision: 'bigint',
      revision_id: 'bigint',
    },
    order: 'namespace, key, pattern_hash, change_set',
  },
  {
    name: 'descriptions',
    columns: { namespace: 'text', key: 'text', description: 'text' },
    order: 'namespace, key',
  },
  {
    name: 'manifests',
    columns: { namespace: 'text', source: 'text', scope: 'text', id: 'text', content: 'text' },
    order: 'namespace, source, scope, id',
  },
  {
    name: 'tokens',
    // keyfall.restore finds the hash by position, as it does a watch's id.
    columns: {
      name: 'text',
      hash: 'text',
      role: 'text',
      namespace: 'text',
      node_prefix: 'text',
      created_at: 'timestamptz',
    },
    order: 'name',
    // An old dump must not bring a revoked token back.
    isKept: true,
  },
  {
    name: 'nodes',
    columns: {
      path: 'text',
      id: 'uuid',
      version: 'uuid',
      data: 'bytea',
      format: 'text',
      expires_at: 'timestamptz',
      needs_token: 'boolean',
    },
    columnsSince: { needs_token: 2 },
    order: 'path',
    hasNodePaths: true,
  },
  {
    name: 'labels',
    columns: { path: 'text', kind: 'text', name: 'text' },
    order: 'path, kind, name',
    hasNodePaths: true,
  },
  {
    // Without their queued events, which each endpoint hears of as a gap.
    name: 'watches',
    columns: {
      id: 'uuid',
      path: 'text',
      endpoint: 'text',
      secret: 'text',
      token_name: 'text',
      created_at: 'timestamptz',
      queued: 'bigint',
      delivered: 'bigint',
      revision: 'bigint',
      revision_id: 'bigint',
      covers_below: 'boolean',
      is_gone: 'boolean',
    },
    columnsSince: { covers_below: 2, is_gone: 2 },
    order: 'id',
    hasNodePaths: true,
  },
  {
    name: 'revisions',
    columns: {
      revision: 'bigint',
      revision_id: 'bigint',
      written_at: 'timestamptz',
      actor: 'text',
      message: 'text',
      namespaces: 'text[]',
      change_count: 'bigint',
      byte_count: 'bigint',
      history_bytes: 'bigint',
    },
    columnsSince: { history_bytes: 2 },
    order: 'revision',
    isHistory: true,
  },
  {
    name: 'changes',
    columns: {
      revision: 'bigint',
      ...ADDRESS,
      old_value: 'json',
      new_value: 'json',
      old_expires_at: 'timestamptz',
      new_expires_at: 'timestamptz',
      based_on: 'bigint',
      old_revision: 'bigint',
      old_based_on: 'bigint',
    },
    columnsSince: { old_revision: 2, old_based_on: 2 },
    // Only the order travels. The target numbers the rows from its own sequence, so later changes follow them.
    order: 'revision, sequence',
    isHistory: true,
  },
  {
    name: 'setting_changes',
    columns: {
      revision: 'bigint',
      namespace: 'text',
      setting: 'text',
      domain: 'text',
      child: 'text',
      old_value: 'jsonb',
      new_value: 'jsonb',
    },
    since: 2,
    order: 'revision, sequence',
    isHistory: true,
  },
];

/** The tables as a dump of this format version has them. Columns that it lacks get their defaults in a restore. */
export function tablesAt(version: number): DumpTable[] {
  return DUMP_TABLES.filter(({ since = 1 }) => since <= version).map((table) => ({
    ...table,
    columns: Object.fromEntries(
      Object.entries(table.columns).filter(([name]) => (table.columnsSince?.[name] ?? 1) <= version),
    ),
  }));
}

/** Which of a table's rows a dump holds, and a restore replaces, as SQL. */
export function rowsOf({ hasNodePaths }: DumpTable, ephemerals: boolean): string {
  return hasNodePaths && !ephemerals ? "NOT starts_with(path, '/ephemerals/')" : 'true';
}
