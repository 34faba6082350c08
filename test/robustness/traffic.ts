import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Random } from './random.ts';
import { ADDRESSES, KEYS, NAMESPACE, partsOf, type Write } from './records.ts';
import type { Service } from './service.ts';

/** Conditional writes keep to these, so that they often collide. */
const CONTESTED = ADDRESSES.slice(0, 2);
const DEADLINE_GRACE_MS = 500;

export async function openClient(url: string) {
  const client = new pg.Client({ connectionString: url, application_name: 'robustness' });
  client.on('error', () => {});
  await client.connect();
  return client;
}

/** Writers of every kind, and the record of what each was told. */
export class Traffic {
  readonly writes: Write[] = [];
  private readonly random: Random;
  private readonly loops: Promise<void>[] = [];
  private readonly counts = new Map<string, number>();
  private isStopped = false;

  constructor(random: Random) {
    this.random = random;
  }

  acknowledgedSince(time: number): Write[] {
    return this.writes.filter(({ revision, endedAt }) => revision !== undefined && endedAt > time);
  }

  writeThrough(service: Service): void {
    const random = this.random.fork(service.name);
    const { resolver } = service;
    const call = (addresses, deleted, send) =>
      this.call(service, this.begin(service.name, addresses, deleted), send);
    const set = (address: string, conditionFor = (_write: Write) => ({})) =>
      call([address], [], (write) => {
        const { key, pattern } = partsOf(address);
        return resolver.set(key, write.edits.get(address), {
          pattern,
          message: write.id,
          ...conditionFor(write),
        });
      });
    const versionOf = (address: string) => service.sample().state.get(address)?.version ?? null;

    const operations = {
      set: () => set(random.pick(ADDRESSES)),
      unawaited() {
        const address = random.pick(ADDRESSES);
        return Promise.all([set(address), set(address), operations.batch(), set(address)]);
      },
      batch() {
        const [deleted, ...addresses] = random.shuffle(ADDRESSES).slice(0, random.between(3, 6));
        return call(addresses, [deleted], ({ id, edits }) => {
          const batch = [...edits].map(([address, value]) =>
            value === undefined
              ? { op: 'delete', ...partsOf(address) }
              : { op: 'set', ...partsOf(address), value },
          );
          return resolver.batch(batch as never, { message: id });
        });
      },
      async conditional() {
        const address = random.pick(CONTESTED);
        const version = versionOf(address);
        await sleep(random.between(0, 60));
        return set(address, (write) => {
          write.condition = version;
          return version ? { ifVersion: version } : { ifAbsent: true };
        });
      },
      update() {
        const address = random.pick(CONTESTED);
        const { key, pattern } = partsOf(address);
        let tries = 0;
        return call([address], [], (write, restartDeadline) => {
          const change = () => {
            restartDeadline();
            write.condition = versionOf(address);
            write.edits.set(address, `${write.id} try ${++tries}`);
            return write.edits.get(address);
          };
          return resolver.update(key, change, { pattern, message: write.id });
        });
      },
      delete() {
        const address = random.pick(ADDRESSES);
        const { key, pattern } = partsOf(address);
        return call([], [address], ({ id }) => resolver.delete(key, { pattern, message: id }));
      },
      deleteKey() {
        const key = random.pick(KEYS);
        const addresses = ADDRESSES.filter((address) => partsOf(address).key === key);
        return call([], addresses, ({ id }) => resolver.deleteKey(key, { message: id }));
      },
    };
    this.repeat(random, () => random.pick(Object.values(operations))());
  }

  writeThroughSql(url: string): void {
    const random = this.random.fork('sql');
    let client: Awaited<ReturnType<typeof openClient>> | undefined;
    const step = async () => {
      const [deleted, ...addresses] = random.shuffle(ADDRESSES).slice(0, 3);
      try {
        client ??= await openClient(url);
        const commit = await this.transact(client, this.begin('sql', addresses, [deleted]));
        await commit();
      } catch {
        await client?.end();
        client = undefined;
      }
    };
    this.repeat(random, step, () => client?.end());
  }

  begin(writer: string, addresses: string[], deleted: string[] = []): Write {
    this.counts.set(writer, (this.counts.get(writer) ?? 0) + 1);
    const id = `${writer}#${this.counts.get(writer)}`;
    const edits: Write['edits'] = new Map(deleted.map((address) => [address, undefined]));
    for (const address of addresses) edits.set(address, `${id} ${address}`);
    const write = { id, writer, edits };
    this.writes.push(write);
    return write;
  }

  /** Makes a write in a transaction, and returns the function that commits it. One that breaks off has no outcome. */
  async transact(client, write: Write, firstStatement = ''): Promise<() => Promise<void>> {
    const calls = [...write.edits].map(([address, value]) => {
      const { key, pattern } = partsOf(address);
      const json = value === undefined ? [] : [JSON.stringify(value)];
      const args = [NAMESPACE, key, ...json, pattern].map((text) => pg.escapeLiteral(text));
      return `SELECT keyfall.${value === undefined ? 'delete' : 'set'}(${args}) AS revision`;
    });
    const start = `BEGIN; SET LOCAL keyfall.message = ${pg.escapeLiteral(write.id)}`;
    const results = await client.query([start, firstStatement, ...calls].join(';'));
    return async () => {
      await client.query('COMMIT');
      Object.assign(write, { revision: Number(results.at(-1).rows[0].revision), endedAt: Date.now() });
    };
  }

  /** Resolves once every write has an outcome, or is overdue. */
  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.all(this.loops);
  }

  private repeat(random: Random, step: () => Promise<unknown>, end = () => {}): void {
    const loop = async () => {
      while (!this.isStopped) {
        await step();
        await sleep(random.between(20, 140));
      }
      await end();
    };
    this.loops.push(loop());
  }

  /** The deadline is watched by a timer beside the SDK's own, so a busy machine delays both alike. */
  private call(service: Service, write: Write, send): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(async () => {
        await sleep(DEADLINE_GRACE_MS);
        write.isOverdue = write.endedAt === undefined;
        resolve();
      }, service.timeoutMs + DEADLINE_GRACE_MS);
      send(write, () => timer.refresh())
        .then(
          ({ revision }) => Object.assign(write, { revision, readBack: service.sample() }),
          ({ code, message }) => Object.assign(write, { error: { code, message } }),
        )
        .then(() => {
          write.endedAt = Date.now();
          clearTimeout(timer);
          resolve();
        });
    });
  }
}
