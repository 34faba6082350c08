import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openSql } from '../support/clients.ts';
import { createDatabase, hasPostgres, psql } from '../support/postgres.ts';
import { makeToken, send, startHttpAgent, startReceiver } from './client.ts';

async function setUp(...args) {
  const [url, receiver] = [await createDatabase(), await startReceiver()];
  const agent = await startHttpAgent({ url, args: ['--webhook-allow', receiver.origin, ...args] });
  onTestFinished(() => Promise.all([agent.destroy(), receiver.close()]));
  const admin = await makeToken(agent, { name: 'admin' });
  const call = (line, body?, token = admin) => send(agent, line, { token, body });
  return { url, receiver, agent, call };
}

/** The call that an agent of schema 1 makes. */
const oldWrite = (path, data) =>
  `SELECT keyfall.write_node(store_id, '${path}', '${data}', NULL, NULL, NULL, NULL, 100) FROM keyfall.head;`;
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));
const countOf = (answers, wanted) => answers.filter(({ status }) => status === wanted).length;

describe.skipIf(!hasPostgres)('nodes in Postgres', () => {
  test('names that were stored with a trailing slash stay reachable', async () => {
    const { url, receiver, call } = await setUp();
    await psql(
      url,
      `${['p', 'p/', 'p//', '/', 'p/tag/'].map((name) => oldWrite(`/ephemerals/${name}`, `at ${name}`)).join('')}
       INSERT INTO keyfall.labels VALUES ('/ephemerals/p', 'tag', 't'), ('/ephemerals/p', 'tag', 't/'), ('/ephemerals/p/', 'tag', 't/');
       SELECT keyfall.add_watch(store_id, '/ephemerals/p/', '${receiver.origin}/', 'whsec_c2VjcmV0', 'admin') FROM keyfall.head`,
    );
    for (const name of ['p', 'p/', 'p//', '/', 'p/tag/'])
      expect((await call(`GET /e/${name}`, undefined, '')).text).toBe(`at ${name}`);
    for (const line of ['GET /tags/t', 'GET /tags/t/'])
      expect((await call(line)).json.ephemerals).toMatchObject([{ path: '/p' }, { path: '/p/' }]);
    expect((await call('PUT /e/p//tag', { tags: 'u' })).json.tags).toEqual(['t', 'u']);
    expect((await call('GET /tags/u')).json.ephemerals).toMatchObject([{ path: '/p/' }]);
    expect((await call('DELETE /e/p/tag', { tags: 't' })).json.tags).toEqual([]);

    expect((await call('PUT /e/p/', 'new')).json).toMatchObject({ action: 'update', path: '/p/' });
    await call('DELETE /e/p/');
    expect((await call('GET /e/p')).text).toBe('at p');
    expect((await call('PUT /e/p/', 'newer')).json).toMatchObject({ action: 'update', path: '/p' });
    await expect
      .poll(() => receiver.requests.map(({ event }) => event.data))
      .toEqual(['new', undefined, 'newer']);
    const endpoint = receiver.origin;
    expect((await call('PUT /e/p//watch', { endpoint })).json.secret).toBe('whsec_c2VjcmV0');
    expect((await call('DELETE /e/p//watch', { endpoint })).status).toBe(200);
  });

  test('a token that was stored with a namespace and a prefix keeps both, and the list says so', async () => {
    const { url, agent, call } = await setUp();
    await call('PUT /v1/namespaces/n', { domains: [] });
    const token = await makeToken(agent, { name: 'both', namespace: 'n' });
    await psql(url, "UPDATE keyfall.tokens SET node_prefix = '/ephemerals/a' WHERE name = 'both'");
    await expect.poll(async () => (await call('PUT /e/a/b', 'x', token)).status).toBe(200);
    expect((await call('PUT /v1/namespaces/n/entry?key=z', { value: 1 }, token)).status).toBe(200);
    expect((await agent.cli('token', 'list')).stdout).toMatch(
      /^both +admin +all in n +under \/ephemerals\/a /m,
    );
  });

  test('lists that take several pages are whole', async () => {
    const { url, call } = await setUp();
    await psql(
      url,
      `INSERT INTO keyfall.nodes (path, data, format, expires_at)
       SELECT root || n, '', format, CASE WHEN n = 0 THEN now() END FROM generate_series(0, 1250) n,
         (VALUES ('/ephemerals/', NULL), ('/configurations/', 'string')) AS roots (root, format);
       INSERT INTO keyfall.labels SELECT path, 'tag', unnest('{a,b,b/}'::text[]) FROM keyfall.nodes`,
    );
    const { a, b, ...others } = (await call('GET /tags')).json;
    expect([a.ephemerals.length, a.configurations.length, others]).toEqual([1250, 1250, {}]);
    expect([b, (await call('GET /tags/b')).json]).toEqual([a, { name: 'b', ...a }]);
    expect(Object.keys((await call('GET /configurations')).json)).toHaveLength(1250);
  });

  test('limits hold, and nothing is doubled or lost, under concurrent requests', async () => {
    const { receiver, call } = await setUp('--max-nodes', '5');
    await call('PUT /e/n');
    expect(countOf(await times(12, (n) => call(`PUT /e/n/${n}`)), 200)).toBe(4);
    const tagged = await times(12, (n) => call('PUT /e/n/tag', { tags: [...'abcdefgh'].map((x) => x + n) }));
    expect([countOf(tagged, 200), Object.keys((await call('GET /tags')).json).length]).toEqual([8, 64]);
    const added = await times(6, () => call('PUT /watches', { pattern: '/e/n', endpoint: receiver.origin }));
    expect(new Set(added.map(({ json }) => json.secret)).size).toBe(1);
  });

  test('a write that commits after a watch was added is heard', async () => {
    const { url, receiver, call } = await setUp();
    const writer = await openSql(url);
    await writer.query(`BEGIN; ${oldWrite('/ephemerals/slow', 'x')}`);
    const read = call('PUT /e/slow/watch', { endpoint: receiver.origin }).then(() => call('GET /e/slow'));
    await Promise.race([read, sleep(300)]);
    await writer.query('COMMIT');
    // The watch did not hear of this write, so whoever reads after adding it must see the write.
    expect((await read).text).toBe('x');
  });

  test('a revoked token adds no watch, even when a new one has its name', async () => {
    const { url, receiver, agent, call } = await setUp();
    const token = await makeToken(agent, { name: 'reused' });
    await call('GET /watches', undefined, token);
    await psql(url, "UPDATE keyfall.tokens SET hash = 'another', namespace = 'n' WHERE name = 'reused'");
    await call('PUT /e/n/watch', { endpoint: receiver.origin }, token);
    expect((await call('GET /watches')).json).toEqual([]);
  });

  test.for([
    ['a write', oldWrite('/ephemerals/b/a', 'x')],
    [
      'expiry',
      "UPDATE keyfall.nodes SET expires_at = now() - interval '1 s'; SELECT keyfall.delete_expired_nodes(store_id) FROM keyfall.head",
    ],
    ['revocation', "SELECT keyfall.revoke_token(store_id, 'admin') FROM keyfall.head"],
  ])('%s locks watches in order of id, so that none deadlocks with another', async ([, statement]) => {
    const { url } = await setUp();
    const [low, high] = ['0', 'f'].map((digit) => digit.repeat(32));
    await psql(
      url,
      `${oldWrite('/ephemerals/a', '')} ${oldWrite('/ephemerals/b', '')}
       INSERT INTO keyfall.watches (id, path, covers_below, endpoint, secret, token_name)
       VALUES ('${high}', '/ephemerals//', true, '', '', 'admin'), ('${low}', '/ephemerals/b', true, '', '', 'admin')`,
    );
    const holder = await openSql(url);
    const lock = (id) => holder.query(`SELECT FROM keyfall.watches WHERE id = '${id}' FOR UPDATE NOWAIT`);
    await holder.query('BEGIN');
    await lock(low);
    const done = psql(url, statement);
    const waiting =
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()";
    await expect.poll(() => psql(url, waiting)).toBe('1');
    expect((await lock(high)).rowCount).toBe(1);
    await holder.query('COMMIT');
    await done;
  });

  test('a watch that stays locked keeps no other from being served', async () => {
    const { url, receiver, call } = await setUp();
    const holder = await openSql(url);
    await holder.query(`INSERT INTO keyfall.watches (path, endpoint, secret, token_name, lease_until)
      VALUES ('/ephemerals/held', '${receiver.origin}/', '', 'admin', now() + interval '0.5 s')`);
    await holder.query('BEGIN; SELECT FROM keyfall.watches FOR UPDATE; SELECT pg_sleep(0.5)');
    await call('PUT /e/free/watch', { endpoint: receiver.origin });
    await call('PUT /e/free', 'x');
    await expect.poll(() => receiver.requests.length).toBe(1);
  });
});
