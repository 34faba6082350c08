import { queryFor } from '../i18n/fallback.ts';
import type { LiveData } from '../live/live-data.ts';
import { DEFAULT_TRANSLATIONS, type Locale, splitTag } from '../model/translations.ts';
import type { Json } from '../model/values.ts';
import type { Context } from '../read/context.ts';
import { resolve } from '../read/lookup.ts';
import type { Replica } from '../replica/replica.ts';
import { NO_ID } from '../replica/string-table.ts';
import { NO_ENTRY, type Query } from '../trie/layout.ts';

interface Binding {
  edition: number;
  query: Query;
  /** The domain that a pattern must name to be this locale's own. The source language has every pattern. */
  ownDomain: 'language' | 'country' | undefined;
  isStored: boolean;
}

/**
 * One locale's own texts, as they are now. i18next falls back by itself, and if it were given other
 * languages' texts it would pick a Russian plural suffix for an English one.
 */
export class LocaleTexts {
  private readonly data: LiveData;
  private readonly context: Context;
  private readonly locale: Locale;
  private binding: Binding | undefined;

  constructor(data: LiveData, context: Context, locale: Locale) {
    this.data = data;
    this.context = context;
    this.locale = locale;
  }

  /** Whether any pattern has the locale. A language may come from a request, and is otherwise not worth a scan. */
  get isStored(): boolean {
    return this.bind(this.data.replica).isStored;
  }

  get(key: string): Json | undefined {
    const { replica } = this.data;
    const { query, ownDomain } = this.bind(replica);
    const entry = resolve(replica, replica.keys.find(key), query);
    const isOwn = entry !== NO_ENTRY && (!ownDomain || ownDomain in replica.addressOf(entry, key).slots);
    return isOwn ? replica.records.valueAt(entry) : undefined;
  }

  /** For after a change of the namespace's settings. */
  unbind(): void {
    this.binding = undefined;
  }

  private bind(replica: Replica): Binding {
    const { edition, dictionaries } = replica.paths;
    if (this.binding?.edition === edition) return this.binding;
    const { language, country } = this.locale;
    const source = splitTag((replica.translations ?? DEFAULT_TRANSLATIONS).sourceLanguage)!.locale;
    const isSource = language === source.language && (country === undefined || country === source.country);
    const ownDomain = isSource ? undefined : country ? 'country' : 'language';
    const isStored =
      !ownDomain ||
      dictionaries.some((each) => each.name === ownDomain && each.idOf(country ?? language) !== NO_ID);
    this.binding = { edition, query: queryFor(replica, this.context, this.locale), ownDomain, isStored };
    return this.binding;
  }
}
