import { deepEqual, equal, ok, rejects } from 'node:assert/strict';
import { type Attempt, timeEach } from '../harness/time.ts';
import { Admin, openSql, setBySql } from '../stores/store.ts';
import { KEY_PREFIX, PATTERNS_PER_KEY } from '../workload/standard.ts';
import { ATTEMPTS_PER_ROUND, BLOCK, BLOCK_GLOB, type Operation, repeated, Service } from './service.ts';

const BULK_ATTEMPTS = 8;
const EVERY_KEY = `${KEY_PREFIX}*`;

function setting(service: Service): Attempt {
  return async (timed) => {
    const edit = service.drawEdit();
    await timed(() => service.keyfall.set(edit.key, edit.value));
    service.checkVisible(edit);
  };
}

export const set = repeated(setting);

export const setIfVersion = repeated((service) => async (timed) => {
  const { keyfall } = service;
  const { key, value } = service.drawEdit();
  const ifVersion = keyfall.getEntry(key)!.version;
  await timed(() => keyfall.set(key, value, { ifVersion }));
  await rejects(keyfall.set(key, 'too late', { ifVersion }), { code: 'VERSION_CONFLICT' });
  service.checkVisible({ key, value });
});

export const update = repeated((service) => async (timed) => {
  const { key } = service.drawEdit();
  const value = `${service.keyfall.get(key)}+`;
  await timed(() => service.keyfall.update(key, (old) => `${old}+`));
  service.checkVisible({ key, value });
});

export const deleteEntry = repeated((service) => async (timed) => {
  const { keyfall } = service;
  const { key, value } = service.drawEdit();
  await keyfall.set(key, value);
  await timed(() => keyfall.delete(key));
  equal(keyfall.get(key), undefined);
  equal(keyfall.fetch(key).length, PATTERNS_PER_KEY - 1);
});

export const put = repeated((service) => async (timed) => {
  const edits = service.drawEdits(10);
  await timed(() => service.keyfall.put(Object.fromEntries(edits.map(({ key, value }) => [key, value]))));
  service.checkVisible(...edits);
});

export const batch = repeated(
  (service) => async (timed) => {
    const edits = service.drawEdits(100);
    await timed(() => service.keyfall.batch(edits));
    service.checkVisible(...edits);
  },
  BULK_ATTEMPTS,
);

export const deleteKey = repeated((service) => async (timed) => {
  const { keyfall } = service;
  const { key } = service.drawEdit();
  const entries = keyfall.fetch(key);
  equal(entries.length, PATTERNS_PER_KEY);
  await timed(() => keyfall.deleteKey(key));
  deepEqual(keyfall.fetch(key), []);
  await keyfall.batch(entries.map(({ pattern, value }) => ({ op: 'set', key, pattern, value })));
});

export const deleteAll = repeated(
  ({ keyfall }) =>
    async (timed) => {
      await keyfall.put(BLOCK);
      equal(keyfall.fetch(BLOCK_GLOB).length, 100);
      await timed(() => keyfall.deleteAll(BLOCK_GLOB));
      deepEqual(keyfall.fetch(BLOCK_GLOB), []);
    },
  BULK_ATTEMPTS,
);

/** Until the write has resolved and the hook has run. */
export const setWithHook = repeated((service) => {
  let hear: (values: unknown[]) => void = () => {};
  service.keyfall.registerHook({
    path: EVERY_KEY,
    onUpdate: (entries) => hear(entries.map(({ value }) => value)),
  });
  return async (timed) => {
    const { key, value } = service.drawEdit();
    const heard = new Promise((resolve) => {
      hear = resolve;
    });
    const [values] = await timed(() => Promise.all([heard, service.keyfall.set(key, value)]));
    deepEqual(values, [value]);
  };
});

export const setWithTtl = repeated((service) => async (timed) => {
  const { key, value } = service.drawEdit();
  await timed(() => service.keyfall.set(key, value, { ttlSeconds: 3600 }));
  service.checkVisible({ key, value });
  ok(service.keyfall.getEntry(key)!.expiresAt);
});

