// The formats that may follow a name in i18next's `{{price, currency(EUR)}}`.
import { intl } from './intl.ts';
import { checkLimit } from './limits.ts';

type Format = (value: unknown, overrides: object | undefined) => unknown;

/** Splits a placeholder's name and formats. A comma among a format's options splits nothing. */
export function splitAtCommas(text: string): string[] {
  const pieces: string[] = [];
  let end = text.length;
  let isInParentheses = false;
  for (let at = end - 1; at >= 0; at--) {
    if (text[at] === ')' || text[at] === '(') isInParentheses = text[at] === ')';
    if (text[at] !== ',' || isInParentheses) continue;
    pieces.push(text.slice(at + 1, end).trim());
    checkLimit('formatsInRow', pieces.length);
    end = at;
  }
  pieces.push(text.slice(0, end).trim());
  return pieces.reverse();
}

/** Reads `currency(EUR)` or `number(minimumFractionDigits: 2; useGrouping: false)`. An unknown format is none. */
export function compileFormat(text: string, locale: string): Format | undefined {
  const [, name, list = ''] =
    /^(number|currency|datetime|relativetime|list)\s*(?:\((.*)\))?$/i.exec(text) ?? [];
  if (!name) return undefined;
  const given = Object.fromEntries(list.split(';').flatMap(parseOption));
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
        made.format(
          value,
          (given.range as Intl.RelativeTimeFormatUnit | undefined) ??
            ((bare || 'day') as Intl.RelativeTimeFormatUnit),
        ),
      );
    default:
      // Intl would list a string's characters, so that each `list` in a row tripled its length.
      return using(Intl.ListFormat, {}, (made, value) =>
        made.format(typeof value === 'string' ? [value] : value),
      );
  }
}

function parseOption(text: string): [name: string, value: unknown][] {
  const [start, name] = /^\s*(\w+)\s*:/.exec(text) ?? [];
  if (!start) return [];
  const value = text
    .slice(start.length)
    .trim()
    .replace(/^'+|(?<!')'+$/g, '');
  return [[name!, /^(true|false|-?\d+(\.\d+)?)$/.test(value) ? JSON.parse(value) : value]];
}
