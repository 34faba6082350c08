import { CONTEXT_MARK, type Locale, quote } from '@keyfall/sdk/internal';
import { CsvError, type Info, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { invalidAt } from '../../parsing/place.ts';
import { languageCodeOf, parseLanguageName, parseLikelyLocale, parseLocale } from '../locale.ts';
import type { InputFile, Output, OutputFile, Section } from './format.ts';

interface Header {
  /** How many rows end with it. */
  rows: number;
  delimiter: string;
  names: string[];
  key: number;
  owners: (Locale | 'settings' | undefined)[];
}

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_ROWS = 10;
const KEY_NAMES = [
  /^((string|message|translation|text)[ _-]?)?keys?$/i,
  /^((string|message|msg|text)[ _-]?)?(id|identifier|name|term)$/i,
];
const VALUE_NAMES = /^(value|text|translation|target|message|msgstr)$/i;
const NOTE_NAMES = /^(|msgctxt|(\w+[ _])?(comments?|context|description|notes?|remarks?))$/i;
/** A spreadsheet would run these. Counting the apostrophes that are there already keeps the escape reversible. */
const FORMULA = /^'*([\t\r\n]|\s*[=+\-@＝＋－＠])/;

export function read(file: InputFile): Section[] {
  const header = findHeader(file);
  if (!header) return [];
  const { names, owners } = header;
  const sections = owners.map((owner): Section | undefined => owner && { owner, texts: [] });
  for (const [column, name] of names.entries()) {
    if (owners[column] || column === header.key || NOTE_NAMES.test(name.trim())) continue;
    const hint = parseLikelyLocale(name) ? ` (if it is one, add --languages ${languageCodeOf(name)})` : '';
    file.skipPart(`column ${quote(name)}`, `it is not a known locale${hint}`);
  }
  const context = names.findIndex((name) => name.trim() === 'msgctxt');
  for (const { cells, line } of rowsOf(file, header)) {
    const place = { file: file.path, line };
    if (cells.slice(names.length).some((cell) => cell.trim())) {
      throw invalidAt(
        place,
        `this row has more cells than the header. Put text with ${quote(header.delimiter)} in double quotes.`,
      );
    }
    const id = cells[header.key];
    if (!id) {
      if (cells.some((cell, column) => owners[column] && cell.trim()))
        throw invalidAt(place, 'this row has texts but no key. Give it one.');
      continue;
    }
    const key = cells[context] ? cells[context] + CONTEXT_MARK + id : id;
    for (const [column, section] of sections.entries())
      section?.texts.push({ key, value: cells[column] || undefined, place });
  }
  return sections.filter((section) => section !== undefined);
}

export function write({ catalogs }: Output): OutputFile[] {
  const keys = new Set(catalogs.flatMap(({ entries }) => [...entries.keys()]));
  const rows = [...keys].map((key) =>
    [key, ...catalogs.map(({ entries }) => entries.get(key))].map((cell) =>
      typeof cell === 'string' ? cell.replace(FORMULA, "'$&") : '',
    ),
  );
  const header = ['key', ...catalogs.map(({ tag }) => tag || 'value')];
  // Excel takes a file for UTF-8 only if it begins with a byte order mark.
  return [
    {
      path: 'texts.csv',
      text: stringify([header, ...rows], { bom: true, quoted: true, record_delimiter: 'windows' }),
    },
  ];
}

/** The first row that has a column of keys and one of texts, whichever delimiter makes it so. */
function findHeader(file: InputFile): Header | undefined {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const options = {
      ...dialect(delimiter),
      relax_quotes: true,
      skip_records_with_error: true,
      to: HEADER_ROWS,
    };
    return parse(file.text, options).flatMap(
      (names, index) => headerOf(file, names, delimiter, index + 1) ?? [],
    );
  });
  // A title may happen to name a language, but hardly a key as well.
  const namesKey = ({ names, key }: Header): number =>
    Number(KEY_NAMES.some((name) => name.test(names[key]!.trim())));
  return candidates.sort((a, b) => namesKey(b) - namesKey(a) || a.rows - b.rows)[0];
}

function headerOf(file: InputFile, names: string[], delimiter: string, rows: number): Header | undefined {
  const trimmed = names.map((name) => name.trim());
  const locales = trimmed.map((name) => columnLocale(name, file));
  // `id` is the key only where nothing else is, since it is also Indonesian. Without either, the first column is.
  const named = KEY_NAMES.map((pattern) => trimmed.findIndex((name) => pattern.test(name))).find(
    (index) => index >= 0,
  );
  const key =
    named === undefined || (trimmed[named] === 'id' && locales.slice(0, named).some(Boolean)) ? 0 : named;
  if (key !== named && rows > 1 && locales.filter(Boolean).length < 2) return undefined;
  const plain = file.locale ?? (file.withoutLocale ? 'settings' : undefined);
  const owners = trimmed.map((name, column) => {
    // A first column such as `en` is both the key and that language's text.
    if (column === key) return key === named ? undefined : locales[column];
    return VALUE_NAMES.test(name) ? plain : locales[column];
  });
  return owners.some((owner, column) => owner && column !== key)
    ? { rows, delimiter, names, key, owners }
    : undefined;
}

/** Reads `de`, `German (de)` or `German`. */
function columnLocale(name: string, { extraLanguages }: InputFile): Locale | undefined {
  const [, label = '', code = ''] = /^(.*)[([]([\w@-]+)[)\]]$/.exec(name) ?? [];
  const inBrackets = parseLocale(code, extraLanguages);
  // In `English (UK)` the brackets hold a region.
  const language = /^[A-Z]{2}$/.test(code) && parseLanguageName(label.trim())?.language;
  if (language && language !== inBrackets?.language) return parseLocale(`${language}-${code}`);
  return inBrackets ?? parseLocale(name, extraLanguages) ?? parseLanguageName(name);
}

function rowsOf({ path, text }: InputFile, header: Header): { cells: string[]; line: number }[] {
  const rows: { cells: string[]; line: number }[] = [];
  let line = 1;
  const collect = (cells: string[], { records }: Info): null => {
    const isHeader = records <= header.rows || cells.every((cell, column) => cell === header.names[column]);
    if (!isHeader) rows.push({ cells: cells.map(unescapeFormula), line });
    line += cells.join().split(/\r\n?|\n/).length;
    return null;
  };
  // Blanks after the header's delimiters show that they are layout and not text.
  const ltrim = header.names.slice(1).every((name) => name.startsWith(' '));
  try {
    parse(text, { ...dialect(header.delimiter), ltrim, on_record: collect });
    return rows;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem =
      error.code === 'CSV_QUOTE_NOT_CLOSED'
        ? 'a quote in this row is never closed'
        : 'this row has a stray quote';
    throw invalidAt(
      { file: path, line },
      `${problem}. Put the cell in double quotes, and double each quote inside it.`,
    );
  }
}

function dialect(delimiter: string): {
  delimiter: string;
  record_delimiter: string[];
  relax_column_count: true;
} {
  return { delimiter, record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true };
}

function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
