import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Database } from '../packages/agent/src/database/database.ts';
import { DatabaseError } from '../packages/agent/src/database/errors.ts';
import { attachDatabase, openDatabase } from '../packages/agent/src/database/open.ts';
import { openPglite, runStatement } from '../packages/agent/src/database/pglite.ts';
import { embeddedDataDir } from './support/agent.ts';
import { createDatabase, hasPostgres } from './support/postgres.ts';

const BUILT = JSON.stringify(new URL('../packages/agent/dist/database.js', import.meta.url));
const root = fs.mkdtempSync(join(tmpdir(), 'keyfall-database-'));
// The embedded tests take turns on one directory, with a path too long for a socket.
const dataDir = join(root, 'longer-than-a-socket-path-'.repeat(5));
beforeAll(() => fs.renameSync(embeddedDataDir(), dataDir));
afterAll(() => fs.rmSync(root, { recursive: true }));

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

async function open(location) {
  const database = await openDatabase(location);
  onTestFinished(() => database.close());
  return database;
}

const DRIVERS = [
  { driver: 'Postgres', available: hasPostgres, locate: async () => ({ url: await createDatabase() }) },
  { driver: 'PGlite', available: true, locate: async () => ({ dataDir }) },
];

for (const { driver, available, locate } of DRIVERS) {
  describe.runIf(available)(driver, () => {
    let database: Database;
    const insert = (session, name) => session.query('INSERT INTO names VALUES ($1)', [name]);
    const has = async (name) =>
      (await database.query('SELECT FROM names WHERE name = $1', [name])).length > 0;

    beforeAll(async () => {
      database = await openDatabase(await locate());
      await database.execute(`
        CREATE TABLE names (name text CONSTRAINT one_each PRIMARY KEY);
        CREATE TABLE late (name text UNIQUE DEFERRABLE INITIALLY DEFERRED)`);
    });
    afterAll(() => database.close());

    it("returns columns as Postgres's own text", async () => {
      const sql = `SELECT true, 9007199254740993, 1.50, '{"b": 1,  "a":2}'::json, 'null'::json, NULL,
        ARRAY[1, 2], '\\x00ff'::bytea, ''`;
      expect(await database.query(sql)).toEqual([
        ['t', '9007199254740993', '1.50', '{"b": 1,  "a":2}', 'null', null, '{1,2}', '\\x00ff', ''],
      ]);
    });

    it('sends parameters as text', async () => {
      const sql = 'SELECT $1::json, $2::bool, $3::int[], $4::text, $5::bytea, $6::text, $7::text, $8::text';
      const values = ['[]', 'f', '{1,2}', null, '\\x00ff', '', "\ufeff'; é😀\\", 'é'.repeat(2 ** 20)];
      expect(await database.query(sql, values)).toEqual([values]);
    });

    it('sends a lone surrogate as the replacement character', async () => {
      const rows = await database.query('SELECT $1::text, $2::text', ['\ud800é\udc00a\ud800', 'next']);
      expect(rows).toEqual([['\ufffdé\ufffda\ufffd', 'next']]);
    });

    it('takes only one statement in a query', async () => {
      await expect(database.query('SELECT 1; SELECT 2')).rejects.toMatchObject({ sqlState: '42601' });
    });

    it('names the state and constraint of a failure, and never the value', async () => {
      await insert(database, 'classified');
      const duplicate = await failureOf(insert(database, 'classified'));
      const malformed = await failureOf(database.query('SELECT $1::int', ['classified']));
      expect(duplicate).toBeInstanceOf(DatabaseError);
      expect(duplicate).toMatchObject({
        code: 'DATABASE_ERROR',
        sqlState: '23505',
        constraint: 'one_each',
        sent: true,
      });
      expect(malformed).toMatchObject({ code: 'DATABASE_ERROR', sqlState: '22P02' });
      expect(inspect([duplicate, malformed], { showHidden: true, depth: 9 })).not.toContain('classified');
    });

    it('keeps the message of our own functions', async () => {
      const raise = `DO $$ BEGIN RAISE 'No such thing.' USING ERRCODE = 'KF001'; END $$`;
      await expect(database.execute(raise)).rejects.toMatchObject({
        message: 'No such thing.',
        sqlState: 'KF001',
      });
    });

    it('commits a transaction in its mode, running unawaited statements in order', async () => {
      const warn = vi.spyOn(process, 'emitWarning');
      onTestFinished(() => warn.mockRestore());
      const results = await database.transaction('ISOLATION LEVEL REPEATABLE READ', (session) =>
        Promise.all([
          insert(session, 'first'),
          session.query(`UPDATE names SET name = 'second' WHERE name = 'first' RETURNING name`),
          session.query('SHOW transaction_isolation'),
        ]),
      );
      expect(results).toEqual([[], [['second']], [['repeatable read']]]);
      expect(await has('second')).toBe(true);
      expect(warn).not.toHaveBeenCalled();
    });

    it('rolls back when the work rejects, and keeps other callers out of the transaction', async () => {
      const reason = new Error('changed my mind');
      let outside: unknown;
      const transaction = database.transaction('', async (session) => {
        await insert(session, 'inside');
        outside = insert(database, 'outside');
        await session.query('SELECT 1');
        throw reason;
      });
      await expect(transaction).rejects.toBe(reason);
      await outside;
      expect([await has('inside'), await has('outside')]).toEqual([false, true]);
    });

    it('rejects a transaction whose work hid a failure', async () => {
      const transaction = database.transaction('', (session) =>
        session.query('SELECT 1 / 0').catch(() => {}),
      );
      await expect(transaction).rejects.toMatchObject({ sqlState: '25P02' });
    });

    it('reports a failure at commit', async () => {
      const sql = `INSERT INTO late VALUES ('a'), ('a')`;
      await expect(database.transaction('', (session) => session.query(sql))).rejects.toMatchObject({
        sqlState: '23505',
      });
      await expect(database.query(sql)).rejects.toMatchObject({ sqlState: '23505' });
      expect(await database.query('SELECT name FROM late')).toEqual([]);
    });

    it('refuses a session that outlived its transaction', async () => {
      const session = await database.transaction('', async (session) => session);
      await expect(insert(session, 'too late')).rejects.toMatchObject({ sent: false });
    });

    it('never hands on a transaction that a script left open', async () => {
      await expect(database.execute('BEGIN; SELECT 1 / 0; COMMIT')).rejects.toMatchObject({
        sqlState: '22012',
      });
      await database.execute(`BEGIN; INSERT INTO names VALUES ('left open')`);
      expect(await has('left open')).toBe(false);
    });

    it('gives each of many callers its own answer', async () => {
      const numbers = Array.from({ length: 60 }, (_, index) => String(index));
      const echo = (session, number) => session.query('SELECT $1::int', [number]);
      const answers = await Promise.all(
        numbers.map((number, index) =>
          index % 2 ? echo(database, number) : database.transaction('', (session) => echo(session, number)),
        ),
      );
      expect(answers.flat(2)).toEqual(numbers);
    });

    it('never commits a transaction in which a statement timed out', async () => {
      const transaction = database.transaction('', async (session) => {
        await insert(session, 'timed out');
        await session.query('SELECT pg_sleep(1.5)', [], { timeoutMs: 50 }).catch(() => {});
      });
      await expect(transaction).rejects.toMatchObject({ code: 'DATABASE_UNAVAILABLE' });
      expect(await has('timed out')).toBe(false);
    });

    /** Holds every connection until `work` has ended. */
    async function whileBusy(work) {
      const gate = new EventTarget();
      const opened = once(gate, 'open');
      let held = false;
      const hold = () => {
        held = true;
        return opened;
      };
      const holders = Array.from({ length: 10 }, () => database.transaction('', hold));
      await expect.poll(() => held).toBe(true);
      await work().finally(() => gate.dispatchEvent(new Event('open')));
      await Promise.all(holders);
    }

    it('never runs a statement that timed out waiting for its turn', async () => {
      const add = () => database.query(`INSERT INTO names VALUES ('waited')`, [], { timeoutMs: 50 });
      await whileBusy(() => expect(add()).rejects.toMatchObject({ code: 'DATABASE_UNAVAILABLE' }));
      expect(await has('waited')).toBe(false);
    });

    it('drops a statement whose signal aborts before its turn', async () => {
      const add = (signal) => database.query(`INSERT INTO names VALUES ('dropped')`, [], { signal });
      const cancelled = { sqlState: '57014', sent: false };
      await expect(add(AbortSignal.abort())).rejects.toMatchObject(cancelled);
      await whileBusy(() => expect(add(AbortSignal.timeout(50))).rejects.toMatchObject(cancelled));
      expect(await has('dropped')).toBe(false);
    });

    it('says truly whether an aborted statement took effect, and never cancels the next', async () => {
      const outcomes = new Set();
      for (const [turn, seconds] of [0, 0, 0.002, 0.004, 0.008, 1].entries()) {
        const name = `raced ${turn}`;
        const sql = 'INSERT INTO names SELECT $1 FROM pg_sleep($2)';
        const signal = AbortSignal.timeout(seconds === 1 ? 100 : 1);
        const outcome = await database.query(sql, [name, String(seconds)], { signal }).then(
          () => 'done',
          (error) => error.sqlState,
        );
        await database.query('SELECT pg_sleep(0.02)');
        expect(outcome).toBe((await has(name)) ? 'done' : '57014');
        outcomes.add(outcome);
      }
      expect(outcomes).toContain(database.embedded ? 'done' : '57014');
    });

    it('wakes a listener when it starts, and for committed notifications', async () => {
      const channel = 'Odd "name"';
      const payloads = [];
      const notify = (session, payload) => session.query('SELECT pg_notify($1, $2)', [channel, payload]);
      database.listen(channel, (payload) => payloads.push(payload));
      await expect.poll(() => payloads).toEqual([undefined]);
      await failureOf(
        database.transaction('', (session) => notify(session, 'undone').then(() => Promise.reject())),
      );
      await database.query(`SELECT pg_notify('elsewhere', 'unheard')`);
      await notify(database, 'one');
      await database.transaction('', (session) => notify(session, 'two'));
      await expect.poll(() => payloads).toEqual([undefined, 'one', 'two']);
    });

    function inThread(body) {
      const address = database.share();
      const source = `
        const { parentPort, workerData } = require('node:worker_threads');
        import(${BUILT}).then(async ({ attachDatabase }) => {
          const database = attachDatabase(workerData);
          ${body}
        });`;
      return new Worker(source, {
        eval: true,
        workerData: address,
        transferList: address.port ? [address.port] : [],
      });
    }

    it('serves a cursor to another thread, which ends when it closes its side', async () => {
      const thread = inThread(`
        parentPort.postMessage(await database.transaction('READ ONLY', async (session) => {
          await session.query('DECLARE numbers CURSOR FOR SELECT generate_series(1, $1::int)', ['3']);
          return [await session.query('FETCH 2 FROM numbers'), await session.query('FETCH 2 FROM numbers')];
        }));
        await database.close();`);
      const [[pages]] = await Promise.all([once(thread, 'message'), once(thread, 'exit')]);
      expect(pages).toEqual([[['1'], ['2']], [['3']]]);
      expect(await database.query('SELECT 1')).toEqual([['1']]);
    });

    it('rolls back the transaction of a thread that dies', async () => {
      const thread = inThread(`
        await database.transaction('', async (session) => {
          await session.query("INSERT INTO names VALUES ('orphan')");
          process.exit();
        });`);
      await once(thread, 'exit');
      await expect(insert(database, 'orphan')).resolves.toEqual([]);
    });

    it('closes in the middle of a long statement, repeatably, and then refuses calls', async () => {
      const attached = attachDatabase(database.share());
      await database.query('SELECT 1');
      const running = failureOf(database.query('SELECT pg_sleep(100)'));
      await Promise.all([database.close(), database.close(), attached.close()]);
      expect(await running).toMatchObject({ code: 'DATABASE_UNAVAILABLE' });
      await expect(database.query('SELECT 1')).rejects.toMatchObject({
        code: 'DATABASE_UNAVAILABLE',
        sent: false,
      });
    });
  });
}

