import type { Json } from '@keyfall/sdk';
import { CONTEXT_MARK, isGettextPlural } from '@keyfall/sdk/internal';
import { type GetTextTranslation, po } from 'gettext-parser';
import { parseCertainLocale } from '../locale.ts';
import { formsIn } from '../plural-forms.ts';
import type { InputFile, Output, OutputCatalog, OutputFile, Section } from './format.ts';
import { type PoEntry, parsePo } from './po-syntax.ts';

const DEFAULT_PLURAL_FORMS = 'nplurals=2; plural=(n != 1);';

export function declaredEncoding(bytes: Buffer): string | undefined {
  const [, charset] =
    /^\s*(?:msgstr\s*)?"(?:.*\\n)?Content-Type:[^\\"]*charset=([\w-]+)/im.exec(bytes.toString('latin1')) ??
    [];
  // A template leaves the word CHARSET for the translator to fill in, and ASCII is part of UTF-8.
  return /^(charset|utf-?8|(us-)?ascii)$/i.test(charset ?? '') ? undefined : charset;
}

export function read(file: InputFile): Section[] {
  const { headers, entries } = parsePo(file);
  const msgids = entries.map((entry) => ({
    key: keyOf(entry),
    value: entry.msgid_plural ? [entry.msgid, entry.msgid_plural] : entry.msgid,
    place: entry.place,
  }));
  // Like gettext, go by the path: a header is often a leftover from the file that this one was copied from.
  const locale = file.locale ?? parseCertainLocale(headers.Language ?? '');
  const isTemplate =
    /\.pot$/i.test(file.path) || (!locale && entries.every(({ msgstr }) => !msgstr.some(Boolean)));
  if (isTemplate) return [{ owner: 'base', syntax: 'gettext', texts: msgids }];
  if (!locale) return [];
  const texts = entries.map((entry) => ({
    key: keyOf(entry),
    value: translationOf(entry),
    place: entry.place,
  }));
  const pluralForms = formsIn(headers['Plural-Forms']) ? headers['Plural-Forms'] : undefined;
  return [
    { owner: locale, syntax: 'gettext', texts, pluralForms },
    { owner: 'msgids', syntax: 'gettext', texts: msgids },
  ];
}

export function write({ catalogs, source }: Output): OutputFile[] {
  return catalogs
    .filter(({ tag }) => tag)
    .map((catalog) => {
      const language = catalog.tag.replaceAll('-', '_');
      const pluralForms = catalog.pluralForms ?? (hasPlurals(catalog) ? DEFAULT_PLURAL_FORMS : undefined);
      // Untranslated entries are listed too, for the translator to fill in.
      const keys = new Set([...(source?.entries.keys() ?? []), ...catalog.entries.keys()]);
      const entries = [...keys].map((key) => entryOf(key, catalog, source?.entries.get(key)));
      const headers = {
        Language: language,
        'MIME-Version': '1.0',
        'Content-Type': 'text/plain; charset=UTF-8',
        'Content-Transfer-Encoding': '8bit',
        ...(pluralForms && { 'Plural-Forms': pluralForms }),
      };
      // The library takes the context and the msgid from each entry, and only the order from its name.
      const translations = { all: Object.fromEntries(entries.entries()) };
      return {
        path: `${language}.po`,
        text: po.compile({ charset: 'utf-8', headers, translations }, { foldLength: 0 }).toString(),
      };
    });
}

function keyOf({ msgctxt, msgid }: PoEntry): string {
  return msgctxt ? msgctxt + CONTEXT_MARK + msgid : msgid;
}

function translationOf({ msgid_plural, msgstr, comments }: PoEntry): Json | undefined {
  if (msgstr.includes('') || comments?.flag?.split(/[\s,]+/).includes('fuzzy')) return undefined;
  return msgid_plural ? msgstr : msgstr[0];
}

function entryOf(
  key: string,
  { entries, pluralForms }: OutputCatalog,
  original: Json | undefined,
): GetTextTranslation {
  const mark = key.slice(0, -1).indexOf(CONTEXT_MARK, 1);
  const msgid = key.slice(mark + 1);
  const names = { msgid, ...(mark > 0 && { msgctxt: key.slice(0, mark) }) };
  const value = entries.get(key);
  const msgid_plural = (isGettextPlural(original) && original[1]) || msgid;
  // Without a header to say what its members mean, a longer list is no plural.
  if (isGettextPlural(value) && (pluralForms || value.length === 2))
    return { ...names, msgid_plural, msgstr: [...value] };
  if (typeof value === 'string') return { ...names, msgstr: [value] };
  if (isGettextPlural(original))
    return { ...names, msgid_plural, msgstr: Array(formsIn(pluralForms) ?? 2).fill('') };
  return { ...names, msgstr: [''] };
}

function hasPlurals({ entries }: OutputCatalog): boolean {
  return [...entries.values()].some(isGettextPlural);
}
