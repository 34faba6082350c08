import { equal } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { connect, type KeyValueResolver } from '@keyfall/sdk';
import { Link } from '@keyfall/sdk/internal';
import pg from 'pg';
import { runCli, TestAgent } from '../../../../test/support/agent.ts';

export const NAMESPACE = 'bench';
const PATIENCE_MS = 600_000;

/** A database, and the agent that serves it. */
export interface Store {
  url: string;
  socket: string;
}

export function connectTo({ socket }: Pick<Store, 'socket'>, domains?: string[]): Promise<KeyValueResolver> {
  return connect({
    namespace: NAMESPACE,
    socket,
    timeoutMs: PATIENCE_MS,
    domains,
    create: domains !== undefined,
  });
}

export async function withService<Result>(
  store: Pick<Store, 'socket'>,
  work: (keyfall: KeyValueResolver) => Result | Promise<Result>,
): Promise<Result> {
  const keyfall = await connectTo(store);
  try {
    return await work(keyfall);
  } finally {
    await keyfall.close();
  }
}

export async function openSql(url: string): Promise<pg.Client> {
  const sql = new pg.Client(url);
  await sql.connect();
  return sql;
}

export async function withSql<Result>(
  url: string,
  work: (sql: pg.Client) => Promise<Result>,
): Promise<Result> {
  const sql = await openSql(url);
  try {
    return await work(sql);
  } finally {
    await sql.end();
  }
}

export async function countEntries({ url }: Store): Promise<number> {
  const { rows } = await withSql(url, (sql) => sql.query('SELECT count(*)::int FROM keyfall.entries'));
  return rows[0].count;
}

export function httpPortOf(agent: TestAgent): number {
  return Number(/"http":"[^"]+:(\d+)"/.exec(agent.log)?.[1]);
}

/** The agent is not yet started, and has no disk cache. */
export async function withNewAgent(url: string, work: (agent: TestAgent) => Promise<void>): Promise<void> {
  const agent = new TestAgent({ url });
  try {
    await work(agent);
  } finally {
    await agent.destroy();
  }
}

/** Lends an empty database on the same cluster as `beside`. */
export function withNewDatabase(
  beside: Pick<Store, 'url'>,
  work: (url: string) => Promise<void>,
): Promise<void> {
  const name = `scratch_${randomUUID().replaceAll('-', '')}`;
  return withSql(beside.url, async (sql) => {
    await sql.query(`CREATE DATABASE ${name}`);
    await work(new URL(`/${name}`, beside.url).href);
    // Or its vacuum and its unwritten pages would slow whatever is measured next.
    await sql.query(`DROP DATABASE ${name} WITH (FORCE)`);
  });
}

export function withNewStore(beside: Store, work: (store: Store) => Promise<void>): Promise<void> {
  return withNewDatabase(beside, (url) =>
    withNewAgent(url, async (agent) => work({ url, socket: (await agent.start()).socket })),
  );
}

export async function cli({ socket }: Pick<Store, 'socket'>, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runCli(args, { env: { KEYFALL_SOCKET: socket } });
  equal(code, 0, `keyfall ${args[0]} failed: ${stderr}`);
  return stdout;
}

/** Makes the writes that only the command line offers, without the time that it takes to start. */
export class Admin {
  private readonly link: Link;

  constructor({ socket }: Store) {
    this.link = new Link(socket, undefined);
  }

  write(method: 'setSchema' | 'rollback', params: object): Promise<unknown> {
    const envelope = { namespace: NAMESPACE, requestId: randomUUID(), deadline: Date.now() + PATIENCE_MS };
    return this.link.call(method, JSON.stringify({ ...envelope, ...params }));
  }

  close(): void {
    this.link.close();
  }
}

export function setBySql(sql: pg.Client, key: string, value: string): Promise<unknown> {
  return sql.query('SELECT keyfall.set($1, $2, $3)', [NAMESPACE, key, JSON.stringify(value)]);
}
