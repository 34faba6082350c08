import { TestAgent } from '../../../../test/support/agent.ts';
import { hasPostgres, startCluster } from '../../../../test/support/postgres.ts';
import type { Fixture } from '../harness/suite.ts';
import { conditions, type Workload } from '../workload/workload.ts';
import { connectTo, httpPortOf, NAMESPACE, type Store, withService, withSql } from './store.ts';

export interface LoadedStore extends Store {
  entries: number;
  /** The agent's HTTP port, if it was asked to have one. */
  port: number;
  /** Where the agent may post webhooks, if anywhere. */
  webhookOrigin?: string;
}

interface Setup {
  agentArguments?: string[];
  /** Runs on each store once its workload is in. */
  prepare?(store: LoadedStore): Promise<void>;
  /** Runs on the first store, before the others are loaded. */
  check?(store: LoadedStore): Promise<void>;
}

export const needsPostgres = hasPostgres
  ? {}
  : { skipped: 'Postgres is not installed. Install it, or point KEYFALL_POSTGRES_BIN at its programs.' };

/** Resolves once the agent serves all that is stored, and the database has no work left. */
async function comeToRest(store: Store): Promise<void> {
  await withSql(store.url, async (sql) => {
    await sql.query('VACUUM ANALYZE');
    await sql.query('CHECKPOINT');
  });
  await withService(store, (keyfall) => keyfall.sync());
}

/** Resolves to the number of entries. */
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
    });
  } finally {
    await keyfall.close();
  }
  return entries.length;
}

/** A throwaway cluster that syncs to disk, with a database and an agent for each workload. */
export async function openStores<Name extends string>(
  workloads: Record<Name, Workload>,
  { agentArguments = [], prepare, check }: Setup = {},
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
        port: httpPortOf(agent),
        entries: await load(store, workloads[name]),
      };
      if (agents.length === 1) await check?.(shared[name]);
      await prepare?.(shared[name]);
      await comeToRest(shared[name]);
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { shared, close };
}
