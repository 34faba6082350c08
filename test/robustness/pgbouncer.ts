import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type Cluster, freePort, psql } from '../support/postgres.ts';

// Debian puts it in /usr/sbin, which only root has on its path.
const program = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find((path) => existsSync(path));

export const hasPgBouncer = program !== undefined;

/** PgBouncer in transaction mode, with so few server connections that clients keep swapping them. */
export class PgBouncer {
  port: number;
  private readonly cluster: Cluster;
  private child: ChildProcess;
  private ended: Promise<unknown>;

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  async start(): Promise<void> {
    const { dataDir, port, url } = this.cluster;
    this.port ??= await freePort();
    const [users, settings] = ['users.txt', 'pgbouncer.ini'].map((name) => join(dirname(dataDir), name));
    writeFileSync(users, `"postgres" "${new URL(url()).password}"\n`);
    const lines = [
      '[databases]',
      `* = host=127.0.0.1 port=${port}`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${this.port}`,
      'unix_socket_dir =',
      'auth_type = scram-sha-256',
      `auth_file = ${users}`,
      'admin_users = postgres',
      'pool_mode = transaction',
      'default_pool_size = 3',
      'server_round_robin = 1',
      'server_login_retry = 1',
    ];
    writeFileSync(settings, `${lines.join('\n')}\n`);
    // Like Postgres, it refuses to run as root.
    const { uid, gid } = statSync(dataDir);
    this.child = spawn(program, [settings], { uid, gid, cwd: '/', stdio: ['ignore', 'ignore', 'pipe'] });
    this.ended = once(this.child, 'close');
    let log = '';
    await new Promise((resolve, reject) => {
      this.child.stderr.on('data', (text) => {
        log += text;
        if (log.includes('process up')) resolve(undefined);
      });
      this.ended.then(() => reject(new Error(`PgBouncer ended:\n${log}`)), reject);
    });
  }

  /** How many it has passed on since it started. */
  async transactions(database: string): Promise<number> {
    const url = Object.assign(new URL(this.cluster.url('pgbouncer')), { port: this.port });
    const rows = (await psql(url.href, 'SHOW STATS_TOTALS')).split('\n').map((line) => line.split('|'));
    return Number(rows.find(([name]) => name === database)?.[1] ?? 0);
  }

  async kill(): Promise<void> {
    this.child?.kill('SIGKILL');
    await this.ended;
  }
}
