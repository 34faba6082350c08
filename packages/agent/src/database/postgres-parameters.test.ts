import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Cluster, hasPostgres, psql, startCluster } from '../../../../test/support/postgres.ts';
import { openDatabase } from './open.ts';

afterEach(() => void vi.unstubAllEnvs());

/** The first row as text, or else the error with all of its fields. */
async function ask(url, sql = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()', options = {}) {
  try {
    const database = await openDatabase({ url });
    return (await database.query(sql, [], options).finally(() => database.close()))[0].join();
  } catch (error) {
    return inspect(error);
  }
}

const NOWHERE = 'postgres://me:hunter2@127.0.0.1:1';

describe('a connection parameter', () => {
  it.for([
    'sslmode=allow',
    'sslmode=hunter2',
    'channel_binding=yes',
    'channel_binding=require&sslmode=disable',
    'sslrootcert=system&sslmode=disable',
    'require_auth=md5,!password',
    'require_auth=scram',
    'host=127.0.0.1,127.0.0.2',
    'hostaddr=127.0.0.1',
    'service=config',
    'target_session_attrs=standby',
    'connect_timeout=soon',
    'gssencmode=require',
    'client_encoding=LATIN1',
    'replication=database',
    'requirepeer=postgres',
    'sslmod=require',
    'constructor=1',
  ])('is refused by name: %s', async (query) => {
    const refusal = await ask(`${NOWHERE}/db?${query}`);
    expect(refusal).toContain('INVALID_ARGUMENT');
    expect(refusal.split('\n')[0]).toContain(query.split('=')[0]);
    expect(refusal).not.toContain('hunter2');
  });

  it('is not named where it may be a piece of the password', async () => {
    for (const rest of ['hunter2=x', 'hunter2']) {
      const refusal = await ask(`postgres://me@127.0.0.1:1/db?password=a&${rest}`);
      expect(refusal).toContain('INVALID_ARGUMENT');
      expect(refusal).not.toContain('hunter2');
    }
  });

  it('that lists several hosts is refused', async () => {
    expect(await ask(`${NOWHERE},127.0.0.1:2/db`)).toContain('one host, not several');
  });

  it.for([
    ['PGGSSENCMODE', 'require'],
    ['PGSSLMODE', 'requir'],
    ['PGSERVICE', 'config'],
    ['PGREQUIREPEER', 'postgres'],
  ])('is refused in the environment too: %s', async ([name, value]) => {
    vi.stubEnv(name, value);
    expect(await ask(`${NOWHERE}/db`)).toContain(`The environment variable ${name}`);
  });
});

