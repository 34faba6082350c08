import { indexOfDomain } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { type Locale, splitTag, tagOf } from '../model/translations.ts';
import type { Context } from '../read/context.ts';
import { resolve } from '../read/lookup.ts';
import { matchingEntries } from '../read/ranking.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, NO_ENTRY, type Query } from '../trie/layout.ts';
import type { Negotiation } from './negotiate.ts';

/** From the reader's own region to the source language. */
export const STEPS = { region: 0, catalog: 1, language: 2, source: 3 } as const;

export interface FoundText {
  entry: EntryIndex;
  step: number;
  /** The text's own. */
  locale: Locale;
}

export function checkLanguageDomain({ domains }: Replica): void {
  if (indexOfDomain(domains, 'language') >= 0) return;
  throw new KeyfallError(
    'UNKNOWN_DOMAIN',
    'Translations need a domain named language. "keyfall import" creates one.',
  );
}

/** Binds a context with its language and country replaced. */
export function queryFor(replica: Replica, context: Context, { language, country }: Partial<Locale>): Query {
  const values: Record<string, unknown> = { language, country };
  return context.withValues(replica.domains, values).bind(replica);
}

/** The entries that one reader may get for a key, in the order to try them. */
export class Fallbacks {
  private readonly replica: Replica;
  private readonly source: Locale;
  private readonly inRegion: Query | undefined;
  private readonly inCatalog: Query;
  private readonly inSource: Query;

  constructor(replica: Replica, context: Context, { reader, catalog, source }: Negotiation) {
    this.replica = replica;
    this.source = source;
    this.inRegion = reader.country === catalog.country ? undefined : queryFor(replica, context, reader);
    this.inCatalog = queryFor(replica, context, catalog);
    this.inSource = queryFor(replica, context, source);
  }

  /** Lazy, since the first one nearly always serves. */
  *textsFor(key: string): Generator<FoundText> {
    const keyId = this.replica.keys.find(key);
    for (const text of this.inRegion ? this.matches(keyId, this.inRegion, STEPS.region) : []) {
      if (text.step !== STEPS.region) break;
      yield text;
    }
    for (const text of this.matches(keyId, this.inCatalog, STEPS.catalog)) {
      if (text.step === STEPS.source) break;
      yield text;
    }
    for (const text of this.matches(keyId, this.inSource, STEPS.source))
      yield { ...text, step: STEPS.source };
  }

  private *matches(keyId: number, query: Query, stepWithCountry: number): Generator<FoundText> {
    const best = resolve(this.replica, keyId, query);
    if (best === NO_ENTRY) return;
    yield this.describe(best, stepWithCountry);
    // An ignored domain stays closed here, or a broken text would be replaced by that of just any partner.
    for (const entry of matchingEntries(this.replica, keyId, query, Number.POSITIVE_INFINITY)) {
      if (entry !== best) yield this.describe(entry, stepWithCountry);
    }
  }

  private describe(entry: EntryIndex, stepWithCountry: number): FoundText {
    const { language, country } = this.replica.addressOf(entry, '').slots;
    const step = country ? stepWithCountry : language ? STEPS.language : STEPS.source;
    const locale = language ? splitTag(tagOf({ language, country }))?.locale : undefined;
    return { entry, step, locale: locale ?? this.source };
  }
}
