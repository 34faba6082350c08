/** A locale as the two domains hold it. A script stays with the language, as in `zh-Hant`. */
export interface Locale {
  language: string;
  country?: string;
}

const SHAPE = /^([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?$/;

/** Reads `pt_BR`, `pt-br`, `es-419` or `zh_Hant_TW`. `extraLanguages` count as languages in any case. */
export function parseLocale(text: string, extraLanguages: readonly string[] = []): Locale | undefined {
  const [, base, lowerScript, lowerRegion] = SHAPE.exec(text.toLowerCase()) ?? [];
  if (!base || !(extraLanguages.includes(base) || isLanguage(base))) return undefined;
  const script = lowerScript?.replace(/^./, (initial) => initial.toUpperCase());
  const country = lowerRegion?.toUpperCase();
  if ((script && !hasName('script', script)) || (country && !hasName('region', country))) return undefined;
  return { language: script ? `${base}-${script}` : base, ...(country && { country }) };
}

/** The one spelling of a locale, such as `pt-BR`. */
export function tagOf({ language, country }: Locale): string {
  return country ? `${language}-${country}` : language;
}

/**
 * Most three-letter words are some language's code (`app`, `new`, `nav`, `src`). So such a code counts
 * only if it is the usual one for a language that software is commonly translated into.
 */
function isLanguage(code: string): boolean {
  if (code.length === 2) return hasName('language', code);
  return [Intl.PluralRules, Intl.DateTimeFormat].some((data) => data.supportedLocalesOf(code)[0] === code);
}

function hasName(type: 'language' | 'script' | 'region', code: string): boolean {
  return new Intl.DisplayNames('en', { type, fallback: 'none' }).of(code) !== undefined;
}
