import {
  DEFAULT_TRANSLATIONS,
  EVERY_KEY,
  formatPattern,
  parsePattern,
  type Replica,
  type Slots,
  splitTag,
  syntaxOf,
} from '@keyfall/sdk/internal';
import type { Address } from './compare.ts';
import { familyOf } from './families.ts';
import type { ImportPlan } from './plan.ts';

/** A live entry's value as `JSON.stringify` writes it. */
export function jsonAt(replica: Replica, key: string, slots: Slots): string | undefined {
  const entry = replica.find({ key, slots });
  if (!entry) return undefined;
  const json = replica.records.jsonOf(entry);
  // Plain SQL may have spelled the same value with other spaces or escapes.
  return /^"[^\\]*"$/.test(json) ? json : JSON.stringify(JSON.parse(json));
}

/** The recorded locales that have no text left once these entries are deleted. */
export function localesEmptiedBy(pruned: readonly Address[], replica: Replica): string[] {
  const { locales = [], sourceLanguage } = replica.translations ?? {};
  const losses = new Map<string, number>();
  for (const { pattern } of pruned) losses.set(pattern, (losses.get(pattern) ?? 0) + 1);
  return locales.filter((tag) => {
    const slots = parsePattern(tag === sourceLanguage ? '*' : splitTag(tag)!.locale, replica.domains);
    let left = losses.get(formatPattern(slots, replica.domains));
    if (left === undefined) return false;
    replica.scanKeys(EVERY_KEY, (key) => !replica.find({ key, slots }) || --left! >= 0);
    return left >= 0;
  });
}

/** The patterns of the catalogs of which every text was deleted in Keyfall, as by a rollback, and stays so. */
export function patternsKeptEmpty(
  { catalogs }: ImportPlan,
  kept: readonly Address[],
  replica: Replica | undefined,
): Set<string> {
  const deleted = new Map<string, number>();
  for (const { key, slots, pattern } of kept)
    if (!replica?.find({ key, slots })) deleted.set(pattern, (deleted.get(pattern) ?? 0) + 1);
  return new Set(
    catalogs
      .filter(({ pattern, catalog }) => deleted.get(pattern) === catalog.entries.size)
      .map(({ pattern }) => pattern),
  );
}

/** The overrides of keys that no base catalog has, which are usually misspelled. */
export function overridesWithoutBase(
  { catalogs, isOverride }: ImportPlan,
  replica: Replica | undefined,
): Address[] {
  if (!isOverride) return [];
  const translations = replica?.translations ?? DEFAULT_TRANSLATIONS;
  const family = (key: string): string => familyOf(key, syntaxOf(translations, key));
  const overrides = catalogs.filter(({ catalog }) => catalog.locale || replica?.translations);
  const based = new Set<string>();
  if (overrides.length > 0) {
    replica?.scanKeys(EVERY_KEY, (key) => {
      if (replica.find({ key, slots: {} })) based.add(family(key));
      return true;
    });
  }
  return overrides.flatMap(({ catalog, slots, pattern }) =>
    [...catalog.entries.keys()]
      .filter((key) => !based.has(family(key)))
      .map((key) => ({ key, slots, pattern })),
  );
}