/** From the moment that an entry is due until its hook runs. */
export const expiryDelay: Operation = async (seed, store) => {
  const service = await Service.open(seed, store);
  const { keyfall } = service;
  return service.trial(async () => {
    const edits = service.drawEdits(ATTEMPTS_PER_ROUND);
    const delays = edits.map(
      ({ key }) =>
        new Promise<number>((resolve) => {
          const unregister = keyfall.registerHook({
            path: key,
            onDelete([entry]) {
              resolve(performance.timeOrigin + performance.now() - Number(entry!.expiresAt));
              unregister();
            },
          });
        }),
    );
    for (const { key, value } of edits) await keyfall.set(key, value, { ttlSeconds: 1 });
    const samples = await Promise.all(delays);
    for (const { key } of edits) equal(keyfall.get(key), undefined);
    ok(samples.every(Number.isFinite));
    return samples;
  });
};

export const setUnderSchema: Operation = async (seed, store) => {
  const service = await Service.open(seed, store);
  const admin = new Admin(store);
  await admin.write('setSchema', { glob: EVERY_KEY, schema: { type: 'string', maxLength: 40 } });
  await rejects(service.keyfall.set(service.drawEdit().key, 30), { code: 'SCHEMA_VIOLATION' });
  return service.trial(
    () => timeEach(ATTEMPTS_PER_ROUND, setting(service)),
    () => admin.write('setSchema', { glob: EVERY_KEY }).finally(() => admin.close()),
  );
};

function finishing(call: 'publishChangeSet' | 'deleteChangeSet'): Operation {
  return repeated(
    (service) => async (timed) => {
      const { keyfall } = service;
      const edits = service.drawEdits(10);
      await keyfall.batch(edits.map((edit) => ({ ...edit, changeSet: 'draft' })));
      await timed(() => keyfall[call]('draft'));
      for (const { key, value } of edits) {
        equal(keyfall.get(key) === value, call === 'publishChangeSet');
        equal(keyfall.fetch(key).length, PATTERNS_PER_KEY);
      }
    },
    BULK_ATTEMPTS,
  );
}

export const publishChangeSet = finishing('publishChangeSet');
export const deleteChangeSet = finishing('deleteChangeSet');

export const description = repeated((service) => async (timed) => {
  const { key, value } = service.drawEdit();
  await service.keyfall.set(key, value, { description: value });
  equal(await timed(() => service.keyfall.description(key)), value);
});

/** The last ten changes, since a key of the small store has been edited more often by earlier cases. */
export const history = repeated((service) => async (timed) => {
  const { key, value } = service.drawEdit();
  await service.keyfall.set(key, value);
  const records = await timed(() => service.keyfall.history(key, { limit: 10 }));
  equal(records.length, 10);
  equal(records[0]!.newValue, value);
});

export const rollback: Operation = async (seed, store) => {
  const service = await Service.open(seed, store);
  const { keyfall } = service;
  const admin = new Admin(store);
  const attempt: Attempt = async (timed) => {
    const { key, value } = service.drawEdit();
    const { revision } = await keyfall.set(key, value);
    await keyfall.set(key, 'a mistake');
    await timed(() => admin.write('rollback', { key, revision }));
    await keyfall.sync();
    service.checkVisible({ key, value });
  };
  return service.trial(
    () => timeEach(ATTEMPTS_PER_ROUND, attempt),
    () => admin.close(),
  );
};

/** With one change to catch up on, committed by SQL just before. */
export const sync: Operation = async (seed, store) => {
  const service = await Service.open(seed, store);
  const sql = await openSql(store.url);
  const attempt: Attempt = async (timed) => {
    const edit = service.drawEdit();
    await setBySql(sql, edit.key, edit.value);
    await timed(() => service.keyfall.sync());
    service.checkVisible(edit);
  };
  return service.trial(
    () => timeEach(ATTEMPTS_PER_ROUND, attempt),
    () => sql.end(),
  );
};
