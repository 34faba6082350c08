import { expect, test } from 'vitest';
import { conditionsOf, sendVersioned } from './conditions.ts';

function statusOf(headers) {
  const reply = { status: 200, header: () => reply, type: () => reply, send() {} };
  reply.code = (status) => Object.assign(reply, { status });
  try {
    sendVersioned({ headers }, reply, 'v1', 'text/plain', '');
    return reply.status;
  } catch (error) {
    return error.code;
  }
}

test.each([
  ['"v1"', true, true],
  ['v1', true, true],
  ['*', true, true],
  ['"v0" ,, "v1",', true, true],
  ['v0,v1', true, true],
  ['W/"v0", "v1"', true, true],
  ['W/"v1"', false, true],
  ['W/v1', false, true],
  ['"v12"', false, false],
  ['"xv1"', false, false],
  ['"v0,v1,v2"', false, false],
  ['"v1"x', false, false],
  ['"v1', false, false],
  ['"*"', false, false],
  ['W/"*"', false, false],
  ['W/*', false, false],
  ['', false, false],
])('%j matches v1 strongly: %s, and weakly: %s', (header, isStrong, isWeak) => {
  expect(statusOf({ 'if-match': header })).toBe(isStrong ? 200 : 'VERSION_CONFLICT');
  expect(statusOf({ 'if-none-match': header })).toBe(isWeak ? 304 : 200);
});

test('If-Match is judged before If-None-Match', () => {
  expect(statusOf({ 'if-match': '"v0"', 'if-none-match': '"v1"' })).toBe('VERSION_CONFLICT');
  expect(statusOf({ 'if-match': '"v1"', 'if-none-match': '"v1"' })).toBe(304);
});

test('a write is refused for an empty condition, and keeps one that nothing can meet', () => {
  for (const header of ['', ' , ', '""'])
    expect(() => conditionsOf({ headers: { 'if-none-match': header } })).toThrow('If-None-Match is empty');
  expect(conditionsOf({ headers: { 'if-match': 'W/"v1", "*"' } }).ifMatch).toEqual(['W/"v1"', '"*"']);
});
