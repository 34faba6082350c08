// The syntaxes that only fill in named values: gettext, Rails and Java.

import { isGettextPlural, isRailsPlural, PLURAL_CATEGORIES } from '../model/forms.ts';
import type { Json } from '../model/values.ts';
import { compileIcu } from './icu.ts';
import { pluralCategories, pluralRules } from './intl.ts';
import {
  declare,
  formatted,
  missing,
  type Part,
  placeholder,
  run,
  type Setting,
  splitAt,
  toText,
} from './message.ts';
import { parsePluralForms } from './plural-forms.ts';
import { withTags } from './tags.ts';

const PRINTF = String.raw`(?<spec>[-+0#]{0,8}\d{0,3}(?:\.\d{1,2})?[sdifr])`;
/**
 * Python's `%(name)s` and `{name}`, and `%{name}` as Ruby, Elixir and Vue catalogs have it.
 * A doubled brace opens none, so a text can show a template's `{{name}}`.
 */
const GETTEXT = new RegExp(
  String.raw`%%|\{\{|%\((?<name>\w+)\)${PRINTF}|%?\{(?<braced>\w+)\}|%(?<unnamed>[sdiu])`,
  'g',
);
const RAILS = new RegExp(String.raw`%%|%<(?<name>\w+)>${PRINTF}|%\{(?<braced>[\w|]+)\}`, 'g');
/** `${…}` is an expression for Java's own interpreter, and stays as it is. */
const JAVA = /\$\{[^{}]*\}|\{(?<braced>[\w.]+)\}/g;

export function compileGettext(value: Json, setting: Setting): Part | undefined {
  if (typeof value === 'string') return compileGettextForm(value, setting, false);
  if (!isGettextPlural(value)) return undefined;
  const forms = value.map((form) => compileGettextForm(form, setting, true));
  const formFor = setting.pluralForms
    ? parsePluralForms(setting.pluralForms)
    : formsInStandardOrder(setting.pluralLocale);
  const last = forms.at(-1)!;
  // gettext's rules are for whole numbers.
  return byCount(setting, last, (count) =>
    Number.isInteger(count) ? (forms[formFor(Math.abs(count))] ?? last) : last,
  );
}

function compileGettextForm(text: string, setting: Setting, isPlural: boolean): Part {
  const unnamed = [...text.matchAll(GETTEXT)].filter(({ groups }) => groups!.unnamed).length;
  return fill(text, setting, GETTEXT, (match) => {
    if (match[0] === '%%') return '%';
    // The only unnamed value of a plural can be nothing but the count.
    return match.groups!.unnamed && isPlural && unnamed === 1
      ? placeholder('count', match[0], setting)
      : match[0];
  });
}

function formsInStandardOrder(locale: string): (count: number) => number {
  const used: string[] = pluralRules(locale).resolvedOptions().pluralCategories;
  const order = PLURAL_CATEGORIES.filter((category) => used.includes(category));
  const categories = pluralCategories(locale);
  return (count) => order.indexOf(categories.of(count));
}

export function compileRails(value: Json, setting: Setting): Part | undefined {
  // Ruby leaves a text without placeholders alone, so the `%%` of a date format survives.
  const compileText = (text: string): Part => {
    const percent = /%[{<]/.test(text) ? '%' : '%%';
    return fill(text, setting, RAILS, () => percent);
  };
  if (typeof value === 'string') return compileText(value);
  if (!isRailsPlural(value)) return undefined;
  const forms = new Map(
    Object.entries(value).map(([category, text]) => [category, compileText(String(text))]),
  );
  const categories = pluralCategories(setting.pluralLocale);
  const other = forms.get('other')!;
  return byCount(
    setting,
    other,
    (count) => (count === 0 ? forms.get('zero') : undefined) ?? forms.get(categories.of(count)) ?? other,
  );
}

/** Numbered arguments mean `MessageFormat`, whose quoting and styles ICU took over. */
export function compileJava(text: string, setting: Setting): Part {
  return /\{\d+[,}]/.test(text) && !text.includes('${')
    ? compileIcu(text, setting)
    : fill(text, setting, JAVA, ([source]) => source);
}

function byCount(setting: Setting, fallback: Part, formFor: (count: number) => Part): Part {
  declare('count', setting, 'number');
  return (values) => {
    if (values.count === undefined) missing('count', '', setting);
    return run(values.count === undefined ? fallback : formFor(Number(values.count)), values);
  };
}

function fill(
  text: string,
  setting: Setting,
  pattern: RegExp,
  otherwise: (match: RegExpExecArray) => Part,
): Part {
  const toPart = (match: RegExpExecArray): Part => {
    const { name, spec, braced } = match.groups!;
    if (braced) return placeholder(braced, match[0], setting);
    if (!name) return otherwise(match);
    return spec === 's'
      ? placeholder(name, match[0], setting)
      : formatted(name, match[0], setting, printf(spec!, setting));
  };
  const compileText = (piece: string): Part => splitAt(piece, piece.matchAll(pattern), toPart);
  // Ruby's `%<name>d` looks like a tag.
  return text.includes('%<') ? compileText(text) : withTags(text, setting, compileText);
}

function printf(spec: string, { escapeHtml }: Setting): (value: unknown) => string {
  const [, flags, width, precision, type] = /^([-+0#]*)(\d*)(?:\.(\d+))?(.)$/.exec(spec)! as string[];
  return (value) => {
    if (type === 's' || type === 'r') return pad(toText(value, escapeHtml));
    const number = Number(value);
    const digits =
      type === 'f' ? Math.abs(number).toFixed(Number(precision ?? 6)) : String(Math.trunc(Math.abs(number)));
    const sign = number < 0 ? '-' : flags!.includes('+') ? '+' : '';
    return pad(sign + (flags!.includes('0') ? digits.padStart(Number(width) - sign.length, '0') : digits));
  };
  function pad(text: string): string {
    return flags!.includes('-') ? text.padEnd(Number(width)) : text.padStart(Number(width));
  }
}
