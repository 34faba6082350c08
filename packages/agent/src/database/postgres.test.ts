import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { inspect } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  type Cluster,
  createDatabase,
  freePort,
  hasPostgres,
  psql,
  startCluster,
} from '../../../../test/support/postgres.ts';
import { fromConnectFailure } from './errors.ts';
import { openDatabase } from './open.ts';

async function open(url) {
  const database = await openDatabase({ url });
  onTestFinished(() => database.close());
  return database;
}

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const connectFailure = async (url) => failureOf((await open(url)).query('SELECT 1'));
const changed = (url, parts) => Object.assign(new URL(url), parts).href;

function wakesOf(database) {
  const payloads = [];
  database.listen('news', (payload) => payloads.push(payload));
  return payloads;
}

async function serve(onConnection) {
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address().port;
}

describe('a database URL', () => {
  it.for([
    '',
    'hunter2',
    'mysql://me:hunter2@127.0.0.1/db',
    'host=127.0.0.1 password=hunter2',
    'postgres://me:hunter2@127.0.0.1:port/db',
    'postgres://me:hunter2@127.0.0.1/db?port=99999',
    'postgres://me:hunter2/db',
    'postgres://me:12/hunter2@127.0.0.1/db',
    'postgres://me:12?hunter2@127.0.0.1/db',
    'postgres://me:12#hunter2@127.0.0.1/db',
    'postgres://me:hunter2%ff@127.0.0.1/db',
    'postgres://me@127.0.0.1/db&password=hunter2',
    'postgres://127.0.0.1/db?user=me?password=hunter2',
    'postgres://me@127.0.0.1/db?password=hunter2&sslrootcert=/no/such/file',
  ])('is refused without its password: %s', async (url) => {
    const error = await failureOf(openDatabase({ url }));
    expect(error).toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining('Write it as'),
    });
    expect(inspect(error)).not.toContain('hunter2');
  });

  it.for([
    ['postgresql://me:hunter2@127.0.0.1:1/db', 'postgres://me@127.0.0.1:1/db'],
    ['postgres://me:p@hunter2@[::1]:1/db', 'postgres://me@[::1]:1/db'],
    ['postgres://127.0.0.1:1/db?user=me&password=hunter2', 'postgres://me@127.0.0.1:1/db'],
    ['postgres://me:hunter2@/db?host=/no/such/folder&port=1', 'postgres://me@/no/such/folder:1/db'],
  ])('is described without its password, and without connecting: %s', async ([url, description]) => {
    expect((await open(url)).description).toBe(description);
  });

  it('explains a refused connection', async () => {
    const error = await connectFailure(`postgres://me:hunter2@127.0.0.1:${await freePort()}/db`);
    expect(error).toMatchObject({ code: 'DATABASE_UNAVAILABLE', sent: false });
    expect(error.message).toMatch(/refused\. Start Postgres/);
    expect(inspect(error)).not.toContain('hunter2');
  });

  it('explains an unknown host', () => {
    const failure = Object.assign(new Error('getaddrinfo ENOTFOUND db'), { code: 'ENOTFOUND' });
    expect(fromConnectFailure(failure, 'db').message).toMatch(/host name is unknown\. Correct it/);
  });

  it('gives up on a server that never greets', async () => {
    const database = await open(`postgres://me@127.0.0.1:${await serve((socket) => socket.resume())}/db`);
    await expect(database.query('SELECT 1', [], { timeoutMs: 100 })).rejects.toMatchObject({
      message: expect.stringContaining('did not answer in time'),
      sent: false,
    });
  });

  it.runIf(hasPostgres).for([
    [{ password: 'hunter2' }, /password was refused\. Correct/, '28P01'],
    [{ pathname: '/absent' }, /does not exist\. Create it/, '3D000'],
    [{ search: 'sslmode=verify-full' }, /does not offer TLS/, undefined],
  ])('explains what the server refused: %j', async ([parts, advice, sqlState]) => {
    const error = await connectFailure(changed(await createDatabase(), parts));
    expect(error).toMatchObject({
      code: 'DATABASE_UNAVAILABLE',
      sent: false,
      message: expect.stringMatching(advice),
    });
    expect(error.sqlState).toBe(sqlState);
    expect(inspect(error)).not.toContain('hunter2');
  });
});