describe('the embedded store', () => {
  function inProcess(directory, body, limit = 'true') {
    const source = `
      const { openDatabase } = await import(${BUILT});
      const database = await openDatabase({ dataDir: process.argv[1] });
      ${body}`;
    const node = [process.execPath, '--input-type=module', '-e', source, directory];
    const child = spawn('sh', ['-c', `${limit} && exec "$@"`, 'sh', ...node], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  }

  it('syncs the disk for every commit, and not for reads', async () => {
    await (await openDatabase({ dataDir })).close();
    const pglite = await openPglite(join(dataDir, 'postgres'));
    onTestFinished(() => pglite.close());
    await runStatement(pglite, { sql: 'CREATE TABLE synced (n int)' });
    const fsync = vi.spyOn(fs, 'fsyncSync');
    onTestFinished(() => fsync.mockRestore());
    const syncsOf = async (sql) => {
      fsync.mockClear();
      await runStatement(pglite, { sql, parameters: [] });
      return fsync.mock.calls.length;
    };
    for (let n = 0; n < 20; n++) expect(await syncsOf('INSERT INTO synced VALUES (1)')).toBeGreaterThan(0);
    expect(await syncsOf('SELECT 1')).toBe(0);
  });

  it('keeps acknowledged commits through kill -9, and lets one of several successors in', async () => {
    const child = inProcess(
      dataDir,
      `await database.execute('CREATE TABLE counted (n int)');
       for (let n = 1; ; n++) {
         await database.query('INSERT INTO counted VALUES ($1)', [String(n)]);
         console.log(String(n));
       }`,
    );
    let acknowledged = 0;
    createInterface(child.stdout).on('line', (line) => (acknowledged = Number(line)));
    await expect.poll(() => acknowledged, { timeout: 50_000 }).toBeGreaterThan(50);
    await expect(openDatabase({ dataDir })).rejects.toMatchObject({
      code: 'ALREADY_RUNNING',
      message: expect.stringContaining(dataDir),
    });
    child.kill('SIGKILL');
    await once(child, 'close');

    const successors = await Promise.all([1, 2, 3].map(() => open({ dataDir }).catch((error) => error.code)));
    expect(successors.filter((successor) => successor === 'ALREADY_RUNNING')).toHaveLength(2);
    const database = successors.find((successor) => successor !== 'ALREADY_RUNNING');
    const rows = await database.query('SELECT count(*) FROM counted WHERE n <= $1', [String(acknowledged)]);
    expect(rows).toEqual([[String(acknowledged)]]);
  });

  it('opens after a first start that was killed half way, for its owner only', async () => {
    const fresh = join(root, 'fresh');
    const child = inProcess(fresh, '');
    await expect
      .poll(() => fs.existsSync(join(fresh, 'postgres.new/base')), { timeout: 50_000, interval: 5 })
      .toBe(true);
    child.kill('SIGKILL');
    await once(child, 'close');
    const database = await open({ dataDir: fresh });
    expect(await database.query('SELECT 1')).toEqual([['1']]);
    await database.close();
    expect(fs.readdirSync(fresh)).toEqual(['postgres']);
    expect([fresh, join(fresh, 'postgres')].map((path) => fs.statSync(path).mode & 0o777)).toEqual([
      0o700, 0o700,
    ]);
  });

  it('checkpoints as its write-ahead log grows', async () => {
    const database = await open({ dataDir });
    const lastCheckpoint = () => database.query('SELECT redo_lsn FROM pg_control_checkpoint()');
    const before = await lastCheckpoint();
    await database.execute(`CREATE TABLE bulk AS SELECT repeat('x', 1000) FROM generate_series(1, 40000)`);
    await expect.poll(lastCheckpoint).not.toEqual(before);
  });

  it('rejects calls on every port once its thread has died', async () => {
    const started = once(process, 'worker');
    const database = await open({ dataDir });
    const attached = attachDatabase(database.share());
    const running = [database, attached].map((client) => failureOf(client.query('SELECT pg_sleep(100)')));
    await (await started)[0].terminate();
    const stopped = { code: 'DATABASE_UNAVAILABLE', message: expect.stringContaining('restart the agent') };
    expect(await Promise.all(running)).toMatchObject([stopped, stopped]);
    await expect(database.query('SELECT 1')).rejects.toMatchObject({ ...stopped, sent: false });
    await expect(attachDatabase(database.share()).query('SELECT 1')).rejects.toMatchObject(stopped);
  });

  it('stops when it cannot write its log, and opens again afterwards', async () => {
    const before = await openDatabase({ dataDir });
    // Moves the log's end past the size limit below, wherever earlier tests left it.
    await before.query('SELECT pg_switch_wal()');
    await before.execute('CREATE TABLE padding AS SELECT generate_series(1, 20000)');
    await before.close();
    const body = `
      const write = () => database.execute('CREATE TABLE unwritten ()').catch((error) => error.code + error.message);
      console.log(await write(), await write());
      await database.close();`;
    const child = inProcess(dataDir, body, 'ulimit -f 512');
    expect(await text(child.stdout)).toMatch(/UNAVAILABLE.*could not write.*UNAVAILABLE.*restart the agent/);
    expect(await (await open({ dataDir })).query(`SELECT to_regclass('unwritten')`)).toEqual([[null]]);
  });

  it.for([
    [-1, /Postgres \d+, and this release has \d+.*"keyfall dump".*"keyfall restore"/],
    [1, /Postgres \d+, and this release has \d+.*Upgrade Keyfall/],
  ])('names the directory of another major version, and leaves it alone: %i', async ([distance, cure]) => {
    const other = embeddedDataDir();
    onTestFinished(() => fs.rmSync(other, { recursive: true }));
    const marker = join(other, 'postgres/PG_VERSION');
    fs.writeFileSync(marker, `${Number(fs.readFileSync(marker, 'utf8')) + distance}\n`);
    const files = () =>
      fs
        .readdirSync(other, { recursive: true })
        .map((name) => [name, fs.statSync(join(other, name)).mtimeMs]);
    const before = files();
    const { message } = await failureOf(openDatabase({ dataDir: other }));
    expect(message).toMatch(cure);
    expect(message).not.toContain('permissions');
    expect(files()).toEqual(before);
  });

  it('names a damaged directory, and leaves its files alone', async () => {
    const damaged = join(root, 'damaged');
    fs.mkdirSync(join(damaged, 'postgres'), { recursive: true });
    fs.writeFileSync(join(damaged, 'postgres/PG_VERSION'), 'garbage\n');
    await expect(openDatabase({ dataDir: damaged })).rejects.toThrow(/Cannot open .*damaged.*--data-dir/);
    expect(fs.readdirSync(damaged, { recursive: true })).toEqual(['postgres', 'postgres/PG_VERSION']);
  });
});
