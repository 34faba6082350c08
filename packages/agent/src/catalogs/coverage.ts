import {
  baseLocaleOf,
  DEFAULT_TRANSLATIONS,
  type Replica,
  type Steps,
  splitTag,
  syntaxOf,
  type Translations,
} from '@keyfall/sdk/internal';
import { visitKeys } from '../operations/search.ts';
import { familyOf } from './families.ts';

export interface Coverage {
  locale: string;
  /** The source's messages that a reader gets in this language. */
  translated: number;
  missing: number;
  /** Rounded down to a tenth, so that 100 means all. */
  percent: number;
}

export interface CoverageReport {
  sourceLanguage: string;
  /** In the source language. A message's plural forms count as one. */
  messages: number;
  coverage: Coverage[];
}

/** One message, in every plural form. */
export interface Holding {
  /** Its first key that has a text in the source language, if one has. */
  sourceKey: string | undefined;
  /** Those whose base catalog has it. */
  locales: string[];
}

export function languageOf(tag: string): string {
  return splitTag(tag)?.locale.language ?? tag;
}

export function* measureCoverage(
  holdings: readonly Holding[],
  { sourceLanguage, locales: recorded }: Translations,
): Steps<CoverageReport> {
  const locales = new Set(recorded);
  let messages = 0;
  for (const [index, holding] of holdings.entries()) {
    for (const locale of holding.locales) locales.add(locale);
    if (holding.sourceKey !== undefined) messages++;
    if (index % 1000 === 0) yield;
  }
  locales.delete(sourceLanguage);
  const coverage: Coverage[] = [];
  for (const locale of [...locales].sort()) {
    const missing = (yield* keysMissingIn(locale, holdings, sourceLanguage)).length;
    const translated = messages - missing;
    const percent = messages === 0 ? 100 : Math.floor((1000 * translated) / messages) / 10;
    coverage.push({ locale, translated, missing, percent });
  }
  return { sourceLanguage, messages, coverage };
}

/** One key for each message that a reader of the locale would get in the source language. */
export function* keysMissingIn(
  locale: string,
  holdings: readonly Holding[],
  sourceLanguage: string,
): Steps<string[]> {
  // A region needs only the texts that differ from its language's.
  const language = languageOf(locale);
  const keys: string[] = [];
  if (locale === sourceLanguage || language === sourceLanguage) return keys;
  for (let index = 0; index < holdings.length; index++) {
    const { sourceKey, locales } = holdings[index]!;
    if (sourceKey !== undefined && !locales.includes(locale) && !locales.includes(language))
      keys.push(sourceKey);
    if (index % 1000 === 0) yield;
  }
  return keys;
}

export function* readHoldings(replica: Replica): Steps<Holding[]> {
  const translations = replica.translations ?? DEFAULT_TRANSLATIONS;
  const holdings = new Map<string, Holding>();
  const localesByPath = new Map<string, string | undefined>();
  let { edition } = replica.paths;
  yield* visitKeys(replica, (key, keyId) => {
    if (edition !== replica.paths.edition) localesByPath.clear();
    edition = replica.paths.edition;
    const name = familyOf(key, syntaxOf(translations, key));
    const holding = holdings.get(name) ?? { sourceKey: undefined, locales: [] };
    holdings.set(name, holding);
    for (const entry of replica.entriesOf(keyId)) {
      const path = replica.records.pathOf(entry);
      if (path.length === 0) holding.sourceKey ??= key;
      // A base catalog's pattern has a language, and at most a country besides.
      if (path.length > 2) continue;
      const id = path.join();
      if (!localesByPath.has(id)) {
        const { slots, changeSet } = replica.paths.addressOf(key, path);
        localesByPath.set(id, changeSet === undefined ? baseLocaleOf(slots) : undefined);
      }
      const locale = localesByPath.get(id);
      if (locale) holding.locales.push(locale);
    }
  });
  return [...holdings.values()];
}
