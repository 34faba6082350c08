import { expect, test } from 'vitest';
import { parsePluralForms } from './plural-forms.ts';

test.for([
  ['0', [0, 0, 0, 0, 0, 0]],
  ['n != 1', [1, 0, 1, 1, 1, 1]],
  ['(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2)', [2, 0, 1, 2, 2, 1]],
  ['n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5', [0, 1, 2, 3, 4, 5]],
  ['!(n/10) + 5 - 2 - 1 * 2', [2, 2, 2, 2, 1, 1]],
])('evaluates %s as C does', ([rule, expected]) => {
  expect([0, 1, 2, 5, 12, 102].map(parsePluralForms(`nplurals=6; plural=${rule};`))).toEqual(expected);
});

test.for(['process.exit(1)', 'n +', '(n', 'n ? 1', 'EXPRESSION', `${'('.repeat(5000)}n`])(
  'refuses a rule that is not one',
  (rule) => {
    expect(() => parsePluralForms(`nplurals=2; plural=${rule}`)).toThrow('Plural-Forms');
  },
);
