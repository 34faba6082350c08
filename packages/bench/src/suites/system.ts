import type { Suite } from '../harness/suite.ts';
import { needsPostgres, openStores } from '../stores/fixture.ts';
import { bothSizes } from '../stores/standard.ts';
import { bulkImport } from '../system/import.ts';
import { memory } from '../system/memory.ts';
import { resyncStall } from '../system/resync.ts';
import { agentStart, serviceStart } from '../system/starts.ts';
import { visibility } from '../system/visibility.ts';
import { concurrentWriters, oneEdit, type StoresWithWide } from '../system/writes.ts';
import { wideWorkload } from '../workload/wide.ts';

export const system: Suite<StoresWithWide> = {
  name: 'system',
  title: 'Service, agent and Postgres together, beside the plainest way to do each job',
  ...needsPostgres,
  open: (seed, entries) =>
    openStores({ ...bothSizes(seed, entries), wide: wideWorkload(seed, entries / 10) }),
  cases: [
    memory,
    visibility('commit to visible, median', 50, 200),
    visibility('commit to visible, p99', 99, 500),
    oneEdit,
    concurrentWriters,
    serviceStart,
    agentStart,
    resyncStall,
    bulkImport,
  ],
};
