import { type Schema, shape, text } from '../schemas.ts';

const PREFIX = 'where.';

export const WHERE_NOTE = 'where.tenant=acme selects every entry that names that value of that domain.';

/** A query string with these parameters, and with `where.DOMAIN` once for any domain. */
export function queryWithWhere(optional: Record<string, Schema>): Schema {
  return { ...shape({}, optional), patternProperties: { '^where\\.': text() } };
}

/** Values by domain, not yet checked. Nothing if the query has none. */
export function whereOf(query: object): Record<string, string> | undefined {
  const given = Object.entries(query).filter(([name]) => name.startsWith(PREFIX));
  if (given.length === 0) return undefined;
  return Object.fromEntries(given.map(([name, value]) => [name.slice(PREFIX.length), value]));
}
