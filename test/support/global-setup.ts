import { hasPostgres, startCluster } from './postgres.ts';

/** Starts the cluster behind `createDatabase()`. A test that stops Postgres must start a cluster of its own. */
export default async function setup() {
  if (!hasPostgres) return undefined;
  const cluster = await startCluster({ settings: { fsync: 'off', max_connections: 200 } });
  process.env.KEYFALL_TEST_CLUSTER_URL = cluster.url();
  return cluster.destroy;
}
