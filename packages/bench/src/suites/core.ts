// The hot paths that the guard watches and the other suites do not cover without outside files or Postgres.
import { equal } from 'node:assert/strict';
import { crc32 } from 'node:zlib';
import { inMemory } from '@keyfall/sdk';
import { createTranslator } from '@keyfall/sdk/i18n';
import { internalsOf, loadSnapshot, runAtOnce, takeSnapshot } from '@keyfall/sdk/internal';
import { bareKey } from '../contenders/bare-key.ts';
import { load } from '../contenders/keyfall.ts';
import { APPLY, BARE_KEY, COPY, LOAD, TRANSLATE } from '../contenders/names.ts';
import type { Case, Contender, Suite } from '../harness/suite.ts';
import { time } from '../harness/time.ts';
import { Random } from '../workload/random.ts';
import { timedReads } from '../workload/replay.ts';
import { standardWorkload } from '../workload/standard.ts';
import { conditions } from '../workload/workload.ts';

const KEYS = 1000;
const DELTAS = 1024;
const SNAPSHOT_KEYS = 10_000;

const bare: Contender = (seed) => bareKey(standardWorkload(seed, KEYS));

const formatting: Case = {
  name: 'format a message',
  unit: 'ns',
  contenders: {
    [TRANSLATE](seed) {
      const { entriesByKey, queries } = standardWorkload(seed, KEYS);
      const entries = [...entriesByKey.keys()].map((key) => ({ key, value: `${key} for {name}` }));
      const t = createTranslator(inMemory({ domains: ['language'], entries })).for('en');
      const values = { name: 'you' };
      return timedReads({ queries, expected: (key) => `${key} for you` }, (key) => t(key, values));
    },
    [BARE_KEY]: bare,
  },
  targets: { [TRANSLATE]: { beside: [BARE_KEY] } },
};

const applying: Case = {
  name: 'apply a delta',
  unit: 'ns',
  contenders: {
    [APPLY](seed) {
      const workload = standardWorkload(seed, KEYS);
      const keyfall = load(workload);
      const { data } = internalsOf(keyfall);
      const [random, entries] = [new Random(seed), [...workload.entriesByKey.values()].flat()];
      const deltas = Array.from({ length: DELTAS }, (_, index) => {
        const { key, slots } = random.pick(entries);
        const change = {
          key,
          slots: Object.fromEntries(conditions(workload.domains, slots)),
          json: `"edit${index}"`,
        };
        return { revision: index + 2, revisionId: index, changes: [change] };
      });
      const applyAll = (): void => {
        for (const delta of deltas) data.apply(delta);
      };
      applyAll();
      const { key, slots, json } = deltas.at(-1)!.changes[0]!;
      equal(keyfall.get(key, slots), JSON.parse(json));
      return { measure: () => time(applyAll, DELTAS) };
    },
    [BARE_KEY]: bare,
  },
  targets: { [APPLY]: { beside: [BARE_KEY] } },
};

const snapshotFor = (seed: number) =>
  takeSnapshot(internalsOf(load(standardWorkload(seed, SNAPSHOT_KEYS))).data.replica);

const loading: Case = {
  name: 'load a snapshot',
  unit: 'ns',
  contenders: {
    [LOAD](seed) {
      const snapshot = snapshotFor(seed);
      return {
        measure: () => time(() => equal(runAtOnce(loadSnapshot(snapshot)).keys.count, SNAPSHOT_KEYS), 1),
      };
    },
    [COPY](seed) {
      const { pieces } = snapshotFor(seed);
      return { measure: () => time(() => void crc32(Buffer.concat(pieces)), 1) };
    },
  },
  targets: { [LOAD]: { beside: [COPY] } },
};

export const core: Suite = {
  name: 'core',
  title: 'Hot paths in one process, beside the plainest work of their kind',
  cases: [formatting, applying, loading],
};