/** Asks a server that answers the startup message with these messages. Also gives what it got afterwards. */
async function askMock(query, ...messages) {
  let received = '';
  let closed: Promise<unknown>;
  const server = createServer((socket) => {
    closed = new Promise((resolve) => socket.on('close', resolve).on('error', () => {}));
    socket.once('data', () => {
      socket.on('data', (chunk) => (received += chunk));
      for (const [type, body] of messages)
        socket.write(`${type}\0\0\0${String.fromCharCode(body.length + 4)}${body}`);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const answer = await ask(`postgres://me:hunter2@127.0.0.1:${server.address().port}/db?${query}`);
  await closed;
  server.close();
  return { answer, received };
}

describe('a server that logs in another way than require_auth says', () => {
  const admitted = [
    ['R', '\0\0\0\0'],
    ['Z', 'I'],
  ];

  it.for([
    ['asks for the plain password', [['R', '\0\0\0\x03']]],
    ['asks for nothing', admitted],
    ['breaks SCRAM off', [['R', '\0\0\0\x0aSCRAM-SHA-256\0\0'], ...admitted]],
  ])('gets neither the password nor a statement: it %s', async ([, messages]) => {
    const { answer, received } = await askMock('require_auth=scram-sha-256', ...messages);
    expect(answer).toContain('require_auth does not allow');
    expect(received).not.toMatch(/hunter2|SELECT/);
  });
});

it('connect_timeout ends the wait for a silent server', async () => {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const { answer } = await askMock('connect_timeout=1');
  expect(answer).toContain('did not answer in time');
  expect(timers).toHaveBeenCalledWith(expect.any(Function), 1000);
  timers.mockRestore();
});

describe.runIf(hasPostgres)('on a server with a private certificate', () => {
  let cluster: Cluster;
  let certificate: string;
  let key: string;
  const urlWith = (query) => `${cluster.url()}?${query.replaceAll('FILE', certificate).replace('KEY', key)}`;

  beforeAll(async () => {
    cluster = await startCluster({ settings: { fsync: 'off' } });
    key = join(cluster.dataDir, 'server.key');
    certificate = join(cluster.dataDir, 'server.crt');
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=db -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], {
      stdio: 'ignore',
    });
    const { uid, gid } = statSync(cluster.dataDir);
    for (const file of [key, certificate]) chownSync(file, uid, gid);
    const logins = [
      'host all trusted all trust',
      'hostssl all db all cert',
      'host all all all scram-sha-256',
    ];
    writeFileSync(join(cluster.dataDir, 'pg_hba.conf'), logins.join('\n'));
    for (const sql of [
      'ALTER SYSTEM SET ssl = on',
      "ALTER SYSTEM SET ssl_ca_file = 'server.crt'",
      'CREATE ROLE trusted LOGIN; CREATE ROLE db LOGIN',
      'CREATE DATABASE "con fig"',
    ])
      await psql(cluster.url(), sql);
    await cluster.stop();
    await cluster.start();
  });
  afterAll(() => cluster.destroy());

  it.for([
    ['', /^f$/],
    ['sslmode=disable&sslrootcert=FILE', /^f$/],
    ['sslmode=verify-full&sslrootcert=FILE', /^t$/],
    ['sslmode=require&sslrootcert=FILE', /^t$/],
    ['sslmode=no-verify', /^t$/],
    ['sslmode=verify-full', /could not be verified.*sslrootcert/],
    ['sslmode=require', /could not be verified/],
    ['sslmode=prefer', /could not be verified/],
    ['sslrootcert=system', /could not be verified/],
    ['host=localhost&sslmode=verify-full&sslrootcert=FILE', /could not be verified/],
    ['host=localhost&sslmode=verify-ca&sslrootcert=FILE', /^t$/],
    ['channel_binding=require&sslrootcert=FILE', /^t$/],
    ['channel_binding=require&sslrootcert=FILE&user=trusted', /offers no channel binding/],
    ['user=db&sslrootcert=FILE&sslcert=FILE&sslkey=KEY', /^t$/],
    ['user=db&sslrootcert=FILE', /does not admit this user/],
    ['require_auth=scram-sha-256', /^f$/],
    ['require_auth=!password,!none', /^f$/],
    ['require_auth=md5', /"scram-sha-256", which require_auth/],
    ['require_auth=!none&user=trusted', /"none", which require_auth/],
    ['target_session_attrs=read-write', /^f$/],
    ['target_session_attrs=read-write&options=-c%20default_transaction_read_only=on', /session is read-only/],
  ])('?%s is honoured', async ([query, outcome]) => {
    expect(await ask(urlWith(query))).toMatch(outcome);
  });

  it('dbname, options, application_name and the TLS version reach the server', async () => {
    const query =
      'dbname=con%20fig&options=-c+work_mem%3D7MB&application_name=a+b&sslrootcert=FILE&ssl_max_protocol_version=TLSv1.2';
    const sql = `SELECT current_database(), current_setting('work_mem'), current_setting('application_name'), version
      FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;
    expect(await ask(urlWith(query), sql)).toBe('con fig,7MB,a+b,TLSv1.2');
  });

  it('the environment counts where the URL is silent', async () => {
    vi.stubEnv('PGSSLROOTCERT', certificate);
    vi.stubEnv('PGCHANNELBINDING', 'require');
    expect(await ask(urlWith(''))).toBe('t');
    expect(await ask(urlWith('user=trusted'))).toContain('offers no channel binding');
    expect(await ask(urlWith('user=trusted&channel_binding=disable'))).toBe('t');
  });

  it('a statement is cancelled over TLS', async () => {
    const signal = AbortSignal.timeout(300);
    expect(await ask(urlWith('sslrootcert=FILE'), 'SELECT pg_sleep(20)', { signal })).toContain('57014');
  });
});
