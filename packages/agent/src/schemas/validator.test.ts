import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Validator } from './validator.ts';

function problemOf(validator, value) {
  try {
    return validator.check([['k', JSON.stringify(value)]]);
  } catch (error) {
    return `${error.code} ${error.message}`;
  }
}

const validatorFor = (schema) => new Validator('k', JSON.stringify(schema));
const BAD_SLUG = `${'a'.repeat(51)}!`;

test('a pattern that backtracks gives its true answer, and goes on giving the same as JavaScript', () => {
  const pattern = '^([a-z0-9]+-?)*$|^\\s.\\p{Lu}$';
  const validator = validatorFor({ type: 'string', pattern, not: { pattern: '^x' } });
  expect(problemOf(validator, BAD_SLUG)).toMatch(/SCHEMA_VIOLATION .*must match pattern/);
  const texts = fc.string({ unit: fc.constantFrom(...'ax-É \u00a0\r\n😀'), maxLength: 4 });
  const isSame = (text) =>
    (problemOf(validator, text) === undefined) === (new RegExp(pattern, 'u').test(text) && text[0] !== 'x');
  fc.assert(fc.property(texts, isSame), { seed: 1, numRuns: 500 });
});

test('a value that no engine can judge in time is refused with the cause', () => {
  const validator = validatorFor({ pattern: '^(?=([a-z0-9]+-?)*$)' });
  expect(problemOf(validator, BAD_SLUG)).toMatch(/SCHEMA_VIOLATION .*could not be checked.*look-around/);
  expect(problemOf(validator, 'a-slug')).toBeUndefined();
});

test("uniqueItems agrees with Ajv's own, and takes a long list", () => {
  const validator = validatorFor({ uniqueItems: true });
  const reference = new Ajv2020({ strict: false }).compile({ uniqueItems: true });
  const scalars = fc.constantFrom(1, '1', null, true, 'true');
  const members = fc.oneof(
    scalars,
    fc.array(scalars, { maxLength: 1 }),
    fc.dictionary(fc.constantFrom('a', 'b'), fc.constantFrom(1, 2), { noNullPrototype: true }),
  );
  fc.assert(
    fc.property(
      fc.array(members, { maxLength: 4 }),
      (list) => (problemOf(validator, list) === undefined) === reference(list),
    ),
    { seed: 1, numRuns: 500 },
  );
  const ids = Array.from({ length: 60_000 }, (_, index) => `id-${index}`);
  expect(problemOf(validator, ids)).toBeUndefined();
  expect(problemOf(validator, [...ids, 'id-7'])).toContain('items ## 7 and 60000 are identical');
  expect(problemOf(validatorFor({ uniqueItems: false }), [1, 1])).toBeUndefined();
});

test('multipleOf counts in decimals', () => {
  const cents = validatorFor({ multipleOf: 0.01 });
  const fits = (count) => problemOf(cents, Number(`${count}e-2`)) === undefined;
  fc.assert(fc.property(fc.integer({ min: -1e14, max: 1e14 }), fits), { seed: 1 });
  expect([19.99, 0, 1e300, 'text'].map((value) => problemOf(cents, value)).join('')).toBe('');
  for (const value of [19.995, 1e-300]) expect(problemOf(cents, value)).toMatch(/must be multiple of 0.01/);
  expect(problemOf(validatorFor({ multipleOf: 300 }), 1000)).toMatch(/must be multiple of 300/);
  expect(() => validatorFor({ multipleOf: 0 })).toThrow(/not a usable/);
});

test('a schema that refers only to itself is named as the cause', () => {
  expect(problemOf(validatorFor({ $ref: '#' }), 1)).toMatch(/SCHEMA_VIOLATION .*refers to itself/);
});
