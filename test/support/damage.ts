import fc from 'fast-check';

const place = fc.oneof(fc.nat(400), fc.nat());

/** Functions that each harm a copy of some bytes in one way. The start, where headers are, gets extra attention. */
export const damage = fc
  .record({
    kind: fc.constantFrom('flip', 'overwrite', 'insert', 'remove', 'truncate', 'append'),
    place,
    bit: fc.nat(7),
    junk: fc.oneof(
      fc.uint8Array({ minLength: 1, maxLength: 12 }).map((bytes) => [...bytes]),
      fc.nat(99_999_999).map((digits) => [...Buffer.from(String(digits))]),
    ),
  })
  .map((harm) =>
    Object.assign((bytes: Buffer) => apply(harm, bytes), { [fc.toStringMethod]: () => fc.stringify(harm) }),
  );

function apply({ kind, place, bit, junk }, bytes: Buffer): Buffer {
  const at = place % bytes.length;
  const spliced = (removed, added) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + removed)]);
  if (kind === 'flip') return spliced(1, [bytes[at] ^ (1 << bit)]);
  if (kind === 'overwrite') return spliced(junk.length, junk);
  if (kind === 'insert') return spliced(0, junk);
  if (kind === 'remove') return spliced(junk.length, []);
  if (kind === 'truncate') return spliced(bytes.length, []);
  return Buffer.concat([bytes, Buffer.from(junk)]);
}

/** Lengths for `cutInto`. */
export const pieceLengths = fc.array(
  fc.oneof(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 3000 })),
  {
    minLength: 1,
  },
);

/** Cuts bytes into pieces, taking the lengths in rotation. */
export function cutInto(bytes: Buffer, lengths: number[]): Buffer[] {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length)
    pieces.push(bytes.subarray(at, at + lengths[pieces.length % lengths.length]));
  return pieces;
}
