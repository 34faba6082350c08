import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { temporaryFolder } from '../../../../test/support/agent.ts';
import { damage } from '../../../../test/support/damage.ts';
import { entriesOf, sampleReplica } from '../../../../test/support/replica.ts';
import { takeSnapshot } from '../replica/snapshot.ts';
import { cacheFileOf, readCacheLabel, readSnapshotFile, writeSnapshotFile } from './snapshot-file.ts';

const LABEL = { namespace: 'texts', origin: 'store/texts', revision: 30, revisionId: 7, confirmedAt: 1000 };
const DISCARDED = { name: 'KeyfallError', code: 'CORRUPT_SNAPSHOT' };

let folder: string;
let file: string;
beforeEach(() => {
  folder = temporaryFolder();
  file = cacheFileOf(join(folder, 'cache'), 'texts');
});
afterEach(() => rmSync(folder, { recursive: true }));

const save = (label = {}, count = 30) =>
  writeSnapshotFile(file, { ...LABEL, ...label }, takeSnapshot(sampleReplica(count)));

test('a file gives back what was saved, to its owner alone', async () => {
  expect(await readSnapshotFile(file)).toBeUndefined();
  await save();
  const { label, replica } = await readSnapshotFile(file);
  expect(label).toEqual(LABEL);
  expect(entriesOf(replica)).toEqual(entriesOf(sampleReplica()));
  expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test('any damage is refused, and never gives another label', async () => {
  await save();
  const whole = readFileSync(file);
  await fc.assert(
    fc.asyncProperty(damage, async (harm) => {
      const harmed = harm(whole);
      fc.pre(!harmed.equals(whole));
      writeFileSync(file, harmed);
      await expect(readSnapshotFile(file).then(() => 'accepted')).rejects.toMatchObject(DISCARDED);
      expect([LABEL, undefined]).toContainEqual(await readCacheLabel(file).catch(() => undefined));
    }),
    { seed: 4, numRuns: 600 },
  );
});

test('a reader finds one whole version while several writers replace the file', async () => {
  await save({ revision: 1 }, 1);
  let isWriting = true;
  const writers = [10, 2000, 5000].map(async (count) => {
    for (let round = 0; round < 5; round++) await save({ revision: count }, count);
  });
  const done = Promise.all(writers).finally(() => {
    isWriting = false;
  });
  while (isWriting) {
    const { label, replica } = await readSnapshotFile(file);
    expect(replica.entryCount).toBe(label.revision);
  }
  await done;
  expect(readdirSync(dirname(file))).toEqual([basename(file)]);
});

test.for([
  { stored: 'earlier', confirmedAt: 999, kept: 30 },
  { stored: 'later', confirmedAt: 1001, kept: 50 },
  { stored: 'in the future, by a clock that was wrong', confirmedAt: 4e12, kept: 30 },
])('over data confirmed $stored, a save leaves revision $kept', async ({ confirmedAt, kept }) => {
  await save({ revision: 50, confirmedAt });
  expect(await save()).toBe(kept === LABEL.revision);
  expect((await readSnapshotFile(file)).label.revision).toBe(kept);
});

test("a step of the host's clock does not let older data replace newer", async () => {
  await save({ revision: 50, confirmedAt: 2000, clockSkewMs: 0 });
  expect(await save({ confirmedAt: 1000 + 3_600_000, clockSkewMs: -3_600_000 })).toBe(false);
});

test('a save removes what a killed writer left, but not the work of a running one', async () => {
  await save();
  for (const name of ['killed', 'running']) writeFileSync(`${file}.${name}.tmp`, 'half');
  utimesSync(`${file}.killed.tmp`, 0, 0);
  await save();
  expect(readdirSync(dirname(file)).sort()).toEqual([basename(file), `${basename(file)}.running.tmp`]);
});

test('names that differ in case get files that differ in more', () => {
  expect(cacheFileOf(folder, 'Texts').toLowerCase()).not.toBe(cacheFileOf(folder, 'texts').toLowerCase());
});
