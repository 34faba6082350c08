import { isPlainObject } from '../model/checks.ts';
import { intl, pluralCategories } from './intl.ts';
import { missing, type Part, run, type Setting, splitAt, toText, type Values } from './message.ts';
import { withTags } from './tags.ts';

const PLACEHOLDER = /\{\{(-?)(.+?)\}\}/g;
const NESTING = /\$t\(((?:[^()"']|"[^"]*"|'[^']*'|\([^()]*\))*)\)/g;
const NESTING_OR_PLACEHOLDER = new RegExp(`${NESTING.source}|${PLACEHOLDER.source}`, 'g');

export function compileI18next(text: string, setting: Setting): Part {
  return withTags(text, setting, (piece) =>
    splitAt(piece, NESTING_OR_PLACEHOLDER, ([source, nested, raw, inside]) =>
      nested === undefined
        ? compilePlaceholder(source, inside!, setting, setting.escapeHtml && !raw)
        : compileNesting(nested, setting),
    ),
  );
}

/** The suffixes to try on a key in one language, best first. */
export function suffixesFor({ count, context, ordinal }: Values, locale: string): string[] {
  const plurals: string[] = [];
  if (typeof count === 'number') {
    const category = pluralCategories(locale, ordinal ? 'ordinal' : 'cardinal').of(count);
    if (ordinal) plurals.push(`_ordinal_${category}`);
    else if (count === 0) plurals.push('_zero');
    plurals.push(`_${category}`);
    // Files from before i18next 21 have the singular under the bare key.
    if (!ordinal && category !== 'one') plurals.push('_plural');
  }
  plurals.push('');
  const hasContext = typeof context === 'number' || (typeof context === 'string' && context !== '');
  return hasContext ? [...plurals.map((plural) => `_${context}${plural}`), ...plurals] : plurals;
}

function compilePlaceholder(source: string, inside: string, setting: Setting, escapeHtml: boolean): Part {
  const [name, ...formatTexts] = inside.split(/,(?![^()]*\))/).map((piece) => piece.trim()) as [
    string,
    ...string[],
  ];
  const formats = formatTexts.map((text) => compileFormat(text, setting.formatLocale));
  const path = name.split('.');
  setting.onPlaceholder?.(name);
  return (values) => {
    const data = isPlainObject(values.replace) ? values.replace : values;
    let value =
      path.length === 1 || Object.hasOwn(data, name) ? memberOf(data, name) : path.reduce(memberOf, data);
    if (value === undefined) return Object.hasOwn(data, name) ? '' : missing(name, source, setting);
    for (const format of formats)
      value = format(value, memberOf(values.formatParams, name) as object | undefined);
    return toText(value, escapeHtml);
  };
}

/** A text may name a path, but cannot follow it into functions or prototypes. */
function memberOf(owner: unknown, name: string): unknown {
  if (owner === undefined || owner === null || name in Object.prototype) return undefined;
  const member = (owner as Values)[name];
  return typeof member === 'function' ? undefined : member;
}

type Format = (value: unknown, overrides: object | undefined) => unknown;

/** Reads `currency(EUR)` or `number(minimumFractionDigits: 2; useGrouping: false)`. */
function compileFormat(text: string, locale: string): Format {
  const [, name = '', list = ''] = /^(\w+)\s*(?:\((.*)\))?$/.exec(text) ?? [];
  const pairs = list.split(';').map((pair) => /^\s*(\w+)\s*:\s*'*(.*?)'*\s*$/.exec(pair));
  const typed = (value: string): unknown =>
    /^(true|false|-?\d+(\.\d+)?)$/.test(value) ? JSON.parse(value) : value;
  const given = Object.fromEntries(pairs.flatMap((pair) => (pair ? [[pair[1], typed(pair[2]!)]] : [])));
  const bare = list.includes(':') ? '' : list.trim();
  const using = <Made extends object>(
    Kind: new (locale: string, options?: object) => Made,
    options: object,
    format: (made: Made, value: never) => string,
  ): Format => {
    let usual: Made | undefined;
    return (value, overrides) => {
      if (overrides)
        return format(intl(Kind, locale, { ...options, ...given, ...overrides }), value as never);
      usual ??= intl(Kind, locale, { ...options, ...given });
      return format(usual, value as never);
    };
  };
  switch (name.toLowerCase()) {
    case 'number':
      return using(Intl.NumberFormat, {}, (made, value) => made.format(value));
    case 'currency':
      return using(Intl.NumberFormat, { style: 'currency', currency: bare || undefined }, (made, value) =>
        made.format(value),
      );
    case 'datetime':
      return using(Intl.DateTimeFormat, {}, (made, value) => made.format(new Date(value)));
    case 'relativetime':
      return using(Intl.RelativeTimeFormat, {}, (made, value) =>
        made.format(value, given.range ?? (bare || 'day')),
      );
    case 'list':
      return using(Intl.ListFormat, {}, (made, value) => made.format(value));
    default:
      return (value) => value;
  }
}

/** `$t(key)` or `$t(key, {"count": {{n}}})`. The options are parsed once, so no value can change their shape. */
function compileNesting(inside: string, setting: Setting): Part {
  const [, keyText, optionsText] = /^(.*?)(?:,\s*(\{(?!\{).*))?$/s.exec(inside)!;
  const compileText = (text: string): Part =>
    splitAt(text, PLACEHOLDER, ([source, , name]) => compilePlaceholder(source, name!, setting, false));
  const key = compileText(keyText!.trim());
  const options = Object.entries(optionsText ? parseOptions(optionsText) : {}).map(
    ([name, value]): [string, (values: Values) => unknown] => {
      if (typeof value !== 'string') return [name, () => value];
      if (value[0] !== BARE) {
        const text = compileText(value);
        return [name, (values) => run(text, values)];
      }
      const source = value.slice(1).trim();
      setting.onPlaceholder?.(source);
      return [name, (values) => source.split('.').reduce(memberOf, values)];
    },
  );
  return (values) => {
    const extra = Object.fromEntries(options.map(([name, valueFor]) => [name, valueFor(values)]));
    return setting.translate(String(run(key, values)), { ...values, ...extra });
  };
}

/** Marks a placeholder that stood outside quotes, and so passes its value on with its type. */
const BARE = '\u0001';

function parseOptions(text: string): object {
  const quoted = text.includes('"') ? text : text.replaceAll("'", '"');
  return JSON.parse(
    quoted.replace(/"(?:[^"\\]|\\.)*"|\{\{([^{}]+)\}\}/g, (whole, name) =>
      name ? JSON.stringify(BARE + name) : whole,
    ),
  );
}
