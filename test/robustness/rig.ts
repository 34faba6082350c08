import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TestAgent } from '../support/agent.ts';
import type { TestClock } from '../support/clock.ts';
import type { Cluster } from '../support/postgres.ts';
import { Timeline } from './history.ts';
import { Leases } from './leases.ts';
import { PgBouncer } from './pgbouncer.ts';
import { FaultyProxy } from './proxy.ts';
import type { Random } from './random.ts';
import { DOMAINS, NAMESPACE } from './records.ts';
import { Service } from './service.ts';
import { openClient, Traffic } from './traffic.ts';

export const DATABASE = 'robustness';
/** One writer of each host gives up during a long fault. The other waits it out, and so sends its writes again. */
const HASTY_MS = 2000;
const PATIENT_MS = 15_000;
/** Only a failing round waits this long. */
const PATIENCE_MS = 40_000;

/** An agent and its services. The writers reach it through a proxy, and one reader directly. */
export interface Host {
  agent: TestAgent;
  toDatabase: FaultyProxy;
  toAgent: FaultyProxy;
  services: Service[];
}

/** All that runs in one round, on a database of its own. */
export class Rig {
  readonly random: Random;
  readonly traffic: Traffic;
  readonly hosts: Host[] = [];
  readonly timelines = [new Timeline()];
  readonly leases = new Leases();
  /** The hosts' agents, and any that a fault has added. */
  readonly agents: TestAgent[] = [];
  /** Only where the fault asks for one. */
  readonly databaseClock: TestClock | undefined;
  /** May read over HTTP. */
  token: string;
  /** The primary. */
  cluster: Cluster;
  pooler: PgBouncer | undefined;
  /** The way of the SQL writer. */
  sqlProxy: FaultyProxy;
  private readonly cleanups: (() => unknown)[] = [];

  constructor(cluster: Cluster, random: Random, databaseClock?: TestClock) {
    this.cluster = cluster;
    this.databaseClock = databaseClock;
    this.random = random;
    this.traffic = new Traffic(random);
  }

  get services(): Service[] {
    return this.hosts.flatMap(({ services }) => services);
  }

  get databaseProxies(): FaultyProxy[] {
    return [this.sqlProxy, ...this.hosts.map(({ toDatabase }) => toDatabase)];
  }

  get timeline(): Timeline {
    return this.timelines.at(-1);
  }

  async start(hostCount: number, isPooled: boolean): Promise<void> {
    await this.recreateDatabase();
    if (isPooled) {
      this.pooler = new PgBouncer(this.cluster);
      this.defer(() => this.pooler.kill());
      await this.pooler.start();
    }
    this.sqlProxy = await this.proxyToDatabase();
    for (let index = 0; index < hostCount; index++) {
      const { agent, toDatabase } = await this.prepareAgent();
      const toAgent = await this.proxy({ path: agent.socket }, join(agent.dataDir, 'proxy.sock'));
      this.hosts.push({ agent, toDatabase, toAgent, services: [] });
    }
    await Promise.all(this.hosts.map(({ agent }) => agent.start()));
    this.token = (await this.agents[0].cli('token', 'create', 'checker')).stdout.trim();
    await this.sql('INSERT INTO keyfall.namespaces (name, domains) VALUES ($1, $2)', [
      NAMESPACE,
      JSON.stringify(DOMAINS),
    ]);
    const connecting = this.hosts.map(async (host) => {
      const proxied = join(host.agent.dataDir, 'proxy.sock');
      // The reader goes first, since a hasty writer would not wait for the namespace to load.
      await this.addService(host, 'reader');
      const hasty = await this.addService(host, 'hasty', proxied, HASTY_MS);
      return [hasty, await this.addService(host, 'patient', proxied, PATIENT_MS)];
    });
    const writers = (await Promise.all(connecting)).flat();
    this.defer(() => Promise.all([this.traffic.stop(), this.leases.stop()]));
    for (const writer of writers) this.traffic.writeThrough(writer);
    this.traffic.writeThroughSql(this.urlThrough(this.sqlProxy));
  }

  /** Starts an agent that has none of the round's services. */
  async addAgent(clock: TestClock): Promise<Pick<Host, 'agent' | 'toDatabase'>> {
    const added = await this.prepareAgent(clock.nodeEnv);
    await added.agent.start();
    return added;
  }

