// The texts that cost each syntax the most: some as large as a value may be, others just within a message's limits.
import type { Json } from '@keyfall/sdk';
import type { Syntax } from '@keyfall/sdk/i18n';

export interface HostileText {
  syntax: Syntax;
  name: string;
  /** The first is the one that is asked for. Each is stored under its index, for the others to nest. */
  values: Json[];
  isBroken: boolean;
}

const LARGEST = 1_000_000;

const filled = (unit: string, length = LARGEST): string => unit.repeat(length / unit.length);
const listOf = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));
const joined = (length: number, make: (index: number) => string): string => listOf(length, make).join('');

function textsOf(
  syntax: Syntax,
  isBroken: boolean,
  texts: Record<string, Json | { nested: Json[] }>,
): HostileText[] {
  return Object.entries(texts).map(([name, value]) => ({
    syntax,
    name,
    values: (value as { nested?: Json[] }).nested ?? [value],
    isBroken,
  }));
}

export function hostileTexts(): HostileText[] {
  return [
    ...textsOf('i18next', true, {
      'unclosed {{': filled('{{', 100_000),
      'few unclosed {{ before a long line': filled('{{ ', 2400) + filled('a', 900_000),
      'unclosed $t(': filled('$t("', 3600) + filled('a', 900_000),
      placeholders: filled('{{a}}'),
      tags: filled('<b>'),
      'a placeholder of commas': `{{a${filled(',')}}}`,
      'many options': `$t(1, {${joined(3000, (index) => `"${index}":1,`)}"a":1})`,
      'escaped quotes in options': `$t(1, {"a${filled('\\"', 40_000)}"\\"\\"})`,
      'nesting itself': '$t(0)$t(0)',
      'an option that doubles': '{{a}}$t(0, {"a": "<{{a}}{{a}}"})',
      'siblings that each nest many': { nested: [filled('$t(1)', 5000), filled('$t(2)', 450), 'a'] },
      'nesting large texts': {
        nested: [joined(8, (index) => `$t(${index + 1})`), ...listOf(8, () => filled('{{a}}', 5000))],
      },
    }),
    ...textsOf('i18next', false, {
      'long prose': `{{a}}${filled('word ')}`,
      'most placeholders': joined(1000, (index) => `{{missing${index}}}`),
      'most rich tags': filled('<b>x</b>', 4000),
      'most formats': joined(50, (index) => `{{n, datetime(weekday: long; x: ${index})}}`),
      'most commas': filled(`{{a${filled(',', 4)}}}`, 9000),
      'quotes in an option': `{{n, number(x: ${filled("' ", 24_000)}${filled("'", 24_000)}x)}}`,
      'lists in a row': `{{a${filled(', list', 24)}}}`,
      'a long path': `{{${filled('a.', 49_000)}a}}`,
    }),
    ...textsOf('icu', true, {
      'deep selects': filled('{a,select,other{'),
      'deep tags': filled('<b>'),
      'long prose': `{a}${filled('word ')}`,
      'a long skeleton': `{n,date,::${filled('yM', 49_000)}}`,
      'a late error': `<b>${filled('word ', 49_000)}</b>{`,
    }),
    ...textsOf('icu', false, {
      'long prose with apostrophes': filled("it's "),
      'longest prose': `{a}${filled('word ', 49_990)}`,
      'most placeholders': joined(1000, (index) => `{missing${index}}`),
      'most numbers': filled('{n,number}', 10_000),
      'most skeletons': joined(
        50,
        (index) =>
          `{n,date,::${filled('j', 1 + (index % 2))}${filled('M', 1 + (index % 5))}${filled('E', 1 + (index % 6))}}`,
      ),
      'deepest selects': `${filled('{a,select,other{', 8000)}${filled('}}', 1000)}`,
      'deepest rich tags': filled('<b>x', 2000) + filled('</b>', 2000),
    }),
    ...textsOf('gettext', true, { 'percent signs': filled('%%'), 'many forms': listOf(10_000, () => '%d') }),
    ...textsOf('gettext', false, {
      'a long name': `%(${filled('a')}`,
      'a long width': `%(n)${filled('0')}`,
      'widest numbers': filled('%(n)999d', 8000),
    }),
    ...textsOf('rails', true, { placeholders: filled('%{a}') }),
    ...textsOf('rails', false, {
      'percent signs before prose': filled('%%', 1000) + filled('word ', 900_000),
    }),
    ...textsOf('java', true, { 'unclosed expressions': filled('${'), 'long prose': `{0}${filled('word ')}` }),
    ...textsOf('java', false, { 'a long number': `{${filled('1')}` }),
  ];
}
