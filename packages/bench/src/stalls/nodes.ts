import { equal } from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { authorize, Caller } from '../http/client.ts';
import { withSql } from '../stores/store.ts';
import { agentGrowth, agentStall, type Scenario, type Stage, type StallCase } from './cases.ts';

/** As many as a store holds by default. */
const NODES = 100_000;
const WATCHES = 1000;

async function withCaller(stage: Stage, work: (caller: Caller) => Promise<void>): Promise<void> {
  const caller = new Caller(stage.port, await authorize(stage));
  await work(caller).finally(() => caller.close());
}

/** Every configuration has a name of `nameLength` characters, and the same tag. */
function listing(path: string, nameLength: number): Scenario {
  return async (stage, measure) => {
    await withSql(stage.url, (sql) =>
      sql.query(
        `INSERT INTO keyfall.nodes (path, data, format)
         SELECT '/configurations/' || rpad(n::text, ${nameLength}, 'x'), '', 'string' FROM generate_series(1, ${NODES}) n;
         INSERT INTO keyfall.labels SELECT path, 'tag', 'all' FROM keyfall.nodes`,
      ),
    );
    await withCaller(stage, (caller) =>
      measure(async () => equal((await caller.send('GET', path)).split('"format"').length - 1, NODES)),
    );
  };
}

function storing(body: () => string): Scenario {
  return (stage, measure) =>
    withCaller(stage, (caller) =>
      measure(async () =>
        equal(JSON.parse(await caller.send('PUT', '/configurations/c', body())).action, 'create'),
      ),
    );
}

/** The most watches that a store holds each have 50 events of the largest size waiting, and get their first. */
const delivering: Scenario = async (stage, measure) => {
  const unheard = new Set(Array.from({ length: WATCHES }, (_, n) => `/${n + 1}`));
  const receiver = createServer((request, response) => {
    unheard.delete(request.url!);
    if (unheard.size === 0) receiver.emit('heard');
    request.resume().on('end', () => response.writeHead(503).end());
  });
  await once(receiver.listen(0, '127.0.0.1', WATCHES), 'listening');
  const origin = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  try {
    await stage.agent.stop();
    stage.agent.options.args!.push('--webhook-allow', origin);
    await stage.agent.start();
    await authorize(stage);
    await withSql(stage.url, async (sql) => {
      await sql.query(
        `INSERT INTO keyfall.watches (path, endpoint, secret, token_name, queued, is_gone)
         SELECT '/configurations/c', '${origin}/' || n, 'whsec_c2VjcmV0', name, 50, true FROM generate_series(1, ${WATCHES}) n, keyfall.tokens;
         INSERT INTO keyfall.deliveries (watch_id, sequence, event)
         SELECT id, n, json_build_object('action', 'update', 'path', path, 'time', 0, 'hex', repeat('78', 8192))
         FROM keyfall.watches, generate_series(1, 50) n`,
      );
      await measure(() =>
        Promise.all([
          once(receiver, 'heard', { signal: AbortSignal.timeout(60_000) }),
          sql.query('UPDATE keyfall.watches SET is_gone = false'),
        ]),
      );
    });
  } finally {
    receiver.close().closeAllConnections();
  }
};

const yaml = (): string => JSON.stringify({ format: 'yaml', body: `[${'{a: b},'.repeat(9360)}]` });
/** The long number sends it through the parser that checks each digit, and the spaces fill the limit of a body. */
const json = (): string =>
  `{"format":"json","body":[${`{},${' '.repeat(17)}`.repeat(349_000)}1000000000000000]}`;

export const nodeStalls: StallCase[] = [
  agentStall('listing 100,000 configurations', listing('/configurations', 1024)),
  agentStall("listing a tag's 100,000 members", listing('/tags/all', 1024)),
  agentStall('listing the tags of 100,000 nodes', listing('/tags', 16)),
  agentGrowth('listing 100,000 configurations', 100, listing('/configurations', 1024)),
  agentStall('a configuration of 64 KiB of YAML', storing(yaml)),
  agentStall('a configuration of 1 MiB of JSON, in a body of 7 MB', storing(json)),
  agentStall('1,000 watches with large events', delivering),
  agentGrowth('1,000 watches with large events', 100, delivering),
];
