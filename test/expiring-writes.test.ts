// For a write, the database's clock decides what has expired, whatever the agent believes at that moment.
import { expect, onTestFinished, test, vi } from 'vitest';
import { agentForTest, failure, openService } from './support/clients.ts';
import { hasFaketime, TestClock } from './support/clock.ts';
import { hasPostgres, psql, startCluster } from './support/postgres.ts';

const HOUR_MS = 3_600_000;

test.skipIf(!hasPostgres || !hasFaketime)(
  'conditions and lifetimes go by the database, right after either clock has stepped',
  async () => {
    const [host, database] = [new TestClock(), new TestClock()];
    const cluster = await startCluster({ env: database.postgresEnv, settings: { fsync: 'off' } });
    onTestFinished(() => cluster.destroy());
    const agent = await agentForTest({ url: cluster.url(), env: host.nodeEnv }).start();
    // The service shares the agent's host, and so its clock.
    const realNow = Date.now;
    const serviceClock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + host.offsetMs);
    onTestFinished(() => serviceClock.mockRestore());
    const service = await openService(agent);
    const conflict = failure('VERSION_CONFLICT');
    const secondsLeft = async () =>
      Number(await psql(cluster.url(), 'SELECT extract(epoch FROM expires_at - now()) FROM keyfall.entries'));

    const { version } = await service.set('lock', 'first', { ttlSeconds: 3600 });
    host.step(2 * HOUR_MS);
    await expect(service.set('lock', 'thief', { ifAbsent: true })).rejects.toMatchObject(conflict);

    database.step(2 * HOUR_MS);
    await expect(service.set('lock', 'late', { ifVersion: version })).rejects.toMatchObject(conflict);
    await service.set('lock', 'second', { ifAbsent: true, ttlSeconds: 3600 });

    database.step(2 * HOUR_MS);
    await service.set('lock', 'third', { ifAbsent: true, ttlSeconds: 3600 });
    database.step(-HOUR_MS);
    await service.set('lock', 'fourth', { ttlSeconds: 600 });
    expect(await secondsLeft()).toBeCloseTo(590, -2);
  },
);
