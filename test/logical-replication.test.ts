import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { agentForTest, callAgent, openService, writeThrough } from './support/clients.ts';
import { type Cluster, hasPostgres, psql, startCluster } from './support/postgres.ts';
import { contentsOf, newProject } from './support/project.ts';

const FINGERPRINT = [
  'head',
  'entries',
  'namespaces',
  'revisions',
  'changes',
  'setting_changes',
  'descriptions',
  'migrations',
]
  .map(
    (table) => `(SELECT md5(coalesce(string_agg(t::text, '' ORDER BY t::text), '')) FROM keyfall.${table} t)`,
  )
  .join(', ');

describe.skipIf(!hasPostgres)('logical replication', () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster({
      settings: {
        wal_level: 'logical',
        fsync: 'off',
        wal_retrieve_retry_interval: 20,
        max_replication_slots: 20,
      },
    });
  });
  afterAll(() => cluster?.destroy());

  async function startPublisher() {
    const url = await cluster.createDatabase();
    await psql(url, 'CREATE PUBLICATION everything FOR ALL TABLES');
    const agent = await agentForTest({ url }).start();
    const service = await openService(agent);
    await service.set('first', 1, { pattern: 'de', description: 'From before the subscription' });
    return { url, agent, service };
  }

  async function subscribe(url, publisherUrl) {
    // Within one cluster, a subscription that made its own slot would wait for itself.
    const slot = new URL(url).pathname.slice(1);
    await psql(publisherUrl, `SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput')`);
    await psql(
      url,
      `CREATE SUBSCRIPTION copy CONNECTION '${publisherUrl}' PUBLICATION everything WITH (create_slot = false, slot_name = ${slot})`,
    );
  }

  test('a store is written, pruned and restored under a publication, and its subscriber can take over', async () => {
    const publisher = await startPublisher();
    const { agent, service } = publisher;
    const url = await cluster.createDatabase();
    await agent.cli('migrate', '--database-url', url);
    await subscribe(url, publisher.url);
    const expectSameStore = async () => {
      const wanted = await psql(publisher.url, `SELECT ${FINGERPRINT}`);
      await expect
        .poll(() => psql(url, `SELECT ${FINGERPRINT}`), { timeout: 40_000, interval: 100 })
        .toBe(wanted);
    };
    await expectSameStore();

    const project = newProject(agent, { 'en.json': { hello: 'Hello' } });
    await service.put({ a: 1, b: 2 });
    await service.set('a', 3, { changeSet: 'set' });
    await service.publishChangeSet('set');
    await service.delete('b');
    await service.setParents('tenant', { acme: 'group' });
    for (const words of [
      'import texts en.json --source-language en',
      'dump backup',
      'namespace delete texts --yes',
      'restore backup --yes',
      'retention --changes 3 --yes',
    ])
      expect(await project.cli(...words.split(' ')), words).toMatchObject({ code: 0 });
    await psql(publisher.url, 'TRUNCATE keyfall.entries');
    const { revision } = await service.put({ a: 4, c: 5 });
    await expectSameStore();

    await expect(psql(url, `SELECT keyfall.set('${service.namespace}', 'a', '0')`)).rejects.toThrow(
      /subscribes to another Keyfall store/,
    );
    const successor = await agentForTest({ url }).start();
    expect(await callAgent(successor, 'status')).toMatchObject({
      status: 'stale',
      problem: { message: expect.stringMatching(/subscriber/) },
    });

    await psql(url, 'DROP SUBSCRIPTION copy');
    await expect.poll(async () => (await callAgent(successor, 'status')).status).toBe('live');
    const moved = await openService(successor, { namespace: service.namespace });
    await moved.set('a', 6);
    await moved.set('a', 7);
    // A subscription copies no sequence, so the changes made here are numbered below the earlier ones.
    await writeThrough(successor, 'rollback', { namespace: service.namespace, revision: revision - 1 });
    await moved.sync();
    expect(contentsOf(moved)).toEqual({});
  });

  test('a database with a store of its own refuses to copy another over it', async () => {
    const [publisher, other] = [await startPublisher(), await startPublisher()];
    const head = 'SELECT store_id, revision FROM keyfall.head';
    const before = await psql(other.url, head);
    await psql(
      publisher.url,
      'DROP PUBLICATION everything; CREATE PUBLICATION everything FOR TABLE keyfall.head',
    );
    await subscribe(other.url, publisher.url);
    await expect
      .poll(() => psql(other.url, "SELECT pg_read_file('../log')"))
      .toContain('holds a Keyfall store of its own');
    await psql(other.url, 'DROP SUBSCRIPTION copy');
    expect(await psql(other.url, head)).toBe(before);
  });
});
