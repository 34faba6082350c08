import { deepEqual, equal, match, ok } from 'node:assert/strict';
import type { IncomingMessage } from 'node:http';
import { withService } from '../stores/store.ts';
import { agentGrowth, agentStall, type Scenario, type StallCase } from './cases.ts';
import { inScene, type Scene, times } from './http-scene.ts';

const WIDE = 100_000;
const MEBIBYTE_TEXT = "repeat('x', 1048000) || n";
/** The dearest kind of value to decode. */
const MEBIBYTE_OF_LISTS = "('[' || repeat('[],', 349000) || n || ']')::json";
const BY_TENANT = "jsonb_build_object('tenant', 't' || n)";

/** Resolves once a `change` event has come whole. */
function changeOn(stream: IncomingMessage): Promise<void> {
  return new Promise((resolve, reject) => {
    let tail = '';
    stream.on('close', () => reject(new Error('A stream was cut off.')));
    stream.on('data', (bytes: Buffer) => {
      if (bytes.includes(']}\n\n') || (tail + bytes.toString('latin1', 0, 3)).includes(']}\n\n')) resolve();
      tail = bytes.toString('latin1', Math.max(0, bytes.length - 3));
    });
  });
}

function fanOut(globOf: (stream: number) => string): Scenario {
  return inScene(async (scene) => {
    const streams: IncomingMessage[] = [];
    while (streams.length < 1000)
      streams.push(await scene.start(`GET /events?glob=${globOf(streams.length)}`));
    const texts = Object.fromEntries(
      times(10_000, (n) => [`page${n % 1000}/text${n}`, `This is text ${n}.`]),
    );
    return () =>
      Promise.all([...streams.map(changeOn), withService(scene.stage, (keyfall) => keyfall.put(texts))]);
  });
}

function slowReaders(queryOf: (reader: number) => string, statuses: number[]): Scenario {
  return inScene(async (scene) => {
    await scene.insert(19_000, { key: "'text' || n", value: "repeat('x', 1000)" });
    await scene.insert(100, { key: "'name'", pattern: BY_TENANT, value: 'n' });
    return async () => {
      const readers = await Promise.all(times(100, (n) => scene.start(`GET /bundle${queryOf(n + 1)}`)));
      deepEqual(new Set(readers.map(({ statusCode }) => statusCode)), new Set(statuses));
    };
  });
}

const millionEntries = inScene(async (scene) => {
  await scene.insert(1_000_000, { key: "'k' || n", value: 'n' });
  return () =>
    scene.underWrites('key=k1', async () => {
      match(await scene.text('GET /bundle'), /"k999999":999999}}$/);
      match(await scene.text('POST /ofrep/v1/evaluate/flags'), /"k999999","value":999999,[^{]*$/);
      equal((await scene.json('GET /keys?search=777777')).total, 1);
      equal((await scene.json('GET /coverage')).messages, 1_000_000);
    });
});

function onWideKey(work: (scene: Scene) => Promise<void>, pattern: string = BY_TENANT): Scenario {
  return inScene(async (scene) => {
    await scene.insert(WIDE, { key: "'wide'", pattern, value: "'v' || n" });
    return () => scene.underWrites('key=wide&pattern=de|t1|pro', () => work(scene));
  });
}

async function countPages(scene: Scene, line: string, list: string): Promise<number> {
  let count = 0;
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page = await scene.json(line + after);
    count += page[list].length;
    after = page.next && `&after=${page.next}`;
  }
  return count;
}

const largeValues = inScene(async (scene) => {
  await scene.insert(50, { key: "'big'", pattern: BY_TENANT, value: MEBIBYTE_OF_LISTS });
  return async () => {
    equal(await countPages(scene, 'GET /entries?limit=100', 'entries'), 50);
    equal((await scene.json('GET /explain?key=big')).loserCount, 50);
    equal((await scene.json('GET /keys?search=absent')).total, 0);
    for (const n of times(50, (index) => index + 1)) await scene.text(`GET /resolve?key=big&tenant=t${n}`);
  };
});

/** Its last operation is wrong, so that the case ends where the write's planning would begin. */
function refusedBatch(count: number, value: unknown): Scenario {
  return inScene(async (scene) => {
    const operations = [
      ...times(count, (n) => ({ op: 'set', key: `k${n}`, value })),
      { op: 'wrong', key: 'k' },
    ];
    const body = JSON.stringify({ operations });
    return async () =>
      match(await scene.text('POST /batch', body, { 'idempotency-key': 'once' }, 400), /operations\/\d+\/op/);
  });
}

