import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutInto, damage, pieceLengths } from '../../../../test/support/damage.ts';
import { encodeBytes, encodeJson, encodeMessage, FrameReader } from './frames.ts';

const MAX_PAYLOAD_BYTES = 2 ** 26 + 2 ** 16;

const message = fc
  .record({ text: fc.string({ unit: 'binary' }), value: fc.jsonValue({ maxDepth: 2 }) })
  .map((each) => JSON.parse(JSON.stringify(each)));
const bytes = fc.uint8Array({ minLength: 1, maxLength: 40 }).map((each) => Buffer.from(each));
/** A message after each run of bytes shows where the run ends. */
const conversation = fc
  .array(fc.oneof(fc.tuple(message), fc.tuple(bytes, message)), { minLength: 1 })
  .map((turns) => turns.flat());

const encode = (items) =>
  Buffer.concat(items.flatMap((item) => (Buffer.isBuffer(item) ? encodeBytes(item) : encodeMessage(item))));

function decode(pieces) {
  const reader = new FrameReader();
  const items = [];
  try {
    for (const piece of pieces) {
      reader.push(piece);
      for (let item = reader.next(); item !== undefined; item = reader.next()) {
        const continues = Buffer.isBuffer(item) && Buffer.isBuffer(items.at(-1));
        items.push(continues ? Buffer.concat([items.pop(), item]) : item);
      }
    }
    return { items };
  } catch (error) {
    return { items, error };
  }
}

function frame(kind, payload, length = payload.length) {
  const header = Buffer.from(`....${kind}`);
  header.writeUInt32BE(length);
  return Buffer.concat([header, Buffer.from(payload, 'latin1')]);
}

test('a stream gives the same messages however it is cut', () => {
  fc.assert(
    fc.property(conversation, pieceLengths, (items, lengths) => {
      expect(decode(cutInto(encode(items), lengths))).toEqual({ items });
      expect(decode(cutInto(encode(items), [1]))).toEqual({ items });
    }),
    { seed: 4, numRuns: 150 },
  );
});

test('damage spares the frames before it, and fails only as a protocol error, however it is cut', () => {
  let refusals = 0;
  fc.assert(
    fc.property(conversation, conversation, damage, pieceLengths, (before, after, harm, lengths) => {
      const stream = Buffer.concat([encode(before), harm(encode(after))]);
      const { items, error } = decode([stream]);
      expect(items.slice(0, before.length)).toEqual(before);
      expect(decode(cutInto(stream, lengths))).toEqual({ items, error });
      if (!error) return;
      expect(error).toMatchObject({ name: 'KeyfallError', code: 'PROTOCOL_ERROR' });
      refusals++;
    }),
    { seed: 4, numRuns: 600 },
  );
  expect(refusals).toBeGreaterThan(200);
});

test.for([
  ['an unknown kind', frame('X', '{}'), /unknown kind/],
  ['an empty frame', frame('B', ''), /empty/],
  ['a length over the limit, from its header alone', frame('J', '', MAX_PAYLOAD_BYTES + 1), /64 MiB/],
  ['the greatest length', frame('B', '', 2 ** 32 - 1), /64 MiB/],
  ['a list', frame('J', '["secret"]'), /not a JSON object/],
  ['null', frame('J', 'null'), /not a JSON object/],
  ['broken JSON', frame('J', '{"a":secret}'), /not a JSON object/],
  ['Latin-1, which would be stored as other text', frame('J', '{"a":"secret Grüße"}'), /UTF-8/],
])('refuses %s, and quotes none of it', ([, stream, reason]) => {
  const { items, error } = decode([stream]);
  expect(items).toEqual([]);
  expect(error).toMatchObject({ code: 'PROTOCOL_ERROR', message: expect.stringMatching(reason) });
  expect(error.message).not.toContain('secret');
});

test('a large message is parsed in slices wherever its characters are cut, and checked like a small one', async () => {
  const large = { list: Array.from({ length: 30_000 }, (_, n) => `é€🙂 ${n}`) };
  const read = (stream) => {
    const reader = new FrameReader();
    for (const piece of cutInto(stream, [1, 4099, 2])) reader.push(piece);
    return reader.nextInSlices();
  };
  await expect(read(encodeMessage(large))).resolves.toEqual(large);
  for (const [at, byte, reason] of [
    [-99, 0xff, /UTF-8/],
    [-1, 0x20, /not a JSON object/],
  ])
    await expect(read(Buffer.from(encodeMessage(large).with(at, byte)))).rejects.toThrow(reason);
});

test('a length that is only announced takes no memory', () => {
  const before = process.memoryUsage().arrayBuffers;
  const reader = new FrameReader();
  reader.push(frame('J', '{', MAX_PAYLOAD_BYTES));
  expect(reader.next()).toBeUndefined();
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 20);
});

test('a message that the other end would refuse is not sent', () => {
  expect(() => encodeJson('é'.repeat(MAX_PAYLOAD_BYTES / 2 + 1))).toThrow(
    expect.objectContaining({ code: 'LIMIT_EXCEEDED' }),
  );
});
