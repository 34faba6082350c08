import { equal, ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KeyValueResolver } from '@keyfall/sdk';
import { internalsOf, isWasteful } from '@keyfall/sdk/internal';
import { connectTo, NAMESPACE, withService, withSql } from '../stores/store.ts';
import { FORGET_HISTORY } from '../system/resync.ts';
import { agentStall, type Scenario, type Stage, type StallCase, serviceStall } from './cases.ts';

const ENTRIES = 300_000;
const WIDE = 100_000;
const JOB_ROWS = 10_001;

interface Scene extends Stage {
  keyfall: KeyValueResolver;
  /** Runs statements as one transaction, and resolves once the service has seen it. */
  run(script: string): Promise<void>;
  /** How many entries a hook on every key has been told of. */
  heard(): number;
}

/** The writes are plain SQL, so that only their way to the readers is measured. */
function onBothSides(name: string, setUp: string, work: (scene: Scene) => Promise<void>): StallCase[] {
  const scenario: Scenario = async (stage, measure) => {
    const keyfall = await connectTo(stage, ['tenant']);
    await withSql(stage.url, async (sql) => {
      const run = async (script: string): Promise<void> => {
        await sql.query(script);
        await keyfall.sync();
      };
      await run(setUp);
      let heard = 0;
      const count = ({ length }: unknown[]): number => (heard += length);
      keyfall.registerHook({ path: '*', onCreate: count, onUpdate: count, onDelete: count });
      await measure(() => work({ ...stage, keyfall, run, heard: () => heard }));
    }).finally(() => keyfall.close());
  };
  return [agentStall(name, scenario), serviceStall(name, scenario)];
}

/** Each of the expressions may use the row's number `n`. */
function insert(
  from: number,
  count: number,
  { key = "'k' || n", pattern = "'{}'", value = "'0'" } = {},
): string {
  return `INSERT INTO keyfall.entries (namespace, key, pattern, value)
    SELECT '${NAMESPACE}', ${key}, ${pattern}, ${value} FROM generate_series(${from}, ${from + count - 1}) n`;
}

async function until(isDone: () => boolean): Promise<void> {
  for (const deadline = performance.now() + 120_000; !isDone(); await sleep(20))
    ok(performance.now() < deadline, 'It never happened.');
}

const QUOTES = { value: `to_json(repeat('"', 500000))` };
const TENANTS = { key: "'wide'", pattern: "jsonb_build_object('tenant', 't' || n)" };

export const replicationStalls: StallCase[] = [
  ...onBothSides(
    'an SQL job that updates 10,001 of 300,000 entries',
    insert(0, ENTRIES),
    async ({ url, keyfall, heard }) => {
      const rounds = 10;
      const job = withSql(url, async (sql) => {
        for (let round = 1; round <= rounds; round++) {
          const update = `UPDATE keyfall.entries SET value = '${round}'
            WHERE namespace = '${NAMESPACE}' AND key = ANY (ARRAY(SELECT 'k' || generate_series(1, ${JOB_ROWS})))`;
          await Promise.all([sql.query(update), sleep(500)]);
        }
      });
      let writes = 0;
      const writing = async (): Promise<void> => {
        for (; keyfall.get('k1') !== rounds; await sleep(50)) await keyfall.set('other', ++writes);
      };
      await Promise.all([job, writing()]);
      equal(heard(), rounds * JOB_ROWS + writes);
      ok(writes > 1, 'The job kept other writes waiting.');
    },
  ),
  ...onBothSides('revisions of 4, 9 and 100 values full of quotes', insert(0, 1), async ({ run, heard }) => {
    for (const count of [4, 9, 100]) await run(insert(heard() + 1, count, QUOTES));
    equal(heard(), 113);
  }),
  ...onBothSides('a new client of 200 MB', insert(0, 200, QUOTES), (scene) =>
    withService(scene, (late) => equal(late.revision, scene.keyfall.revision)),
  ),
  ...onBothSides('growing past 262,144 keys by small deltas', insert(0, 240_000), async ({ run, heard }) => {
    while (heard() < 60_000) await run(insert(240_000 + heard(), 300));
  }),
  ...onBothSides(
    'deleting half of 300,000 keys, and compacting',
    insert(0, ENTRIES),
    async ({ run, keyfall, heard }) => {
      await run("DELETE FROM keyfall.entries WHERE key ~ '[02468]$'");
      equal(heard(), ENTRIES / 2);
      await until(() => !isWasteful(internalsOf(keyfall).data.replica));
    },
  ),
  ...onBothSides('100,000 entries that expire together', insert(0, WIDE), async ({ run, heard }) => {
    await run("UPDATE keyfall.entries SET expires_at = now() + interval '10 seconds'");
    await until(() => heard() === 2 * WIDE);
  }),
  ...onBothSides(
    'a resync of a key with 100,000 patterns',
    insert(0, WIDE, TENANTS),
    async ({ run, heard }) => {
      await run(`DELETE FROM keyfall.entries WHERE pattern ->> 'tenant' LIKE '%0'; ${FORGET_HISTORY}`);
      equal(heard(), WIDE / 10);
    },
  ),
  ...onBothSides('loading 100,000 parents', insert(7, 1, TENANTS), async ({ run, keyfall }) => {
    const parents = `SELECT jsonb_object_agg('child' || n, 't' || n % 1000) FROM generate_series(1, ${WIDE}) n`;
    await run(`UPDATE keyfall.namespaces SET domains = jsonb_set(domains, '{0,parents}', (${parents}))`);
    equal(keyfall.get('wide', { tenant: 'child99007' }), 0);
  }),
];
