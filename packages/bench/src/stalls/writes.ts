import { equal, rejects } from 'node:assert/strict';
import type { KeyValueResolver } from '@keyfall/sdk';
import { cli, connectTo, NAMESPACE, withSql } from '../stores/store.ts';
import { agentStall, type Scenario, type StallCase } from './cases.ts';

type Given = Parameters<Scenario>;

function writeStall(
  name: string,
  scenario: (keyfall: KeyValueResolver, ...given: Given) => Promise<void>,
): StallCase {
  return agentStall(name, async (stage, measure) => {
    const keyfall = await connectTo(stage, ['tenant']);
    await scenario(keyfall, stage, measure).finally(() => keyfall.close());
  });
}

/** `value` is SQL, and may use the row's `number`. */
async function fill(
  keyfall: KeyValueResolver,
  url: string,
  count: number,
  value: string,
  changeSet = '',
): Promise<void> {
  await withSql(url, (sql) =>
    sql.query(
      `INSERT INTO keyfall.entries (namespace, key, change_set, value)
       SELECT $1, 'key' || number, $2, to_json(${value}) FROM generate_series(1, ${count}) AS number`,
      [NAMESPACE, changeSet],
    ),
  );
  await keyfall.sync();
}

const QUOTES = 2 ** 19 - 1;

export const writesStalls: StallCase[] = [
  writeStall('a slug that makes its pattern backtrack', async (keyfall, stage, measure) => {
    await cli(stage, 'schema', 'set', NAMESPACE, 'slug', '{"type":"string","pattern":"^([a-z0-9]+-?)*$"}');
    await measure(() => rejects(keyfall.set('slug', `${'a'.repeat(51)}!`), /must match pattern/));
  }),
  writeStall('uniqueItems on 60,000 ids', async (keyfall, stage, measure) => {
    await cli(stage, 'schema', 'set', NAMESPACE, 'ids', '{"uniqueItems":true}');
    const ids = Array.from({ length: 60_000 }, (_, index) => `id-${index}`);
    await measure(() => keyfall.set('ids', ids));
  }),
  writeStall('a schema over 300,000 stored values', async (keyfall, stage, measure) => {
    await fill(keyfall, stage.url, 300_000, 'number');
    await measure(() => cli(stage, 'schema', 'set', NAMESPACE, '*', '{"type":"integer"}'));
  }),
  writeStall('publishing 270 values of 1 MiB, full of quotes', async (keyfall, stage, measure) => {
    await fill(keyfall, stage.url, 270, `repeat('"', ${QUOTES})`, 'large');
    await measure(() => keyfall.publishChangeSet('large'));
    equal(keyfall.get<string>('key270')?.length, QUOTES);
  }),
  writeStall('a batch of 300,000 conditional sets', async (keyfall, _stage, measure) => {
    const operations = Array.from(
      { length: 300_000 },
      (_, value) => ({ op: 'set', key: `key${value}`, value, ifAbsent: true }) as const,
    );
    await measure(() => keyfall.batch(operations));
    equal(keyfall.get('key299999'), 299_999);
  }),
  writeStall('a put of 60 values of 1 MiB, full of lists', async (keyfall, _stage, measure) => {
    const lists = new Array(2 ** 18).fill([]);
    await measure(() =>
      keyfall.put(Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`key${index}`, lists]))),
    );
    equal(keyfall.get<unknown[]>('key59')?.length, lists.length);
  }),
  writeStall('setting 100,000 parents, editing one, and listing them', async (keyfall, stage, measure) => {
    const parents = Object.fromEntries(
      Array.from({ length: 100_000 }, (_, n) => [`child${n}`, `t${n % 1000}`]),
    );
    await keyfall.set('plan', 'gold', { pattern: { tenant: 't7' } });
    await measure(async () => {
      await keyfall.setParents('tenant', parents);
      await keyfall.editParents('tenant', { child1: 't7' });
      await cli(stage, 'namespace', 'list');
    });
    equal(keyfall.get('plan', { tenant: 'child1' }), 'gold');
  }),
  writeStall('history and rollback of 100 values of 1 MiB', async (keyfall, stage, measure) => {
    const { revision } = keyfall;
    await fill(keyfall, stage.url, 100, `repeat('"', ${QUOTES})`);
    await measure(async () => {
      await cli(stage, 'history', NAMESPACE);
      await cli(stage, 'rollback', NAMESPACE, '--to', String(revision), '--yes');
      await keyfall.sync();
    });
    equal(keyfall.get('key1'), undefined);
  }),
];
