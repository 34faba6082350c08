import { i18nextTranslators, keyfallTranslator, type Translate } from '../contenders/translators.ts';

export const LOCALES = ['en', 'de', 'fr', 'es', 'pl', 'ru', 'ja', 'ko'];
export const PAGES = 40;
const TEXTS_PER_PAGE = 50;
const VALUES = { name: 'you' };

const KEYS = Array.from({ length: PAGES * TEXTS_PER_PAGE }, (_, index) => `page.text${index}`);
/** One text in four has a placeholder. */
const textOf = (locale: string, index: number): string =>
  `${locale} text ${index}${index % 4 === 0 ? ' for {name}' : ''}`;

function render(t: (index: number) => unknown, page: number): string {
  let html = '';
  for (let index = page * TEXTS_PER_PAGE; index < (page + 1) * TEXTS_PER_PAGE; index++)
    html += `<p>${t(index)}</p>`;
  return html;
}

export function expectedPage(locale: string, page: number): string {
  return render((index) => textOf(locale, index).replace('{name}', VALUES.name), page);
}

/** Keyfall negotiates for each request. i18next is spared that, and gets a function that was made beforehand. */
export async function pageRenderer(library: string): Promise<(locale: string, page: number) => string> {
  const catalogs = LOCALES.map((locale) => ({
    locale,
    texts: Object.fromEntries(KEYS.map((key, index) => [key, textOf(locale, index)])),
  }));
  let translatorFor: (locale: string) => Translate;
  if (library === 'keyfall') {
    const translator = await keyfallTranslator(catalogs);
    translatorFor = (locale) => translator.for(locale);
  } else {
    const fixed = await i18nextTranslators(catalogs);
    translatorFor = (locale) => fixed[LOCALES.indexOf(locale)]!;
  }
  return (locale, page) => {
    const t = translatorFor(locale);
    return render((index) => t(KEYS[index]!, index % 4 === 0 ? VALUES : undefined), page);
  };
}
