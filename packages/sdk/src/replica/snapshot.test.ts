import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutInto, damage, pieceLengths } from '../../../../test/support/damage.ts';
import { entriesOf, sampleReplica } from '../../../../test/support/replica.ts';
import { runAtOnce } from '../model/steps.ts';
import { MAX_SECTION_WORDS } from '../trie/memory.ts';
import { Replica } from './replica.ts';
import { loadSnapshot, SnapshotLoader, takeSnapshot } from './snapshot.ts';

const replica = sampleReplica();
const { layout, pieces } = takeSnapshot(replica);
const bytes = Buffer.concat(pieces);
const CORRUPT = expect.objectContaining({ name: 'KeyfallError', code: 'CORRUPT_SNAPSHOT' });

/** A field that is null says the same as one that is absent. */
const meaningOf = (layout) => JSON.stringify(layout, (_name, value) => value ?? undefined);

const load = (layout, pieces) => runAtOnce(loadSnapshot({ layout, pieces }));

test('a snapshot loads the same from pieces of any size', () => {
  expect(entriesOf(replica)).toHaveLength(30);
  fc.assert(
    fc.property(pieceLengths, (lengths) => {
      expect(entriesOf(load(layout, cutInto(bytes, lengths)))).toEqual(entriesOf(replica));
    }),
    { seed: 4, numRuns: 50, examples: [[[1]]] },
  );
});

test('a snapshot keeps its moment while the replica changes', () => {
  const changing = sampleReplica();
  const snapshot = takeSnapshot(changing);
  changing.apply({ key: 'key/1', slots: { language: 'gsw', tenant: 't1' } }, { revision: 99, revisionId: 1 });
  expect(changing.entryCount).toBe(29);
  expect(entriesOf(load(snapshot.layout, snapshot.pieces))).toEqual(entriesOf(replica));
});

test('any damage to the bytes is refused', () => {
  fc.assert(
    fc.property(damage, pieceLengths, (harm, lengths) => {
      const harmed = harm(bytes);
      fc.pre(!harmed.equals(bytes));
      expect(() => load(layout, cutInto(harmed, lengths))).toThrow(CORRUPT);
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test('any other layout is refused', () => {
  const anything = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined), fc.array(fc.nat(50)));
  const changed = fc.oneof(
    anything,
    fc
      .tuple(fc.constantFrom(...Object.keys(layout)), anything)
      .map(([name, value]) => ({ ...layout, [name]: value })),
    fc
      .tuple(fc.nat(layout.sectionWords.length - 1), fc.oneof(fc.integer(), fc.nat(99), anything))
      .map(([index, words]) => ({ ...layout, sectionWords: layout.sectionWords.with(index, words) })),
  );
  fc.assert(
    fc.property(changed, (other) => {
      fc.pre(meaningOf(other) !== meaningOf(layout));
      expect(() => load(other, pieces)).toThrow(CORRUPT);
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test('a damaged size is refused before any memory is taken for it', () => {
  for (const index of layout.sectionWords.keys()) {
    const before = process.memoryUsage().arrayBuffers;
    const loader = new SnapshotLoader({
      ...layout,
      sectionWords: layout.sectionWords.with(index, MAX_SECTION_WORDS),
    });
    expect(() => loader.write(bytes)).toThrow(CORRUPT);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 20);
  }
});

test('an entry keeps its revision and id, however large', () => {
  const positions = [1, 2 ** 31, 2 ** 32, 2 ** 32 + 1, 2 ** 47].map((revision) => ({
    revision,
    revisionId: 2 ** 32 - 1,
  }));
  const replica = new Replica([]);
  for (const position of positions)
    replica.apply({ key: `${position.revision}`, slots: {}, json: '1' }, position);
  const loaded = runAtOnce(loadSnapshot(takeSnapshot(replica)));
  const positionOf = ({ revision }) =>
    loaded.records.positionOf(loaded.find({ key: `${revision}`, slots: {} }));
  expect(positions.map(positionOf)).toEqual(positions);
});
