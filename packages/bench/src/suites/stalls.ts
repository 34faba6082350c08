import { startCluster } from '../../../../test/support/postgres.ts';
import type { Suite } from '../harness/suite.ts';
import type { Server } from '../stalls/cases.ts';
import { httpStalls } from '../stalls/http.ts';
import { nodeStalls } from '../stalls/nodes.ts';
import { replicationStalls } from '../stalls/replication.ts';
import { serviceStalls } from '../stalls/service.ts';
import { writesStalls } from '../stalls/writes.ts';
import { needsPostgres } from '../stores/fixture.ts';

export const stalls: Suite<Server> = {
  name: 'stalls',
  title: 'How long the worst legal inputs hold up the agent or a service',
  ...needsPostgres,
  async open() {
    const cluster = await startCluster({ settings: { fsync: 'on' } });
    return { shared: { url: cluster.url() }, close: cluster.destroy };
  },
  cases: [...writesStalls, ...replicationStalls, ...httpStalls, ...nodeStalls, ...serviceStalls],
};
