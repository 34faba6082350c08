import type { Domain, Entry, Slots } from '@keyfall/sdk/internal';
// The SDK's entry points need Node, while these two files run anywhere.
import { splitSlots } from '../../../sdk/src/model/patterns.ts';
import { splitTag } from '../../../sdk/src/model/translations.ts';

export { formatPattern } from '../../../sdk/src/model/patterns.ts';

/** Sorts a key's entries so that, in any context, the first one that matches is the winner. */
export function byPrecedence<Item extends Entry>(entries: Item[], domains: readonly Domain[]): Item[] {
  const ranked = entries.map((entry) => {
    const slots = splitSlots(entry.pattern, true);
    return { entry, ranks: domains.map((domain, index) => specificity(slots[index], domain)) };
  });
  ranked.sort((a, b) => {
    const deciding = a.ranks.findLastIndex((rank, index) => rank !== b.ranks[index]);
    if (deciding >= 0) return b.ranks[deciding]! - a.ranks[deciding]!;
    if (a.entry.pattern !== b.entry.pattern) return a.entry.pattern < b.entry.pattern ? -1 : 1;
    if (a.entry.changeSet === undefined) return 1;
    return b.entry.changeSet === undefined || a.entry.changeSet < b.entry.changeSet ? -1 : 1;
  });
  return ranked.map(({ entry }) => entry);
}

/** A value beats its parent, and any value beats the wildcard. */
function specificity(value: string | undefined, domain: Domain): number {
  if (value === undefined || value === '*') return 0;
  return 1 + (Object.hasOwn(domain.parents, value) ? specificity(domain.parents[value], domain) : 0);
}

export function slotsOfLocale(tag: string, domains: readonly Domain[]): Slots {
  const split = splitTag(tag);
  const hasCountries = domains.some(({ name }) => name === 'country');
  return hasCountries && split?.rest === '' ? { ...split.locale } : { language: tag };
}
