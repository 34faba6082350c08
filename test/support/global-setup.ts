import { openDatabase } from '../../packages/agent/src/database/open.ts';
import { scratchFolder } from './folder.ts';
import { hasPostgres, startCluster } from './postgres.ts';

/** Prepares for `createDatabase()` and `embeddedDataDir()`. A test that stops Postgres must start a cluster of its own. */
export default async function setup() {
  const dataDir = scratchFolder();
  const [cluster] = await Promise.all([
    hasPostgres ? startCluster({ settings: { fsync: 'off', max_connections: 200 } }) : undefined,
    openDatabase({ dataDir }).then((database) => database.close()),
  ]);
  process.env.KEYFALL_TEST_DATA_DIR = dataDir;
  if (cluster) process.env.KEYFALL_TEST_CLUSTER_URL = cluster.url();
  return cluster?.destroy;
}
