export type Values = Readonly<Record<string, unknown>>;

/** Text, or a list of text and of what rich-text functions returned. */
export type Output = string | unknown[];

/** A message, or a piece of one, ready to format. No text ever becomes code. */
export type Part = string | Template | Formatter;

type Formatter = (values: Values) => Output;

export type PlaceholderKind = 'value' | 'number' | 'moment' | 'tag';

/** What compiling one message needs to know. */
export interface Setting {
  /** The text's own locale. */
  pluralLocale: string;
  /** For numbers and dates: the reader's locale if the text is in their language. */
  formatLocale: string;
  /** gettext's header for the text's catalog. */
  pluralForms?: string | undefined;
  escapeHtml: boolean;
  formats?: NamedFormats | undefined;
  /** Called while compiling, for each placeholder and tag. */
  onPlaceholder?(name: string, kind?: PlaceholderKind): void;
  /** Called while formatting. */
  onMissingValue(name: string): void;
  /** Formats another key, for i18next's nesting. `optionLength` is that of the longest value that the text adds. */
  translate(key: string, values: Values, optionLength: number): Output;
}

/** Styles that ICU messages refer to by name, as in `{price, number, euros}`. */
export interface NamedFormats {
  number?: Readonly<Record<string, Intl.NumberFormatOptions>>;
  date?: Readonly<Record<string, Intl.DateTimeFormatOptions>>;
  time?: Readonly<Record<string, Intl.DateTimeFormatOptions>>;
}

export function run(part: Part, values: Values): Output {
  if (typeof part === 'string') return part;
  return typeof part === 'function' ? part(values) : fill(part, values);
}

/** Tells the setting of a placeholder, and returns a name that reads nothing which every object inherits. */
export function declare(name: string, setting: Setting, kind?: PlaceholderKind): string {
  setting.onPlaceholder?.(name, kind);
  // A property key is interned, which makes each later read of it quick.
  return name in Object.prototype ? '\0' : Object.keys({ [name]: true })[0]!;
}

export function sequence(pieces: readonly Part[]): Part {
  const parts: Part[] = [];
  for (const piece of pieces) {
    if (typeof piece === 'string' && typeof parts.at(-1) === 'string') parts[parts.length - 1] += piece;
    else if (piece !== '') parts.push(piece);
  }
  if (parts.length <= 1) return parts[0] ?? '';
  const general: Formatter = (values) => {
    let output: Output = '';
    for (let index = 0; index < parts.length; index++) {
      const next = run(parts[index]!, values);
      if (typeof output !== 'string') appendRich(output, next);
      else output = typeof next === 'string' ? output + next : appendRich(appendRich([], output), next);
    }
    return output;
  };
  const isTemplate = parts.every((part) => typeof part === 'string' || verbatimProperties.has(part));
  return isTemplate ? template(parts, general) : general;
}

/** The placeholders that put a string in as it is, with the property that each reads. */
const verbatimProperties = new WeakMap<object, string>();

/** Text and strings are the usual case. A small object serves it with fewer cache misses than a closure (`translate` benchmarks). */
interface Template {
  before: string;
  property: string;
  after: string | Template;
  /** Formats the whole message, for values that are not all strings. */
  general: Formatter;
}

function template(parts: readonly Part[], general: Formatter): Part {
  // Texts and properties by turns, starting and ending with a text.
  const pieces = [''];
  for (const part of parts) {
    if (typeof part === 'string') pieces[pieces.length - 1] = part;
    else pieces.push(verbatimProperties.get(part)!, '');
  }
  let rest: string | Template = pieces.at(-1)!;
  for (let at = pieces.length - 2; at > 0; at -= 2)
    rest = { before: pieces[at - 1]!, property: pieces[at]!, after: rest, general };
  return rest;
}

function fill(template: Template, values: Values): Output {
  let output = '';
  let rest: string | Template = template;
  do {
    const value = values[rest.property];
    if (typeof value !== 'string') return template.general(values);
    output = output + rest.before + value;
    rest = rest.after;
  } while (typeof rest !== 'string');
  return output + rest;
}

/** Adds to the list in place, joining texts that meet, and returns it. */
export function appendRich(list: unknown[], output: Output): unknown[] {
  for (const member of Array.isArray(output) ? output : [output]) {
    if (typeof member === 'string' && typeof list.at(-1) === 'string') list.push(list.pop() + member);
    else if (member !== '') list.push(member);
  }
  return list;
}

/** Without its value, `source` shows what was written. */
export function placeholder(name: string, source: string, setting: Setting): Part {
  const property = declare(name, setting);
  const { escapeHtml } = setting;
  const part: Formatter = (values) => {
    const value = values[property];
    if (value === undefined) return missing(name, source, setting);
    // A React element, which no parsed request can pass for.
    if (typeof value === 'object' && typeof (value as { $$typeof?: unknown } | null)?.$$typeof === 'symbol')
      return [value];
    return toText(value === false ? '' : value, escapeHtml);
  };
  if (!escapeHtml) verbatimProperties.set(part, property);
  return part;
}

/** A value that goes through a format. */
export function formatted(
  name: string,
  source: string,
  setting: Setting,
  format: (value: unknown) => string,
): Part {
  const property = declare(name, setting);
  return (values) => {
    const value = values[property];
    return value === undefined ? missing(name, source, setting) : format(value);
  };
}

export function missing(name: string, source: string, setting: Setting): string {
  setting.onMissingValue(name);
  return source;
}

/** The text between the matches, and a part for each match. */
export function splitAt(
  text: string,
  matches: Iterable<RegExpExecArray>,
  toPart: (match: RegExpExecArray) => Part,
): Part {
  const parts: Part[] = [];
  let end = 0;
  for (const match of matches) {
    parts.push(text.slice(end, match.index), toPart(match));
    end = match.index + match[0].length;
  }
  return sequence([...parts, text.slice(end)]);
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '/': '&#x2F;',
};

export function toText(value: unknown, escapeHtml: boolean): string {
  const text = value === null ? '' : String(value);
  return escapeHtml && typeof value !== 'number'
    ? text.replace(/[&<>"'/]/g, (character) => ENTITIES[character]!)
    : text;
}
