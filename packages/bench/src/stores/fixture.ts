import { TestAgent } from '../../../../test/support/agent.ts';
import { hasPostgres, startCluster } from '../../../../test/support/postgres.ts';
import type { Fixture } from '../harness/suite.ts';
import { conditions, type Workload } from '../workload/workload.ts';
import { connectTo, NAMESPACE, type Store, withSql } from './store.ts';

export interface LoadedStore extends Store {
  entries: number;
  /** The agent's HTTP port, if it was asked to have one. */
  port: number;
}

export const needsPostgres = hasPostgres
  ? {}
  : { skipped: 'Postgres is not installed. Install it, or point KEYFALL_POSTGRES_BIN at its programs.' };

/** Resolves to the number of entries, once the agent serves them and the database is at rest. */
async function load(store: Store, { domains, entriesByKey }: Workload): Promise<number> {
  const entries = [...entriesByKey.values()].flat();
  const keyfall = await connectTo(store, domains);
  try {
    await withSql(store.url, async (sql) => {
      await sql.query(
        `INSERT INTO keyfall.entries (namespace, key, pattern, value)
         SELECT $1, * FROM unnest($2::text[], $3::jsonb[], $4::json[])`,
        [
          NAMESPACE,
          entries.map(({ key }) => key),
          entries.map(({ slots }) => JSON.stringify(Object.fromEntries(conditions(domains, slots)))),
          entries.map(({ value }) => JSON.stringify(value)),
        ],
      );
      await sql.query('VACUUM ANALYZE');
      await sql.query('CHECKPOINT');
    });
    await keyfall.sync();
  } finally {
    await keyfall.close();
  }
  return entries.length;
}

/** A throwaway cluster that syncs to disk, with a database and an agent for each workload. */
export async function openStores<Name extends string>(
  workloads: Record<Name, Workload>,
  agentArguments: string[] = [],
): Promise<Fixture<Record<Name, LoadedStore>>> {
  const cluster = await startCluster({ settings: { fsync: 'on' } });
  const agents: TestAgent[] = [];
  const close = async () => {
    await Promise.all(agents.map((agent) => agent.destroy()));
    await cluster.destroy();
  };
  const shared = {} as Record<Name, LoadedStore>;
  try {
    for (const name of Object.keys(workloads) as Name[]) {
      const url = await cluster.createDatabase();
      const agent = new TestAgent({ url, args: agentArguments });
      agents.push(agent);
      const store = { url, socket: (await agent.start()).socket };
      shared[name] = {
        ...store,
        port: Number(/"http":"[^"]+:(\d+)"/.exec(agent.log)?.[1]),
        entries: await load(store, workloads[name]),
      };
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { shared, close };
}
