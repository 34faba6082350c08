import { equal } from 'node:assert/strict';
import { authorize, Caller } from '../http/client.ts';
import { withSql } from '../stores/store.ts';
import { agentGrowth, agentStall, type Scenario, type Stage, type StallCase } from './cases.ts';

/** As many as a store holds by default. */
const NODES = 100_000;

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
];