const oneGlob = fanOut(() => '*');
const manyGlobs = fanOut((stream) => `page${stream}*`);
const oneBundle = slowReaders(() => '', [200]);
const manyBundles = slowReaders((reader) => `?tenant=t${reader}`, [200, 503]);

export const httpStalls: StallCase[] = [
  agentStall('1,000 event streams, 10,000 texts', oneGlob),
  agentGrowth('1,000 event streams, 10,000 texts', 100, oneGlob),
  agentStall('1,000 event streams with 1,000 globs', manyGlobs),
  agentStall('100 slow readers of one 19 MB bundle', oneBundle),
  agentGrowth('100 slow readers of one 19 MB bundle', 100, oneBundle),
  agentGrowth('100 slow readers of 100 19 MB bundles', 400, manyBundles),
  agentStall('bundle, flags, search and coverage of a million keys', millionEntries),
  agentStall(
    'a wide key: every page of /entries',
    onWideKey(async (scene) => ok((await countPages(scene, 'GET /entries?limit=10000', 'entries')) >= WIDE)),
  ),
  agentStall(
    'a wide key: /explain',
    onWideKey(async (scene) => {
      const { winner, losers } = await scene.json('GET /explain?key=wide&tenant=t7');
      deepEqual([winner.value, losers.length], ['v7', 1000]);
    }),
  ),
  agentStall(
    'a wide key: an ignored domain',
    onWideKey(async (scene) => {
      const question = { key: 'wide', context: 'fr||pro' };
      await scene.text('POST /resolve', question, {}, 404);
      equal((await scene.json('POST /explain', question)).losers[0].reason, 'tied');
    }, `${BY_TENANT} || '{"plan": "pro"}'`),
  ),
  agentStall(
    'a wide key: /keys and /coverage',
    onWideKey(async (scene) => {
      equal((await scene.json('GET /keys?search=v99999')).keys[0].samples[0].text, 'v99999');
      equal((await scene.json('GET /coverage')).coverage.length, WIDE);
    }, "jsonb_build_object('language', 'l' || n)"),
  ),
  agentStall('reading 50 values of 1 MiB', largeValues),
  agentGrowth('reading 50 values of 1 MiB', 150, largeValues),
  agentStall(
    'a history of 1 MiB values',
    inScene(async (scene) => {
      await scene.insert(10, { key: "'big' || n", value: MEBIBYTE_OF_LISTS });
      return async () => ok((await scene.json('GET /history')).records.length > 1);
    }),
  ),
  agentStall(
    'reading a change set of 100,000 entries',
    inScene(async (scene) => {
      await scene.insert(WIDE, { key: "'k' || n", changeSet: "'next'", value: 'n' });
      return () =>
        scene.underWrites('key=k1', async () =>
          equal((await scene.json('GET /change-sets/next')).changes.length, WIDE),
        );
    }),
  ),
  agentStall(
    'reading a change set of 270 MiB',
    inScene(async (scene) => {
      await scene.insert(270, { key: "'k' || n", changeSet: "'next'", value: MEBIBYTE_TEXT });
      return async () => {
        await scene.text('GET /change-sets/next', '', {}, 413);
        equal(await countPages(scene, 'GET /change-sets/next?limit=1000', 'changes'), 270);
      };
    }),
  ),
  agentStall(
    '/v1/namespaces and /metrics with 100,000 parents',
    inScene(
      async (scene) => async () => {
        const { namespaces } = await scene.json('GET //v1/namespaces');
        equal(Object.keys(namespaces[0].domains[0].parents).length, WIDE);
        match(await scene.text('GET //metrics'), /keyfall_entries/);
      },
      [{ name: 'tenant', parents: Object.fromEntries(times(WIDE, (n) => [`t${n}`, `group${n % 100}`])) }],
    ),
  ),
  agentStall('parsing a batch of a million operations', refusedBatch(1_000_000, 0.1 + 0.2)),
  agentStall('parsing a batch of 63 values of 1 MiB', refusedBatch(63, '"'.repeat(520_000))),
  agentStall(
    'a body nested 3 million deep',
    inScene(async (scene) => () => {
      const body = `{"value":${'['.repeat(3e6)}${']'.repeat(3e6)}}`;
      return scene.text('PUT /entry?key=k', body, { 'idempotency-key': 'once' }, 413);
    }),
  ),
];
