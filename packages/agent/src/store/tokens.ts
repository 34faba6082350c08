import type { CurrentStore } from './current.ts';

export const ROLES = ['read', 'write', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** With neither a namespace nor a node prefix, a token covers everything. */
export interface Grant {
  name: string;
  role: Role;
  namespace?: string | undefined;
  /** Such as `/ephemerals/acme`. */
  nodePrefix?: string | undefined;
}

export interface StoredToken extends Grant {
  hash: string;
  createdAt: string;
}

export async function readTokens(store: CurrentStore): Promise<StoredToken[]> {
  const [row] = await store.read<[string, string]>(
    `SELECT keyfall.check_current($1), (
       SELECT coalesce(json_strip_nulls(json_agg(json_build_object(
         'name', name, 'role', role, 'namespace', namespace, 'nodePrefix', node_prefix, 'hash', hash, 'createdAt', created_at
       ) ORDER BY name)), '[]') FROM keyfall.tokens)`,
  );
  return JSON.parse(row![1]);
}

/** Resolves to false if the name is taken. */
export async function insertToken(
  store: CurrentStore,
  { name, role, namespace, nodePrefix }: Grant,
  hash: string,
): Promise<boolean> {
  const rows = await store.write(
    `INSERT INTO keyfall.tokens (name, hash, role, namespace, node_prefix) SELECT $2, $3, $4, $5, $6 WHERE keyfall.begin_node_write($1)
     ON CONFLICT (name) DO NOTHING RETURNING name`,
    name,
    hash,
    role,
    namespace ?? null,
    nodePrefix ?? null,
  );
  return rows.length > 0;
}

/** Also removes its watches. Resolves to false if there is no such token. */
export async function deleteToken(store: CurrentStore, name: string): Promise<boolean> {
  const [row] = await store.write('SELECT keyfall.revoke_token($1, $2)', name);
  return row![0] === 't';
}
