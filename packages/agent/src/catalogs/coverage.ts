import {
  baseLocaleOf,
  DEFAULT_TRANSLATIONS,
  type Replica,
  type Steps,
  splitTag,
  syntaxOf,
  type Translations,
} from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { visitEntries } from '../operations/scans.ts';
import { forEachKey } from '../operations/search.ts';
import { SortedTexts } from '../system/sorted-texts.ts';
import { familyOf } from './families.ts';

const VISITS_PER_STEP = 256;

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
  { sourceLanguage, locales: recorded = [] }: Translations,
): Steps<CoverageReport> {
  const sorted = new SortedTexts();
  /** By locale: the messages that it has, less those that its language has too. */
  const tallies = new Map<string, { language: string; messages: number }>();
  const tallyOf = (locale: string): { language: string; messages: number } => {
    if (!tallies.has(locale)) {
      tallies.set(locale, { language: languageOf(locale), messages: 0 });
      sorted.add(locale);
    }
    return tallies.get(locale)!;
  };
  for (const locale of recorded) tallyOf(locale);
  let messages = 0;
  let visits = 0;
  for (const holding of holdings) {
    const isSourced = holding.sourceKey !== undefined;
    const locales = new Set(holding.locales);
    if (isSourced) messages++;
    for (const locale of locales) {
      const tally = tallyOf(locale);
      if (isSourced && (tally.language === locale || !locales.has(tally.language))) tally.messages++;
      if (++visits % VISITS_PER_STEP === 0) yield;
    }
    if (++visits % VISITS_PER_STEP === 0) yield;
  }
  sorted.delete(sourceLanguage);
  const coverage: Coverage[] = [];
  for (const locale of sorted.after()) {
    const { language, messages: own } = tallies.get(locale)!;
    const inherited = language === locale ? 0 : (tallies.get(language)?.messages ?? 0);
    const translated = language === sourceLanguage ? messages : own + inherited;
    const missing = messages - translated;
    if (++visits % VISITS_PER_STEP === 0) yield;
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
    if (index % VISITS_PER_STEP === 0) yield;
  }
  return keys;
}

export function* readHoldings(namespace: Namespace): Steps<Holding[]> {
  const translations = namespace.replica.translations ?? DEFAULT_TRANSLATIONS;
  const holdings = new Map<string, Holding>();
  const localesByPath = new Map<string, string | undefined>();
  let edition = 0;
  const localeAt = ({ paths }: Replica, path: number[]): string | undefined => {
    // A base catalog's pattern has a language, and at most a country besides.
    if (path.length > 2) return undefined;
    if (edition !== paths.edition) localesByPath.clear();
    edition = paths.edition;
    const id = path.join();
    if (!localesByPath.has(id)) {
      const { slots, changeSet } = paths.addressOf('', path);
      localesByPath.set(id, changeSet === undefined ? baseLocaleOf(slots) : undefined);
    }
    return localesByPath.get(id);
  };
  yield* forEachKey(namespace, (key, entries, pace) => {
    const name = familyOf(key, syntaxOf(translations, key));
    const holding = holdings.get(name) ?? { sourceKey: undefined, locales: [] };
    holdings.set(name, holding);
    const note = (replica: Replica, entry: number): boolean => {
      const path = replica.records.pathOf(entry);
      if (path.length === 0) holding.sourceKey ??= key;
      const locale = localeAt(replica, path);
      if (locale) holding.locales.push(locale);
      return true;
    };
    return visitEntries(namespace, entries, note, pace);
  });
  return [...holdings.values()];
}
