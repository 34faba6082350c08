import type { Suite } from '../harness/suite.ts';
import { nodeRead, nodeWrite } from '../http/nodes.ts';
import { resolve } from '../http/resolve.ts';
import { needsPostgres, openStores } from '../stores/fixture.ts';
import { bothSizes, type Stores } from '../stores/standard.ts';

export const http: Suite<Stores> = {
  name: 'http',
  title: 'HTTP, beside a constant Fastify route and bare SQL statements',
  ...needsPostgres,
  open: (seed, entries) => openStores(bothSizes(seed, entries), { agentArguments: ['--http', '0'] }),
  cases: [resolve, nodeRead, nodeWrite],
};
