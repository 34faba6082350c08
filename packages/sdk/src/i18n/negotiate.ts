import { match } from '@formatjs/intl-localematcher';
import { LRUCache } from 'lru-cache';
import { type Locale, splitTag, type Translations, tagOf } from '../model/translations.ts';

/** The locales that one reader's texts come from. */
export interface Negotiation {
  /** The catalog that suits best. */
  catalog: Locale;
  /** The catalog's language with the reader's own region. */
  reader: Locale;
  source: Locale;
  /** Equal for equal negotiations. */
  id: string;
}

const MAX_HEADER_LENGTH = 512;
const MAX_LANGUAGES = 8;

/** Picks among the base catalogs only, so that no override changes what another key or partner gets. */
export class Negotiator {
  private readonly source: Locale;
  private readonly available: string[] | undefined;
  private readonly byHeader = new LRUCache<string, Negotiation>({ max: 2000 });
  /** The library takes long over a tag, and headers differ far more than their tags do. */
  private readonly byTag = new LRUCache<string, string>({
    max: 2000,
    memoMethod: (tag) => this.closestTo(tag),
  });

  constructor({ sourceLanguage, locales }: Translations) {
    this.source = splitTag(sourceLanguage)!.locale;
    this.available = locales && [sourceLanguage, ...locales.filter((tag) => tag !== sourceLanguage)];
  }

  negotiate(header: string): Negotiation {
    let negotiation = this.byHeader.get(header);
    if (!negotiation) {
      negotiation = this.choose(parseAcceptLanguage(header.slice(0, MAX_HEADER_LENGTH)));
      if (header.length <= MAX_HEADER_LENGTH) this.byHeader.set(header, negotiation);
    }
    return negotiation;
  }

  private choose(wanted: Locale[]): Negotiation {
    const matches = wanted.flatMap((locale) => {
      const found = splitTag(this.byTag.memo(tagOf(locale)))?.locale;
      return found ? [{ locale, found, isSameLanguage: baseOf(found) === baseOf(locale) }] : [];
    });
    // A language that the reader has listed beats one that the library merely thinks they understand.
    const best = matches.find(({ isSameLanguage }) => isSameLanguage) ?? matches[0];
    const catalog = best?.found ?? this.source;
    const country = (best && regionWithin(catalog, best.locale)) ?? catalog.country;
    const reader = { language: catalog.language, ...(country && { country }) };
    return { catalog, reader, source: this.source, id: `${tagOf(catalog)} ${country}` };
  }

  /** Empty if no catalog suits. */
  private closestTo(tag: string): string {
    if (!this.available || this.available.includes(tag)) return tag;
    const found = match([tag], this.available, 'und');
    return this.available.find((each) => each === found || canonical(each) === found) ?? '';
  }
}

/** Where catalogs tell scripts apart by region, the region of `zh-Hans-TW` would bring the wrong script. */
function regionWithin(catalog: Locale, { language, country }: Locale): string | undefined {
  const named = new Intl.Locale(language).script;
  if (!named || !country) return country;
  const scriptOf = (locale: Locale): string | undefined => new Intl.Locale(tagOf(locale)).maximize().script;
  return scriptOf({ language: catalog.language, country }) === scriptOf(catalog) ? country : undefined;
}

function canonical(tag: string): string {
  return Intl.getCanonicalLocales(tag)[0]!;
}

/** Without the script, and by today's code: `iw` is `he`. */
function baseOf({ language }: Locale): string {
  return canonical(language).split('-')[0]!;
}

/** Best first. Whatever is not a locale is passed over. */
function parseAcceptLanguage(header: string): Locale[] {
  return header
    .split(',')
    .flatMap((range) => {
      const [tag, ...parameters] = range.split(';');
      const locale = splitTag(tag!.trim())?.locale;
      const quality = Number(/^\s*q\s*=\s*([\d.]+)/i.exec(parameters[0] ?? '')?.[1] ?? 1);
      return locale && quality > 0 ? [{ locale, quality }] : [];
    })
    .sort((a, b) => b.quality - a.quality)
    .slice(0, MAX_LANGUAGES)
    .map(({ locale }) => locale);
}
