import { describe, expect, test } from 'vitest';
import { typedInputToJson } from './typed-input.ts';

/** What each input becomes: its JSON, or the code of its refusal. */
function outcomes(inputs, place) {
  const outcomeOf = (input) => {
    try {
      return typedInputToJson(input, { key: 'a/b', pattern: 'acme', schemas: {}, entries: [], ...place }, '');
    } catch (error) {
      return error.code;
    }
  };
  return Object.fromEntries(Object.keys(inputs).map((input) => [input, outcomeOf(input)]));
}

const entry = (pattern, value, changeSet?) => ({ pattern, value, changeSet });
const REFUSED = 'INVALID_VALUE';
const VIOLATION = 'SCHEMA_VIOLATION';
const LONG = '12345678901234567890';

describe('without a schema', () => {
  test.for([
    ['no entry', [], { false: '"false"', 30: '"30"', '': '""' }],
    [
      'a boolean default',
      [entry('*', true)],
      { false: 'false', no: REFUSED, 0: REFUSED, '"false"': REFUSED },
    ],
    [
      'a number',
      [entry('*', 1)],
      { '1.10': '1.10', [LONG]: LONG, '007': REFUSED, '': REFUSED, null: REFUSED },
    ],
    ['a text', [entry('*', 'x')], { '1.10': '"1.10"', '007': '"007"', true: '"true"', '"q"': '"\\"q\\""' }],
    ['an object', [entry('*', {})], { '{"a": 1}': '{"a": 1}', '[]': REFUSED, null: REFUSED }],
    ['plural forms', [entry('*', ['file', 'files'])], { '["a","b"]': '["a","b"]', Datei: REFUSED }],
    ['only null', [entry('*', null)], { false: 'false', 5: '5', null: 'null', x: '"x"', '1.10': '"1.10"' }],
    ['null and a number', [entry('*', null), entry('b', 1)], { 2: '2', null: 'null', x: REFUSED }],
    ['no default', [entry('b', true), entry('c', 'x', 'draft')], { false: 'false', x: REFUSED }],
    ['mixed entries', [entry('b', 1), entry('c', 'x')], { 2: '2', y: '"y"', [LONG]: `"${LONG}"` }],
    ['only a draft', [entry('*', true, 'draft')], { false: 'false', x: REFUSED }],
    ['a staged default beside the live one', [entry('*', 1, 'draft'), entry('*', 'x')], { 2: '"2"' }],
    ['an entry of its own type', [entry('*', 'unlimited'), entry('acme', 5)], { 6: '6', x: '"x"' }],
    [
      'an entry that is text by mistake',
      [entry('*', true), entry('acme', 'false')],
      { false: 'false', no: REFUSED },
    ],
  ])('%s', ([, entries, expected]) => {
    expect(outcomes(expected, { entries })).toEqual(expected);
  });

  test("a change set's own default comes before the live one", () => {
    const entries = [entry('*', 'x'), entry('*', true, 'other'), entry('*', 1, 'draft')];
    expect(outcomes({ 2: 0, true: 0 }, { entries, changeSet: 'draft' })).toEqual({ 2: '2', true: REFUSED });
  });
});

describe('a schema comes before the default', () => {
  const flag = { type: 'boolean' };
  const onlyFlags = { false: 'false', x: VIOLATION };
  test.for([
    [{ type: 'integer' }, { 30: '30', x: VIOLATION }],
    [{ type: 'string' }, { 30: '"30"', '[]': '"[]"' }],
    [
      { type: ['string', 'integer'] },
      { 30: '30', 1.5: '"1.5"', '007': '"007"', '1e3': '"1e3"', true: '"true"' },
    ],
    [{ type: ['number', 'null'] }, { null: 'null', '1.10': '1.10', x: VIOLATION }],
    [{ type: 'number', nullable: true }, { null: 'null' }],
    [{ enum: ['auto', '1', 2, 2.5] }, { auto: '"auto"', 1: '"1"', 2: '2', '2.50': '2.50' }],
    [{ const: null }, { null: 'null', x: VIOLATION }],
    [{ anyOf: [flag, { const: 'auto' }] }, { true: 'true', auto: '"auto"' }],
    [{ oneOf: [flag, { type: 'number' }] }, { true: 'true', 1: '1', x: VIOLATION }],
    [{ allOf: [{ type: ['boolean', 'string'] }, flag] }, onlyFlags],
    [
      JSON.parse('{"if": {"type": "number"}, "then": {"minimum": 1}, "else": {"type": "boolean"}}'),
      { 1: '1', ...onlyFlags },
    ],
    [{ $ref: '#/$defs/a~1b%20c', $defs: { 'a/b c': flag } }, onlyFlags],
    [{ $ref: '#on', $defs: { a: { $anchor: 'on', ...flag } } }, onlyFlags],
    [{ $ref: 'urn:x:on', $defs: { a: { $id: 'urn:x:on', ...flag } } }, onlyFlags],
    [{ ...flag, allOf: [{ $ref: '#' }] }, onlyFlags],
    [{ minItems: 1 }, { '[1]': '[1]', x: REFUSED }],
    [false, { x: VIOLATION }],
  ])('%j', ([schema, expected]) => {
    expect(outcomes(expected, { schemas: { 'a/b': schema }, entries: [entry('*', [])] })).toEqual(expected);
  });

  test('every glob that covers the key counts, and no other', () => {
    const schemas = {
      '*': { type: ['number', 'string', 'null'] },
      'a/*': { type: ['number', 'boolean'] },
      a: false,
    };
    const expected = { 1: '1', x: VIOLATION, true: VIOLATION, null: VIOLATION };
    expect(outcomes(expected, { schemas })).toEqual(expected);
  });
});