  async addService(host: Host, role: string, socket = host.agent.socket, timeoutMs = PATIENCE_MS) {
    const name = `${role}${this.hosts.indexOf(host)}`;
    let service: Service;
    // On a busy machine, a hasty one may run out of time.
    await this.until(`${name} connects`, async () => {
      service = await Service.connect(name, socket, timeoutMs, this.random.fork(`${name} reads`));
      return true;
    });
    host.services.push(service);
    this.defer(() => {
      service.finish();
      return service.resolver.close();
    });
    return service;
  }

  /** Runs at the end of the round, last first. */
  defer(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  async destroy(): Promise<void> {
    for (const cleanup of this.cleanups.toReversed()) await cleanup();
  }

  async recreateDatabase(): Promise<void> {
    await this.session(async (client) => {
      await client.query(`DROP DATABASE IF EXISTS ${DATABASE} WITH (FORCE)`);
      await client.query(`CREATE DATABASE ${DATABASE}`);
    }, this.cluster.url());
  }

  /** A connection that no fault of a proxy touches. */
  async session<Result>(
    work: (client) => Promise<Result>,
    url = this.cluster.url(DATABASE),
  ): Promise<Result> {
    const client = await openClient(url);
    try {
      return await work(client);
    } finally {
      await client.end();
    }
  }

  sql(text: string, values: string[] = [], cluster = this.cluster) {
    return this.session(async (client) => (await client.query(text, values)).rows, cluster.url(DATABASE));
  }

  async head(cluster = this.cluster): Promise<number> {
    return (await this.sql('SELECT revision::int FROM keyfall.head', [], cluster))[0].revision;
  }

  /** Resolves to how many there were, once they are gone. */
  async terminateBackends(): Promise<number> {
    const ended = await this.sql(
      `WITH others AS MATERIALIZED (
         SELECT pid, pg_terminate_backend(pid) FROM pg_stat_activity
         WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
       ) SELECT pg_terminate_backend(pid, 10000) FROM others`,
    );
    return ended.length;
  }

  /** Faults wait for their effects with this, so one that has none fails its round. */
  async until(what: string, isSo: () => unknown): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    let cause: unknown;
    while (Date.now() < deadline) {
      try {
        if (await isSo()) return;
      } catch (error) {
        cause = error;
      }
      await sleep(25);
    }
    throw new Error(`It never came about that ${what}.`, { cause });
  }

  /** Waits for more writes to be acknowledged, to anyone. */
  progress(count: number): Promise<void> {
    const since = Date.now();
    return this.until(`${count} writes succeed`, () => this.traffic.acknowledgedSince(since).length >= count);
  }

  /** Waits until every writer has had another write acknowledged. */
  everyWriterSucceeds(): Promise<void> {
    const since = Date.now();
    const count = 2 * this.hosts.length + 1;
    const writers = () => new Set(this.traffic.acknowledgedSince(since).map(({ writer }) => writer));
    return this.until('every writer succeeds', () => writers().size >= count);
  }

  /** Does something, and waits until each of these services has been stale since, for such a reason. */
  async makeStale(services: Service[], act: () => unknown, reason = /./): Promise<void> {
    const seen = services.map(({ reasons }) => reasons.length);
    await act();
    await this.until(`the services say stale, with a reason like ${reason}`, () =>
      services.every(({ reasons }, index) => reasons.slice(seen[index]).some((each) => reason.test(each))),
    );
  }

  private async prepareAgent(env = {}): Promise<Pick<Host, 'agent' | 'toDatabase'>> {
    const toDatabase = await this.proxyToDatabase();
    const agent = new TestAgent({ url: this.urlThrough(toDatabase), args: ['--http', '0'], env });
    this.defer(() => agent.destroy());
    this.agents.push(agent);
    return { agent, toDatabase };
  }

  private proxyToDatabase(): Promise<FaultyProxy> {
    return this.proxy({ host: '127.0.0.1', port: (this.pooler ?? this.cluster).port });
  }

  private async proxy(target, path?: string): Promise<FaultyProxy> {
    const proxy = await new FaultyProxy(target).listen(path);
    this.defer(() => proxy.close());
    return proxy;
  }

  private urlThrough({ port }: FaultyProxy): string {
    return Object.assign(new URL(this.cluster.url(DATABASE)), { port }).href;
  }
}
