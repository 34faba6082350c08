import { expect, test } from 'vitest';
import { hasPostgres, startCluster } from '../support/postgres.ts';
import { truncateAfter } from './faults/network.ts';
import { Random } from './random.ts';
import { DATABASE, Rig } from './rig.ts';

test.skipIf(!hasPostgres)(
  'a write that a restore loses while its namespace reloads does not resolve',
  async () => {
    const cluster = await startCluster({ settings: { fsync: 'off' } });
    const rig = new Rig(cluster, new Random('x'));
    try {
      await rig.start(2, false);
      await cluster.run('pg_dump', ['--format=custom', '--file=backup', cluster.url(DATABASE)]);
      const [host] = rig.hosts;
      const { resolver } = host.services[0];
      const held = truncateAfter(rig, host.toDatabase, 'requests', 'FETCH', 0, 'replies');
      const write = resolver.addDomains(['plan']).then(
        () => resolver.domains,
        (e) => e.code,
      );
      await held;
      for (const p of rig.databaseProxies) p.refuse();
      await rig.recreateDatabase();
      await cluster.run('pg_restore', ['--dbname', cluster.url(DATABASE), 'backup']);
      for (const p of rig.databaseProxies) p.heal();
      expect(await write).toBe('OUTCOME_UNKNOWN');
    } finally {
      await rig.destroy();
      await cluster.destroy();
    }
  },
);
