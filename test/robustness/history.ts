import { type Address, addressOf, NAMESPACE, type State } from './records.ts';

export interface Revision {
  revision: number;
  version: string;
  /** The id of the write that made it. */
  writeId: string | null;
  changes: Map<Address, string | undefined>;
  /** All entries, as it left them. */
  state: State;
}

const PATTERN = "coalesce(pattern ->> 'tenant', '*')";
const VERSION = "revision || '-' || lpad(to_hex(revision_id), 8, '0')";

/** The revisions of one primary, from the first. A restore, a failover or a crash begins another timeline. */
export class Timeline {
  /** Indexed by revision. */
  readonly revisions: Revision[] = [];
  /** The rows of `keyfall.entries` at the last capture. */
  table: State = new Map();
  startedAt = Date.now();
  endedAt = Number.POSITIVE_INFINITY;
  /** What came after this revision was lost by the operator's choice. */
  keptUpTo = Number.POSITIVE_INFINITY;

  get head(): Revision {
    return this.revisions.at(-1);
  }

  /** Reads what is new in the log. Nothing may commit meanwhile, or the client must hold one snapshot. */
  async capture(client): Promise<void> {
    const { rows } = await client.query(
      `SELECT revision::int, ${VERSION} AS version, message, (
         SELECT json_agg(json_build_object('key', key, 'pattern', ${PATTERN}, 'value', new_value) ORDER BY sequence)
         FROM keyfall.changes c WHERE c.revision = r.revision AND namespace = $2
       ) AS logged
       FROM keyfall.revisions r WHERE revision >= $1 ORDER BY revision`,
      [this.revisions.length, NAMESPACE],
    );
    for (const { revision, version, message, logged } of rows) {
      if (revision !== this.revisions.length)
        throw new Error(`The log lacks revision ${this.revisions.length}.`);
      const changes: Revision['changes'] = new Map(
        logged?.map((row) => [addressOf(row), row.value ?? undefined]),
      );
      const state = new Map(this.head?.state);
      for (const [address, value] of changes) {
        if (value === undefined) state.delete(address);
        else state.set(address, { value, version });
      }
      this.revisions.push({ revision, version, writeId: message, changes, state });
    }
    const entries = await client.query(
      `SELECT key, ${PATTERN} AS pattern, value, ${VERSION} AS version FROM keyfall.entries WHERE namespace = $1`,
      [NAMESPACE],
    );
    this.table = stateOf(entries.rows);
  }

  has({ revision, version }: Revision): boolean {
    return this.revisions[revision]?.version === version;
  }

  revisionsBy(writeId: string): Revision[] {
    return this.revisions.filter((each) => each.writeId === writeId);
  }
}

export function stateOf(entries): State {
  return new Map(entries.map((entry) => [addressOf(entry), { value: entry.value, version: entry.version }]));
}

export const revisionOf = (version: string): number => Number.parseInt(version, 10);
