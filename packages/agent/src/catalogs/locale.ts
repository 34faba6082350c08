import { type Locale, splitTag } from '@keyfall/sdk/internal';

/** POSIX and Java put the script last, as in `sr_RS@latin` and `sr_RS_#Latn`. */
const POSIX = /^([a-z]{2,3})([-_](?:[a-z]{2}|\d{3}))?(?:\.utf-?8)?(?:(?:@|_+#)([a-z]+))?$/i;
const MODIFIERS: Record<string, string> = {
  latin: '-Latn',
  cyrillic: '-Cyrl',
  devanagari: '-Deva',
  euro: '',
};

/** Each is some rare language's code, and far more often the name of something else. */
const EVERYDAY_WORDS = new Set(
  `ads all api app bak bar bin biz bot box bus car cfg cli cms com crm css csv dev doc env err ext faq foo
   gen git gui hub img ios job key lib log mac map max min mod msg nav net new npm old org out pay pdf pkg
   pos pro pwa raw ref res sdk seo sms sql src sso std sys tab tag tax tmp tos tpl txt url use usr var vue
   web win www xml`.split(/\s+/),
);

let languagesByName: Map<string, string> | undefined;

/** Reads `pt_BR`, `pt-br`, `es-419`, `zh_Hant_TW` or `sr@latin`. `extraLanguages` count in any case. */
export function parseLocale(text: string, extraLanguages: readonly string[] = []): Locale | undefined {
  const split = splitTag(
    text.replace(POSIX, (_, language, region = '', modifier = 'euro') => {
      const name = modifier.toLowerCase();
      return language + (Object.hasOwn(MODIFIERS, name) ? MODIFIERS[name] : `-${name}`) + region;
    }),
  );
  if (split?.rest !== '') return undefined;
  const { language, country } = split.locale;
  const [base = '', script] = language.split('-');
  if (!extraLanguages.includes(base) && !isLanguage(base)) return undefined;
  if ((script && !nameOf('script', script)) || (country && !nameOf('region', country))) return undefined;
  return split.locale;
}

/** For text that can be nothing but a locale, so that any language code will do. */
export function parseCertainLocale(text: string): Locale | undefined {
  return parseLocale(text, [languageCodeOf(text)]);
}

/** For text where a locale is expected: a rare language will do, unless its code is an everyday word. */
export function parseLikelyLocale(text: string): Locale | undefined {
  const code = languageCodeOf(text);
  const isRare =
    /^[a-z]{3}$/.test(code) && !EVERYDAY_WORDS.has(code) && new Intl.Locale(code).maximize().script;
  return parseLocale(text, isRare ? [code] : []);
}

export function languageCodeOf(text: string): string {
  return text.split(/[-_.@]/)[0]!.toLowerCase();
}

/** Reads `German` or `Deutsch`. */
export function parseLanguageName(name: string): Locale | undefined {
  languagesByName ??= new Map(
    twoLetterLanguages().flatMap((code) =>
      ['en', code].map((reader): [string, string] => [
        nameOf('language', code, reader)?.toLowerCase() ?? code,
        code,
      ]),
    ),
  );
  const language = languagesByName.get(name.toLowerCase());
  return language ? { language } : undefined;
}

function twoLetterLanguages(): string[] {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  return Intl.DateTimeFormat.supportedLocalesOf(letters.flatMap((a) => letters.map((b) => a + b)));
}

/**
 * Most three-letter words are some language's code (`app`, `new`, `nav`, `src`). So such a code counts
 * only if it is the usual one for a language that software is commonly translated into.
 */
function isLanguage(code: string): boolean {
  if (code.length === 2) return nameOf('language', code) !== undefined;
  if (EVERYDAY_WORDS.has(code)) return false;
  return [Intl.PluralRules, Intl.DateTimeFormat].some((data) => data.supportedLocalesOf(code)[0] === code);
}

function nameOf(type: 'language' | 'script' | 'region', code: string, reader = 'en'): string | undefined {
  return new Intl.DisplayNames(reader, { type, fallback: 'none' }).of(code);
}
