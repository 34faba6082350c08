import { execFile, spawn, spawnSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import {
  appendFileSync,
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const execute = promisify(execFile);
const DEBIAN_ROOT = '/usr/lib/postgresql';
/** A developer's PGHOST, PGSSLMODE and the like must not steer the test programs. */
const environment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('PG')),
);

function outputOf(program: string, ...args: string[]): string {
  return spawnSync(program, args, { encoding: 'utf8' }).stdout?.trim() ?? '';
}

/** `KEYFALL_POSTGRES_BIN` replaces the search, so an empty folder simulates a machine without Postgres. */
function* candidateFolders(): Generator<string> {
  if (process.env.KEYFALL_POSTGRES_BIN) return yield process.env.KEYFALL_POSTGRES_BIN;
  const versions = existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT) : [];
  yield* versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(DEBIAN_ROOT, version, 'bin'));
  yield outputOf('pg_config', '--bindir');
  yield* (process.env.PATH ?? '').split(delimiter);
}

function findBinDir(): string | undefined {
  for (const folder of candidateFolders()) {
    const programs = ['initdb', 'pg_ctl', 'postgres', 'psql'];
    if (folder && programs.every((program) => existsSync(join(folder, program)))) return folder;
  }
  return undefined;
}

const binDir = findBinDir();
export const hasPostgres = binDir !== undefined;

/** Postgres refuses to run as root. */
function serverUser(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const name = outputOf('id', '-u', 'postgres') ? 'postgres' : 'nobody';
  return { uid: Number(outputOf('id', '-u', name)), gid: Number(outputOf('id', '-g', name)) };
}

/** It lies below the range that the system hands out, so no other test's connection takes it meanwhile. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(15_000, 32_000);
    const server = createServer().listen(port, '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => undefined))) continue;
    await once(server.close(), 'close');
    return port;
  }
}

/** Runs the real `psql`, and returns its rows as lines with `|` between columns. Rejects on any error. */
export async function psql(url: string, sql: string): Promise<string> {
  const args = [
    '--no-psqlrc',
    '--quiet',
    '--no-align',
    '--tuples-only',
    '--no-password',
    '-d',
    url,
    '-c',
    sql,
  ];
  const env = { ...environment, PGCLIENTENCODING: 'UTF8' };
  const { stdout } = await execute(join(binDir!, 'psql'), args, { env, maxBuffer: 2 ** 28 });
  return stdout.replace(/\n$/, '');
}

async function createDatabaseBeside(url: string): Promise<string> {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await psql(url, `CREATE DATABASE ${name}`);
  return new URL(`/${name}`, url).href;
}

/** The URL of a new, empty database on the cluster that all test files share. */
export function createDatabase(): Promise<string> {
  const url = process.env.KEYFALL_TEST_CLUSTER_URL;
  if (!url) throw new Error('There is no shared cluster. Skip this test unless hasPostgres is true.');
  return createDatabaseBeside(url);
}

/** Without Postgres there is no URL, and an agent then uses the embedded store. */
export async function databaseIfAny(): Promise<string | undefined> {
  return hasPostgres ? createDatabase() : undefined;
}

export interface ClusterOptions {
  /** Lines for postgresql.conf. */
  settings?: Record<string, string | number>;
  /** Makes the cluster a streaming standby of another. Promote it with `SELECT pg_promote()`. */
  standbyOf?: Cluster;
  /** More variables for the server. */
  env?: Record<string, string>;
}

export interface Cluster {
  readonly binDir: string;
  readonly dataDir: string;
  readonly port: number;
  /** Logs in as the superuser `postgres`, with a random password. */
  url(database?: string): string;
  createDatabase(): Promise<string>;
  /** Runs one of Postgres's programs as the user that owns the cluster. */
  run(program: string, args: string[]): Promise<string>;
  start(): Promise<void>;
  /** `immediate` is a crash: the next start has to recover. */
  stop(mode?: 'smart' | 'fast' | 'immediate'): Promise<void>;
  destroy(): Promise<void>;
}

/** Removes a cluster once its input closes, which happens even if this process is killed. */
function startJanitor(root: string, user: object): () => Promise<void> {
  const script = 'read -r _; "$1" stop -D "$2/data" -m immediate -t 10; rm -rf "$2"';
  const janitor = spawn('sh', ['-c', script, 'sh', join(binDir!, 'pg_ctl'), root], {
    ...user,
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exited = once(janitor, 'exit');
  janitor.unref();
  (janitor.stdin as Socket).unref();
  return async () => {
    janitor.ref();
    janitor.stdin.destroy();
    await exited;
  };
}

/** Starts a throwaway cluster on a free loopback port. */
export async function startCluster({
  settings,
  standbyOf,
  env: serverEnv,
}: ClusterOptions = {}): Promise<Cluster> {
  if (!binDir) throw new Error('Postgres is not installed. Skip this test unless hasPostgres is true.');
  const user = serverUser();
  // Root's own TMPDIR may be closed to the server's user.
  const root = mkdtempSync(join(user.uid ? '/tmp' : tmpdir(), 'keyfall-postgres-'));
  if (user.uid) chownSync(root, user.uid, user.gid!);
  const dataDir = join(root, 'data');
  const logFile = join(root, 'log');
  const password = standbyOf ? new URL(standbyOf.url()).password : randomBytes(12).toString('hex');
  const port = await freePort();

  const cluster: Cluster = {
    binDir,
    dataDir,
    port,
    url: (database = 'postgres') => `postgres://postgres:${password}@127.0.0.1:${port}/${database}`,
    createDatabase: () => createDatabaseBeside(cluster.url()),
    async run(program, args) {
      const env = { ...environment, ...(args[0] === 'start' && serverEnv), LC_ALL: 'C' };
      return (await execute(join(binDir, program), args, { ...user, cwd: root, env })).stdout;
    },
    async start() {
      await cluster.run('pg_ctl', ['start', '-D', dataDir, '-l', logFile]).catch((cause) => {
        throw new Error(`Postgres did not start:\n${readFileSync(logFile, 'utf8').slice(-2000)}`, { cause });
      });
    },
    async stop(mode = 'fast') {
      await cluster.run('pg_ctl', ['stop', '-D', dataDir, '-m', mode]);
    },
    destroy: startJanitor(root, user),
  };

  try {
    if (standbyOf) {
      const options = ['--write-recovery-conf', '--checkpoint=fast', '--no-sync'];
      await cluster.run('pg_basebackup', ['-D', dataDir, '-d', standbyOf.url(), ...options]);
    } else {
      writeFileSync(join(root, 'password'), password);
      if (user.uid) chownSync(join(root, 'password'), user.uid, user.gid!);
      const login = ['--username=postgres', '--auth=scram-sha-256', '--pwfile=password'];
      await cluster.run('initdb', ['-D', dataDir, '--encoding=UTF8', '--no-locale', '--no-sync', ...login]);
    }
    const all = { listen_addresses: '127.0.0.1', port, unix_socket_directories: '', ...settings };
    const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
    appendFileSync(join(dataDir, 'postgresql.conf'), lines.join(''));
    await cluster.start();
    return cluster;
  } catch (error) {
    await cluster.destroy();
    throw error;
  }
}
