import { isPlainObject } from '../model/checks.ts';
import { compileFormat, splitAtCommas } from './i18next-formats.ts';
import { pluralCategories } from './intl.ts';
import { checkLimit, MESSAGE_LIMITS } from './limits.ts';
import { missing, type Part, run, type Setting, splitAt, toText, type Values } from './message.ts';
import { withTags } from './tags.ts';

const PLACEHOLDER = /\{\{(?<raw>-?)(?<inside>.+?)\}\}/y;
const NESTING = /\$t\((?<nested>(?:[^()"']|"[^"]*"|'[^']*'|\([^()]*\))*)\)/y;
const PLACEHOLDER_START = /\{(?=\{)/g;
const ANY_START = /\{(?=\{)|\$t\(/g;

/**
 * Finds the placeholders and nestings of one message. One that is never closed makes the search read to the end of
 * the text, and so does the next, so all that the searches read counts against one limit.
 */
class Scanner {
  private characters = 0;

  *find(text: string, starts: RegExp): Generator<RegExpExecArray> {
    let end = 0;
    for (const { 0: start, index } of text.matchAll(starts)) {
      if (index < end) continue;
      const pattern = start === '{' ? PLACEHOLDER : NESTING;
      const allowed = text.slice(0, index + MESSAGE_LIMITS.characters - this.characters + 1);
      pattern.lastIndex = index;
      const match = pattern.exec(allowed);
      this.characters += match ? match[0].length : allowed.length - index;
      checkLimit('characters', this.characters);
      if (!match) continue;
      end = index + match[0].length;
      yield match;
    }
  }
}

export function compileI18next(text: string, setting: Setting): Part {
  const scanner = new Scanner();
  return withTags(text, setting, (piece) =>
    splitAt(piece, scanner.find(piece, ANY_START), (match) => {
      const { nested, raw } = match.groups!;
      return nested === undefined
        ? compilePlaceholder(match, setting, setting.escapeHtml && !raw)
        : compileNesting(nested, setting, scanner);
    }),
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

function compilePlaceholder(
  { 0: source, groups }: RegExpExecArray,
  setting: Setting,
  escapeHtml: boolean,
): Part {
  const [name, ...formatTexts] = splitAtCommas(groups!.inside!) as [string, ...string[]];
  const formats = formatTexts.flatMap((text) => compileFormat(text, setting.formatLocale) ?? []);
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

/** `$t(key)` or `$t(key, {"count": {{n}}})`. The options are parsed once, so no value can change their shape. */
function compileNesting(inside: string, setting: Setting, scanner: Scanner): Part {
  const [, keyText, optionsText] = /^(.*?)(?:,\s*(\{(?!\{).*))?$/s.exec(inside)!;
  const compileText = (text: string): Part =>
    text.includes('{{')
      ? splitAt(text, scanner.find(text, PLACEHOLDER_START), (match) =>
          compilePlaceholder(match, setting, false),
        )
      : text;
  const key = compileText(keyText!.trim());
  const given = Object.entries(optionsText ? parseOptions(optionsText) : {});
  checkLimit('options', given.length);
  const options = given.map(([name, value]): Option => {
    if (typeof value !== 'string') return { name, valueFor: () => value, isPassedOn: false };
    if (value[0] !== BARE) {
      const text = compileText(value);
      return { name, valueFor: (values) => run(text, values), isPassedOn: /^\{\{[^{},]+\}\}$/.test(value) };
    }
    const source = value.slice(1).trim();
    setting.onPlaceholder?.(source);
    return { name, valueFor: (values) => source.split('.').reduce(memberOf, values), isPassedOn: true };
  });
  return (values) => {
    let optionLength = 0;
    const extra = options.map(({ name, valueFor, isPassedOn }) => {
      const value = valueFor(values);
      const text = isPassedOn ? '' : typeof value === 'string' ? value : JSON.stringify(value);
      optionLength = Math.max(optionLength, text.length);
      return [name, value];
    });
    return setting.translate(
      String(run(key, values)),
      { ...values, ...Object.fromEntries(extra) },
      optionLength,
    );
  };
}

interface Option {
  name: string;
  valueFor(values: Values): unknown;
  /** Whether it is just one of the outer text's values, whose length is the caller's affair. */
  isPassedOn: boolean;
}

/** Marks a placeholder that stood outside quotes, and so passes its value on with its type. */
const BARE = '\u0001';

function parseOptions(text: string): object {
  const quoted = text.includes('"') ? text : text.replaceAll("'", '"');
  return JSON.parse(
    quoted.replace(/"(?:[^"\\]|\\.)*"?|\{\{([^{}]+)\}\}/g, (whole, name) =>
      name ? JSON.stringify(BARE + name) : whole,
    ),
  );
}
