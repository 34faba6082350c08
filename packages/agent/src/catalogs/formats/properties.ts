import { escapeKey, escapeValue } from 'properties-file/escape';
import { Properties } from 'properties-file/parser';
import { invalidAt } from '../../parsing/place.ts';
import {
  type InputFile,
  type Output,
  type OutputFile,
  SETTINGS_NAME,
  type Section,
  type Text,
} from './format.ts';

export function read(file: InputFile): Section[] {
  const owner = file.locale ?? (file.withoutLocale ? 'settings' : 'base');
  return [{ owner, syntax: 'java', texts: parse(file) }];
}

/** With `\uXXXX` for all but ASCII, a file reads the same in every version of Java. */
export function write({ catalogs, source }: Output): OutputFile[] {
  return catalogs.map((catalog) => {
    const suffix = catalog === source ? '' : `_${catalog.tag.replaceAll('-', '_')}`;
    const lines = [...catalog.entries].map(([key, value]) =>
      typeof value === 'string' ? `${escapeKey(key, true)}=${escapeValue(value, true)}\n` : '',
    );
    return { path: `${catalog.tag ? `messages${suffix}` : SETTINGS_NAME}.properties`, text: lines.join('') };
  });
}

function parse({ path, text }: InputFile): Text[] {
  try {
    return new Properties(text).getProperties().map(({ key, value, startingLineNumber }) => ({
      key,
      value,
      place: { file: path, line: startingLineNumber },
    }));
  } catch (error) {
    // The format has only this one fault, and the library does not say where it is.
    const isBroken = (line: string): boolean =>
      !/^\s*[#!]/.test(line) && /\\u(?![\da-fA-F]{4})/.test(line.replaceAll('\\\\', ''));
    const line = text.split(/\r\n?|\n/).findIndex(isBroken) + 1;
    if (line === 0) throw error;
    throw invalidAt(
      { file: path, line },
      'this has a \\u without four hexadecimal digits. Complete it, or write \\\\ for a backslash.',
    );
  }
}
