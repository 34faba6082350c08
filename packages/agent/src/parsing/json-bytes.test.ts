import { runAtOnce } from '@keyfall/sdk/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonBytes } from './json-bytes.ts';

const parse = (text, inexact = 'refuse') => runAtOnce(parseJsonBytes(Buffer.from(text), 'The body', inexact));
/** Puts JSON across the boundary between two steps, and past the size at which faults get a line and column. */
const padded = (json, shift = 0) => `["${'x'.repeat(2 ** 17 - 5 - shift)}",${json}]`;

test('gives what JSON.parse gives, wherever a step ends', () => {
  const tricky = fc.constantFrom('\\"[12345678901234567890', '\\', 1e21, 0.1 + 0.2, -5e-324);
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.jsonValue(), tricky)), fc.nat(40), (value, shift) => {
      const json = padded(JSON.stringify(value), shift);
      expect(parse(json)[1]).toEqual(JSON.parse(json)[1]);
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(parse('\uFEFF{"a":true}')).toEqual({ a: true });
});

test.for(['9007199254740993', '-12345678901234567890', '1e400', '0.10000000000000000001'])(
  'never rounds %s',
  (number) => {
    expect(() => parse(`{\n"a":${number}}`)).toThrow(/line 2, column 5.*would round/);
    expect(() => parse(padded(number, 4))).toThrow(/at byte 131067 that JavaScript would round/);
    expect(parse(`{"é":${number},"b":[1,${number}]}`, 'as text')).toEqual({ é: number, b: [1, number] });
    expect(() => parse(`{${number}:1}`, 'as text')).toThrow(
      expect.objectContaining({ code: 'INVALID_FILE' }),
    );
  },
);

test('refuses bad JSON, deep nesting and a huge string, and says which', () => {
  expect(() => parse('{"a": }')).toThrow(/line 1, column 7.*value is missing/);
  expect(() => parse(padded('{"a": }'))).toThrow('not valid JSON');
  expect(() => parse([0x22, 0xff, 0x22])).toThrow('UTF-8');
  expect(parse(`${'['.repeat(100)}${']'.repeat(100)}`)).toHaveLength(1);
  expect(() => parse('['.repeat(101))).toThrow('nested more than 100 deep');
  expect(() => parse(`["${'x'.repeat(2 ** 23)}"]`)).toThrow('over 7 MiB');
});
