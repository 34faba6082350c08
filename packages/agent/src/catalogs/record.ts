import { isDeepStrictEqual } from 'node:util';
import { parseTranslations, type Translations, tagOf } from '@keyfall/sdk/internal';
import type { ImportPlan } from './plan.ts';

export interface Lessons {
  /** Whether `--syntax` chose the syntax. */
  isSyntaxGiven: boolean;
  /** The locales that a prune leaves without a text. */
  emptied: readonly string[];
  /** The patterns of catalogs that bring no text, and so say nothing about the namespace. */
  keptEmpty: ReadonlySet<string>;
}

/** What the namespace knows of its texts after an import, or nothing if that stays as it is. */
export function translationsAfter(
  before: Translations | undefined,
  { catalogs, sourceLanguage, isOverride }: ImportPlan,
  { isSyntaxGiven, emptied, keptEmpty }: Lessons,
): Translations | undefined {
  if (sourceLanguage === undefined) return undefined;
  const locales = new Set(before?.locales);
  const syntaxes = new Map(Object.entries(before?.syntaxes ?? {}));
  const pluralForms = new Map(Object.entries(before?.pluralForms ?? {}));
  for (const tag of emptied) locales.delete(tag);
  for (const { catalog, pattern } of catalogs) {
    if (!catalog.locale || keptEmpty.has(pattern)) continue;
    const tag = tagOf(catalog.locale);
    if (!isOverride && catalog.entries.size > 0) locales.add(tag);
    // A few files say little about a syntax, and what was detected must not undo an earlier --syntax.
    for (const [prefix, syntax] of catalog.syntaxes) {
      if (isSyntaxGiven || !syntaxes.has(prefix)) syntaxes.set(prefix, syntax);
    }
    for (const [prefix, header] of catalog.pluralForms) {
      const known = pluralForms.get(prefix);
      pluralForms.set(prefix, isOverride ? { [tag]: header, ...known } : { ...known, [tag]: header });
    }
  }
  const after = parseTranslations({
    sourceLanguage,
    // Overrides alone do not show which base catalogs there are.
    locales: isOverride ? before?.locales : [...locales],
    syntaxes: Object.fromEntries(syntaxes),
    pluralForms: pluralForms.size > 0 ? Object.fromEntries(pluralForms) : undefined,
  });
  return before && isDeepStrictEqual(after, parseTranslations(before)) ? undefined : after;
}
