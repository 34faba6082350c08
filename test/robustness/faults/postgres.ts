import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Timeline } from '../history.ts';
import { ADDRESSES } from '../records.ts';
import { DATABASE, type Host, type Rig } from '../rig.ts';
import { killInWrite } from './agent.ts';
import { loseDatabaseReplies } from './network.ts';

function countRecoveries({ cluster }: Rig): number {
  return readFileSync(join(cluster.dataDir, '../log'), 'utf8').split('automatic recovery in progress').length;
}

export async function restart(rig: Rig): Promise<void> {
  const since = Date.now();
  await rig.makeStale(rig.services, () => rig.cluster.stop('fast'));
  await rig.until('a write fails for want of the database', () =>
    rig.traffic.writes.some(({ error, endedAt }) => endedAt > since && /Cannot connect/.test(error?.message)),
  );
  await rig.cluster.start();
}

export async function crash(rig: Rig): Promise<void> {
  const before = countRecoveries(rig);
  await rig.makeStale(rig.services, () => rig.cluster.stop('immediate'));
  await rig.cluster.start();
  assert(countRecoveries(rig) > before, 'Postgres had nothing to recover from.');
}

/** Writers queue at a lock while the log is copied, so a commit that the crash loses is known exactly. */
export async function crashAfterCommits(rig: Rig): Promise<void> {
  for (let count = 0; count < 3; count++) {
    await rig.progress(rig.random.between(5, 15));
    await rig.session(async (client) => {
      await client.query('BEGIN; LOCK TABLE keyfall.head IN EXCLUSIVE MODE');
      await rig.timeline.capture(client);
      const [crashed, next] = [rig.timeline, new Timeline()];
      await crash(rig);
      crashed.endedAt = Date.now();
      rig.timelines.push(next);
    });
  }
}

export async function terminateBackends(rig: Rig): Promise<void> {
  for (let count = 0; count < 4; count++) {
    assert((await rig.terminateBackends()) > 0, 'There was no backend to terminate.');
    await rig.progress(rig.random.between(3, 12));
  }
}

export function lateCommit(rig: Rig): Promise<void> {
  const { traffic } = rig;
  return rig.session(async (client) => {
    const commit = await traffic.transact(
      client,
      traffic.begin('late', rig.random.shuffle(ADDRESSES).slice(0, 4)),
    );
    await rig.until('a blocked write names its blocker', () =>
      traffic.writes.some(
        ({ error }) =>
          error?.code === 'WRITE_BLOCKED' && error.message.includes(`process ${client.processID} `),
      ),
    );
    await commit();
  });
}

/** Empties the table and refills a part of it, while one agent is waiting to load it. */
export async function truncate(rig: Rig, [{ agent }]: Host[]): Promise<void> {
  const { traffic } = rig;
  await agent.stop();
  await rig.session(async (client) => {
    const write = traffic.begin('truncate', rig.random.shuffle(ADDRESSES).slice(0, 2));
    const commit = await traffic.transact(client, write, 'TRUNCATE keyfall.entries');
    for (const address of ADDRESSES) if (!write.edits.has(address)) write.edits.set(address, undefined);
    agent.launch();
    await rig.until('the agent waits for the truncated table', async () => {
      const waiting = await rig.sql("SELECT FROM pg_locks WHERE NOT granted AND mode = 'AccessShareLock'");
      return waiting.length > 0;
    });
    await commit();
  });
}

/** One agent is cut off from Postgres, and another's writers from their agent, until the log has left both behind. */
export async function prune(rig: Rig, [first, second]: Host[]): Promise<void> {
  const behind = [...first.services, ...second.services.slice(1)];
  await rig.makeStale(behind, () => {
    first.toDatabase.refuse();
    second.toAgent.refuse();
  });
  await rig.progress(10);
  await rig.session(async (client) => {
    await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ');
    await rig.timeline.capture(client);
    await client.query(`
      UPDATE keyfall.retention SET changes = 1;
      SELECT keyfall.prune();
      UPDATE keyfall.retention SET changes = DEFAULT;
      COMMIT`);
  });
  const [{ oldest }] = await rig.sql('SELECT min(revision)::int AS oldest FROM keyfall.revisions');
  assert(
    behind.every(({ resolver }) => resolver.revision < oldest),
    'The log still reaches back to a reader.',
  );
  first.toDatabase.heal();
  second.toAgent.heal();
}

export async function throughPgBouncer(rig: Rig, hosts: Host[]): Promise<void> {
  await loseDatabaseReplies(rig, hosts.slice(0, 1), 2);
  await rig.terminateBackends();
  await killInWrite(rig, hosts);
  // A service that returned to an agent without a database would rightly get a snapshot.
  await rig.until('every service is back', () =>
    rig.services.every(({ resolver }) => resolver.status === 'live'),
  );
  assert((await rig.pooler.transactions(DATABASE)) > 20, 'The traffic went around PgBouncer.');
  await rig.makeStale(rig.services, () => rig.pooler.kill());
  await rig.pooler.start();
}
