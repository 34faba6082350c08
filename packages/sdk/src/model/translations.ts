import { checkOptions, isPlainObject, kindOf, quote } from './checks.ts';
import { invalidArgument } from './errors.ts';
import type { Slots } from './patterns.ts';

export const SYNTAXES = ['icu', 'i18next', 'gettext', 'rails', 'java', 'plain'] as const;

/** How placeholders and plurals are written in a text. */
export type Syntax = (typeof SYNTAXES)[number];

/** What an import has learnt about a namespace's texts. Locales are tags such as `pt-BR` or `zh-Hant-TW`. */
export interface Translations {
  /** The locale of the texts under `*`. */
  sourceLanguage: string;
  /** Those with a base catalog. Without the list, a request's locale is taken as it comes. */
  locales?: readonly string[] | undefined;
  /** By key prefix, of which the longest decides. The empty prefix covers every key. */
  syntaxes: Readonly<Record<string, Syntax>>;
  /** gettext's `Plural-Forms` header, by key prefix and then by locale. */
  pluralForms?: Readonly<Record<string, Readonly<Record<string, string>>>> | undefined;
}

export const DEFAULT_TRANSLATIONS: Translations = { sourceLanguage: 'en', syntaxes: { '': 'icu' } };

/** What a program may say about its texts itself. */
export interface TranslationOptions {
  /** The locale of the texts under `*`. The default is the import's, or else `en`. */
  sourceLanguage?: string | undefined;
  /** The default is the import's, or else `icu`. */
  syntax?: Syntax | undefined;
  /** The locales to negotiate among. The default is those that were imported. */
  locales?: readonly string[] | undefined;
}

export const TRANSLATION_OPTIONS: string[] = ['sourceLanguage', 'syntax', 'locales'];

export function withOptions(
  stored: Translations | undefined,
  { sourceLanguage, syntax, locales }: TranslationOptions,
): Translations {
  const base = stored ?? DEFAULT_TRANSLATIONS;
  return parseTranslations({
    ...base,
    sourceLanguage: sourceLanguage ?? base.sourceLanguage,
    syntaxes: syntax === undefined ? base.syntaxes : { '': syntax },
    locales: locales ?? base.locales,
  });
}

export function parseTranslations(given: unknown): Translations {
  const fields = ['sourceLanguage', 'locales', 'syntaxes', 'pluralForms'];
  const { sourceLanguage, locales, syntaxes, pluralForms } = checkOptions('translations', given, fields);
  if (locales !== undefined && !Array.isArray(locales))
    throw invalidArgument(`locales must be a list, not ${kindOf(locales)}.`);
  if (!isRecordOf(syntaxes, (syntax) => SYNTAXES.includes(syntax as Syntax))) {
    throw invalidArgument(`The syntax must be one of: ${SYNTAXES.join(', ')}.`);
  }
  if (
    !isRecordOf(pluralForms ?? {}, (byLocale) => isRecordOf(byLocale, (header) => typeof header === 'string'))
  ) {
    throw invalidArgument('pluralForms must hold headers by key prefix and locale.');
  }
  return {
    sourceLanguage: checkTag(sourceLanguage),
    locales: locales && [...new Set(locales.map(checkTag))].sort(),
    syntaxes: syntaxes as Translations['syntaxes'],
    pluralForms: pluralForms as Translations['pluralForms'],
  };
}

export function longestPrefix(byPrefix: object, key: string): string | undefined {
  return Object.keys(byPrefix)
    .filter((prefix) => key.startsWith(prefix))
    .sort()
    .at(-1);
}

export function settingFor<Setting>(
  byPrefix: Readonly<Record<string, Setting>>,
  key: string,
): Setting | undefined {
  const longest = longestPrefix(byPrefix, key);
  return longest === undefined ? undefined : byPrefix[longest];
}

export function syntaxOf({ syntaxes }: Translations, key: string): Syntax {
  return settingFor(syntaxes, key) ?? 'icu';
}

/** A locale as the two domains hold it. A script stays with the language, as in `zh-Hant`. */
export interface Locale {
  language: string;
  country?: string;
}

const TAG = /^([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?=$|[-_.@])/;

/** Reads the start of `pt_BR`, `pt-br`, `zh_Hant_TW` or `de-CH-1996`, by shape alone. */
export function splitTag(text: string): { locale: Locale; rest: string } | undefined {
  const [whole, base, script, region] = TAG.exec(text.toLowerCase()) ?? [];
  if (!whole) return undefined;
  const language = script ? `${base}-${script[0]!.toUpperCase()}${script.slice(1)}` : base!;
  return {
    locale: { language, ...(region && { country: region.toUpperCase() }) },
    rest: text.slice(whole.length),
  };
}

/** The one spelling of a locale, such as `pt-BR`. */
export function tagOf({ language, country }: Locale): string {
  return country ? `${language}-${country}` : language;
}

/** The locale of a pattern that has a language, and at most a country besides. */
export function baseLocaleOf({ language, country, ...others }: Slots): string | undefined {
  if (!language || Object.keys(others).length > 0) return undefined;
  const text = tagOf({ language, country });
  const split = splitTag(text);
  return split?.rest === '' ? tagOf(split.locale) : text;
}

function checkTag(text: unknown): string {
  const split = typeof text === 'string' ? splitTag(text) : undefined;
  if (split?.rest === '') return tagOf(split.locale);
  throw invalidArgument(
    `${typeof text === 'string' ? quote(text) : kindOf(text)} is not a locale such as en or pt-BR.`,
  );
}

function isRecordOf(value: unknown, isMember: (member: unknown) => boolean): boolean {
  return isPlainObject(value) && Object.values(value).every(isMember);
}