describe.runIf(hasPostgres)('a connection', () => {
  it('that goes silent costs one timeout, is destroyed, and is replaced for listening too', async () => {
    const url = await createDatabase();
    const links = [];
    const port = await serve((near) => {
      const far = connect(Number(new URL(url).port), '127.0.0.1');
      near.on('error', () => {}).on('close', () => far.destroy());
      near.pipe(far.on('error', () => {})).pipe(near);
      links.push(near);
    });
    const database = await open(changed(url, { port }));
    const payloads = wakesOf(database);
    await Promise.all([1, 2, 3].map(() => database.query('SELECT 1')));
    await expect.poll(() => payloads).toEqual([undefined]);

    const silenced = links.map((near) => near.unpipe().resume());
    await expect(database.query('SELECT 1', [], { timeoutMs: 100 })).rejects.toMatchObject({
      code: 'DATABASE_UNAVAILABLE',
      sent: true,
    });
    expect(await database.query('SELECT 1', [], { timeoutMs: 5000 })).toEqual([['1']]);
    await expect.poll(() => payloads).toEqual([undefined, undefined]);
    await expect.poll(() => silenced.map((near) => near.destroyed)).toEqual([true, true, true, true]);
  });

  it('that is terminated fails its statement or transaction, and no other', async () => {
    const url = await createDatabase();
    const database = await open(url);
    await expect(database.query('SELECT pg_terminate_backend(pg_backend_pid())')).rejects.toMatchObject({
      code: 'DATABASE_UNAVAILABLE',
      sqlState: '57P01',
      sent: true,
    });
    const terminate = `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
      WHERE application_name = 'keyfall-agent' AND datname = current_database()`;
    await expect(database.transaction('', () => psql(url, terminate))).rejects.toMatchObject({
      code: 'DATABASE_UNAVAILABLE',
    });
    expect(await database.query('SELECT 1')).toEqual([['1']]);
  });

  it('is kept after an ordinary error', async () => {
    const database = await open(await createDatabase());
    const before = await database.query('SELECT pg_backend_pid()');
    await failureOf(database.query('SELECT 1 / 0'));
    await failureOf(database.transaction('', (session) => session.query('SELECT 1 / 0')));
    expect(await database.query('SELECT pg_backend_pid()')).toEqual(before);
  });
});

describe.runIf(hasPostgres)('a server', () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster({ settings: { fsync: 'off' } });
  });
  afterAll(() => cluster.destroy());

  it('that crashes is used again once it is back', async () => {
    const database = await open(cluster.url());
    const payloads = wakesOf(database);
    await database.query('SELECT 1');
    await expect.poll(() => payloads).toEqual([undefined]);
    await cluster.stop('immediate');
    // This one may still go out on the idle connection.
    await database.query('SELECT 1').catch(() => {});
    await expect(database.query('SELECT 1')).rejects.toMatchObject({
      code: 'DATABASE_UNAVAILABLE',
      sent: false,
    });
    await cluster.start();
    await expect.poll(() => payloads).toEqual([undefined, undefined]);
    await database.query(`NOTIFY news, 'back'`);
    await expect.poll(() => payloads.at(-1)).toBe('back');
  });

  it('that is a standby answers queries, and notifies once promoted', async () => {
    const standby = await startCluster({ standbyOf: cluster, settings: { fsync: 'off' } });
    onTestFinished(() => standby.destroy());
    const database = await open(standby.url());
    const payloads = wakesOf(database);
    expect(await database.query('SELECT pg_is_in_recovery()')).toEqual([['t']]);
    const refusal = await connectFailure(`${standby.url()}?target_session_attrs=primary`);
    expect(refusal.message).toContain('is a standby');
    await psql(standby.url(), 'SELECT pg_promote()');
    await expect.poll(() => payloads).toEqual([undefined]);
    await database.query(`NOTIFY news, 'promoted'`);
    await expect.poll(() => payloads).toEqual([undefined, 'promoted']);
  });
});
