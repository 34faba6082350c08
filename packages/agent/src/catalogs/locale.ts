import { type Locale, splitTag } from '@keyfall/sdk/internal';

/** Reads `pt_BR`, `pt-br`, `es-419` or `zh_Hant_TW`. `extraLanguages` count as languages in any case. */
export function parseLocale(text: string, extraLanguages: readonly string[] = []): Locale | undefined {
  const split = splitTag(text);
  if (split?.rest !== '') return undefined;
  const { language, country } = split.locale;
  const [base = '', script] = language.split('-');
  if (!extraLanguages.includes(base) && !isLanguage(base)) return undefined;
  if ((script && !hasName('script', script)) || (country && !hasName('region', country))) return undefined;
  return split.locale;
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
