import { describe, expect, test } from 'vitest';
import { hostileTexts } from '../../../bench/src/stalls/hostile-texts.ts';
import { inMemory } from '../client/in-memory.ts';
import { createTranslator } from '../i18n/translator.ts';
import { inspectMessage } from './compile.ts';

function translatorOf(syntax, entries) {
  const errors = [];
  const texts = inMemory({ domains: ['language'], syntax, entries });
  const t = createTranslator(texts, { onError: (error) => errors.push(error) }).for('de');
  return { t, errors, codes: () => errors.map(({ code }) => code) };
}

const numbered = (values) => values.map((value, index) => ({ key: String(index), value }));

describe('a text that is built to be slow is formatted or reported', () => {
  test.for(hostileTexts())('$syntax: $name', ({ syntax, values, isBroken }) => {
    const { t, codes } = translatorOf(syntax, numbered(values));
    t('0', { a: '<', n: 5, count: 2, b: (inside) => ({ inside }) });
    expect(codes().includes('BROKEN_MESSAGE')).toBe(isBroken);
  });
});

test.for([
  ['icu', '{a}'],
  ['i18next', '{{a}}'],
  ['gettext', '%(a)s'],
  ['rails', '%{a}'],
  ['java', '{a}'],
])('%s takes 1,000 placeholders, and past that the reader gets the next text', ([syntax, placeholder]) => {
  const { t, errors } = translatorOf(syntax, [
    { key: 'most', pattern: 'de', value: placeholder.repeat(1000) },
    { key: 'more', pattern: 'de', value: placeholder.repeat(1001) },
    { key: 'more', value: 'source' },
  ]);
  expect([t('most', { a: 'x' }), t('more', { a: 'x' })]).toEqual(['x'.repeat(1000), 'source']);
  const reason = 'it has more than 1,000 placeholders, tags and forms';
  expect(errors).toMatchObject([{ code: 'BROKEN_MESSAGE', message: expect.stringContaining(reason) }]);
  expect(inspectMessage(placeholder.repeat(1001), syntax).error).toBe(reason);
});

test('each call may nest as much as the last, and pass on a long value', () => {
  const { t, errors } = translatorOf('i18next', numbered(['$t(1, {"b": "{{a}}"})'.repeat(60), '{{b}}']));
  const a = 'x'.repeat(60_000);
  for (let call = 0; call < 3; call++) expect(t('0', { a })).toHaveLength(60 * a.length);
  expect(errors).toEqual([]);
});

test("a tag's function that calls t does not renew the outer call's limits", () => {
  const { t, codes } = translatorOf('i18next', numbered(['<b></b>$t(1)'.repeat(101), 'x']));
  t('0', { b: () => t('1') });
  expect(codes()).toEqual(['BROKEN_MESSAGE']);
});

test('nested texts that are too large together stay so once they are compiled', () => {
  const large = '{{a}}'.repeat(600);
  const { t } = translatorOf('i18next', numbered(['$t(1)$t(2)', large, large]));
  const values = { a: '' };
  expect(['0', '1', '2', '0'].map((key) => t(key, values))).toEqual(['$t(1)$t(2)', '', '', '$t(1)$t(2)']);
});
