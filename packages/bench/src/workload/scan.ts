import type { Context, Entry, Read } from './workload.ts';

/** Of two matching patterns, the higher rank wins: an explicit slot outweighs all those to its left. */
export function rank({ slots }: Entry): number {
  return slots.reduce((sum, slot, index) => (slot === null ? sum : sum + 2 ** index), 0);
}

export function bestMatch(domains: string[], entries: Entry[], context: Context): string | undefined {
  let best: Entry | undefined;
  for (const entry of entries) {
    const matches = entry.slots.every((slot, index) => slot === null || slot === context[domains[index]!]);
    if (matches && (best === undefined || rank(entry) > rank(best))) best = entry;
  }
  return best?.value;
}

export function scanner(domains: string[], entriesByKey: Map<string, Entry[]>, contexts: Context[]): Read {
  return (key, context) => bestMatch(domains, entriesByKey.get(key) ?? [], contexts[context]!);
}

/** A key's entries as a rule list, where the first match wins. */
export function asRules(entries: Entry[]): { rules: Entry[]; fallback: Entry | undefined } {
  return {
    rules: entries.filter((entry) => rank(entry) > 0).sort((a, b) => rank(b) - rank(a)),
    fallback: entries.find((entry) => rank(entry) === 0),
  };
}
