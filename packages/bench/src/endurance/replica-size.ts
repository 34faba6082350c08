import { setTimeout as sleep } from 'node:timers/promises';
import type { KeyValueResolver } from '@keyfall/sdk';
import { internalsOf, isWasteful } from '@keyfall/sdk/internal';
import type { Case, Contender } from '../harness/suite.ts';
import {
  connectTo,
  NAMESPACE,
  type Store,
  withNewAgent,
  withNewDatabase,
  withService,
  withSql,
} from '../stores/store.ts';

type Server = Pick<Store, 'url'>;
/** With `isDirect`, it writes only what is left in the end. */
type History = (keyfall: KeyValueResolver, url: string, isDirect: boolean) => Promise<unknown>;

/** Longer than a compaction that has become due waits for its turn. */
const SETTLE_MS = 3000;

/** With the spare room. A new client's replica has the same sections as its agent's. */
function bytesOf(keyfall: KeyValueResolver): number {
  return internalsOf(keyfall).data.replica.memory.sections.reduce(
    (bytes, { words }) => bytes + words.byteLength,
    0,
  );
}

const growValues: History = async (keyfall, _url, isDirect) => {
  for (let length = isDirect ? 8000 : 100; length <= 8000; length += 100)
    await keyfall.put(
      Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`k${n}`, 'x'.repeat(length)])),
    );
};

const deleteMillion: History = async (keyfall, url, isDirect) => {
  await withSql(url, (sql) =>
    sql.query(`INSERT INTO keyfall.entries (namespace, key, value)
      SELECT '${NAMESPACE}', CASE WHEN n > 1000 THEN 'gone/' ELSE 'kept/' END || n, '1' FROM generate_series(1, ${isDirect ? 1000 : 1_001_000}) n`),
  );
  await keyfall.sync();
  await keyfall.deleteAll('gone/*');
};

/** The larger of a service's replica and its agent's. */
function sizeAfter(history: History, isDirect: boolean): Contender<Server> {
  return (_seed, server) => ({
    async measure() {
      let bytes = 0;
      await withNewDatabase(server, (url) =>
        withNewAgent(url, async (agent) => {
          const keyfall = await connectTo(await agent.start(), []);
          await history(keyfall, url, isDirect);
          do await sleep(SETTLE_MS);
          while (isWasteful(internalsOf(keyfall).data.replica));
          const agents = await withService(agent, bytesOf);
          bytes = isDirect ? agents : Math.max(agents, bytesOf(keyfall));
          await keyfall.close();
        }),
      );
      return [bytes];
    },
  });
}

function caseOf(name: string, history: History): Case<Server> {
  return {
    name: `replica, ${name}`,
    unit: 'bytes',
    coldRounds: 1,
    contenders: { 'after that history': sizeAfter(history, false), 'a new one': sizeAfter(history, true) },
    targets: { 'after that history': { beside: ['a new one'], timesAsLong: 1.5 } },
  };
}

export const replicaSizes: Case<Server>[] = [
  caseOf('1,000 values grown', growValues),
  caseOf('1M keys deleted', deleteMillion),
];
