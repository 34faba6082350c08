import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseInSteps } from './json-steps.ts';
import { runAtOnce } from './steps.ts';

function outcomeOf(parse) {
  try {
    return JSON.stringify(parse());
  } catch (error) {
    return error.name;
  }
}

function expectSameAsJsonParse(text, pieceBytes) {
  const bytes = Buffer.from(text);
  expect(outcomeOf(() => runAtOnce(parseInSteps(bytes, pieceBytes)))).toBe(
    outcomeOf(() => JSON.parse(bytes.toString())),
  );
}

const texts = fc
  .tuple(fc.jsonValue({ stringUnit: fc.constantFrom(...'ab"\\,:[]{} é😀') }), fc.constantFrom(0, 1))
  .map(([value, indent]) => JSON.stringify(value, undefined, indent));
const pieceSizes = fc.integer({ min: 1, max: 40 });

test('gives what JSON.parse gives, wherever the pieces end', () => {
  fc.assert(fc.property(texts, pieceSizes, expectSameAsJsonParse), { seed: 1, numRuns: 1000 });
});

test('refuses what JSON.parse refuses', () => {
  const damage = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'",:[]{}\\ 1'));
  const damaged = fc.tuple(texts, damage).map(([text, [place, removed, added]]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + added + text.slice(at + removed);
  });
  fc.assert(fc.property(damaged, pieceSizes, expectSameAsJsonParse), { seed: 1, numRuns: 3000 });
});

test('keeps a member named __proto__, and the last of two with one name', () => {
  expectSameAsJsonParse('{"__proto__":{"a":1},"b":1,"c":[1,2,3],"b":2}', 8);
});

test('pauses within a long list', () => {
  const bytes = Buffer.from(JSON.stringify({ list: Array.from({ length: 1000 }, (_, index) => index) }));
  expect([...parseInSteps(bytes, 100)].length).toBeGreaterThan(30);
});
