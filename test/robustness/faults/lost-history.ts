// Faults after which the primary's own history has gone back. The old one is copied first, for the checks.
import assert from 'node:assert/strict';
import { startCluster } from '../../support/postgres.ts';
import { Timeline } from '../history.ts';
import { DATABASE, type Host, type Rig } from '../rig.ts';
import { cutOffAfterCommit } from './network.ts';

/** Cuts everyone off from the primary, and copies its log. */
async function endTimeline(rig: Rig): Promise<Timeline> {
  await Promise.all(rig.hosts.map((host) => cutOffAfterCommit(rig, host)));
  for (const proxy of rig.databaseProxies) proxy.refuse();
  rig.timeline.endedAt = Date.now();
  await rig.terminateBackends();
  await rig.session((client) => rig.timeline.capture(client));
  return rig.timeline;
}

function assertReadersAreAhead(rig: Rig, { keptUpTo }: Timeline): void {
  assert(
    rig.services.every(({ resolver }) => resolver.revision > keptUpTo),
    'A reader had seen nothing of what was lost.',
  );
}

async function readersPass(rig: Rig, revision: number): Promise<void> {
  await rig.until(`every reader is past revision ${revision}`, () =>
    rig.services.every(({ resolver }) => resolver.revision > revision),
  );
}

/** One agent finds a lower head. The other returns only when its revision exists again, with other contents. */
export async function restoreBackup(rig: Rig, [late, ...others]: Host[]): Promise<void> {
  const { cluster } = rig;
  await cluster.run('pg_dump', ['--format=custom', '--file=backup', cluster.url(DATABASE)]);
  await readersPass(rig, (await rig.head()) + 10);
  const lost = await endTimeline(rig);
  await rig.recreateDatabase();
  await cluster.run('pg_restore', ['--exit-on-error', '--dbname', cluster.url(DATABASE), 'backup']);
  lost.keptUpTo = await rig.head();
  assertReadersAreAhead(rig, lost);

  rig.timelines.push(new Timeline());
  for (const { toDatabase } of others) toDatabase.heal();
  await rig.progress(1);
  rig.sqlProxy.heal();
  await rig.until('the new history is the longer', async () => (await rig.head()) > lost.head.revision);
  late.toDatabase.heal();
}

export async function failOver(rig: Rig): Promise<void> {
  const primary = rig.cluster;
  const standby = await startCluster({ standbyOf: primary });
  rig.defer(() => standby.destroy());
  const onStandby = (sql: string) => rig.sql(sql, [], standby);
  await onStandby("ALTER SYSTEM SET primary_conninfo = ''");
  await onStandby('SELECT pg_reload_conf()');
  await rig.until(
    'replication stops',
    async () => (await onStandby('TABLE pg_stat_wal_receiver')).length === 0,
  );
  await readersPass(rig, (await rig.head()) + 10);

  const lost = await endTimeline(rig);
  rig.cluster = standby;
  const redirect = () => {
    for (const proxy of rig.databaseProxies) {
      proxy.target = { host: '127.0.0.1', port: standby.port };
      proxy.heal();
    }
  };
  await rig.makeStale(rig.services, redirect, /is a standby/);
  lost.keptUpTo = await rig.head();
  assertReadersAreAhead(rig, lost);

  rig.timelines.push(new Timeline());
  await onStandby('SELECT pg_promote()');
}
