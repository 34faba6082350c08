// What the HTTP cases of the `stalls` suite share.
import { equal } from 'node:assert/strict';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { authorize } from '../http/client.ts';
import { NAMESPACE, withSql } from '../stores/store.ts';
import type { Scenario, Stage } from './cases.ts';

/** SQL expressions of `n`, which counts from 1. */
interface Rows {
  key: string;
  value: string;
  pattern?: string;
  changeSet?: string;
}

/** A namespace, and calls of its routes. `line` is such as `GET /bundle`. */
export class Scene {
  private readonly responses = new Set<IncomingMessage>();

  constructor(
    readonly stage: Stage,
    private readonly authorization: string,
  ) {}

  /** Resolves once the headers are there. The body is left unread. */
  async start(line: string, body: object | string = '', headers: object = {}): Promise<IncomingMessage> {
    const [method, route = ''] = line.split(' ');
    const path = route.startsWith('//') ? route.slice(1) : `/v1/namespaces/${NAMESPACE}${route}`;
    const { authorization } = this;
    const options = { host: '127.0.0.1', port: this.stage.port, agent: false, method, path };
    const sent = request({ ...options, headers: { authorization, ...headers } });
    const [response] = await once(
      sent.end(typeof body === 'string' ? body : JSON.stringify(body)),
      'response',
    );
    this.responses.add(response.on('error', () => {}));
    return response;
  }

  /** Resolves to the body. A route that starts with `//` is outside the namespace. */
  async text(line: string, body?: object | string, headers?: object, status = 200): Promise<string> {
    const response = await this.start(line, body, headers);
    const text = Buffer.concat(await response.toArray()).toString();
    equal(response.statusCode, status, `${line} answered: ${text.slice(0, 200)}`);
    return text;
  }

  // biome-ignore lint/suspicious/noExplicitAny: each case asserts what it needs of its answer.
  async json(line: string, body?: object | string): Promise<any> {
    return JSON.parse(await this.text(line, body));
  }

  /** Resolves once the agent has the entries. */
  async insert(count: number, { key, value, pattern = "'{}'", changeSet = "''" }: Rows): Promise<void> {
    await withSql(this.stage.url, (sql) =>
      sql.query(
        `INSERT INTO keyfall.entries (namespace, key, pattern, change_set, value)
         SELECT $1, ${key}, ${pattern}, ${changeSet}, to_json(${value}) FROM generate_series(1, $2::int) AS n`,
        [NAMESPACE, count],
      ),
    );
    await this.text('GET /history?key=none');
  }

  /** Runs the work while one entry is written again and again. */
  async underWrites(entry: string, work: () => Promise<unknown>): Promise<void> {
    let isWorking = true;
    const write = async (): Promise<void> => {
      for (let value = 0; isWorking; await sleep(2))
        await this.text(`PUT /entry?${entry}`, { value: value++ });
    };
    await Promise.all([write(), work().finally(() => (isWorking = false))]);
  }

  close(): void {
    for (const response of this.responses) response.destroy();
  }
}

/** `prepare` resolves to the work that is measured. */
export function inScene(
  prepare: (scene: Scene) => Promise<() => Promise<unknown>>,
  domains: unknown[] = ['language', 'tenant', 'plan'],
): Scenario {
  return async (stage, measure) => {
    const scene = new Scene(stage, await authorize(stage));
    try {
      await scene.text('PUT', { domains });
      await measure(await prepare(scene));
    } finally {
      scene.close();
    }
  };
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
