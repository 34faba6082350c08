import { type Domain, formatPattern, type Replica, type Slots } from '@keyfall/sdk/internal';
import type { CatalogEntry } from './catalog.ts';
import { layoutOf } from './layout.ts';
import { hashOf, type Page, PageWriter } from './manifest.ts';
import type { PlacedCatalog } from './plan.ts';
import type { SourcePaths } from './source.ts';
import { jsonAt } from './stored.ts';

export interface Address {
  key: string;
  slots: Slots;
  pattern: string;
}

export interface FileEntry extends Address {
  entry: CatalogEntry;
}

export interface Conflict extends FileEntry {
  /** `foreign` is an entry that no import of this source wrote. */
  reason: 'edited' | 'deleted' | 'foreign';
  /** Keyfall's value as JSON. */
  stored: string | undefined;
}

export interface Sides {
  domains: readonly Domain[];
  catalogs: readonly PlacedCatalog[];
  paths: SourcePaths;
  /** What this source imported last time. */
  manifest: Page[];
  /** Absent if the namespace does not exist yet. */
  replica: Replica | undefined;
}

export interface Policy {
  /** Which side wins where the files and Keyfall differ. Without one, those that both changed are conflicts. */
  winner: 'files' | 'edits' | undefined;
  /** Whether the next manifest forgets the prunable entries. */
  prune: boolean;
}

export interface Comparison {
  writes: FileEntry[];
  created: number;
  updated: number;
  unchanged: number;
  /** Edited or deleted in Keyfall, and left so. */
  kept: Address[];
  /** Imported earlier, untouched since, and no longer in the files. */
  prunable: Address[];
  conflicts: Conflict[];
  manifest: Page[];
}

/** Compares the files, the last import and the namespace, entry by entry. */
export function compare(sides: Sides, policy: Policy): Comparison {
  const { domains, catalogs, manifest } = sides;
  const result: Comparison = {
    writes: [],
    created: 0,
    updated: 0,
    unchanged: 0,
    kept: [],
    prunable: [],
    conflicts: [],
    manifest: [],
  };
  const patterns = new Map<string, PatternSides>(
    catalogs.map(({ pattern, slots, catalog }) => [
      pattern,
      { pattern, slots, entries: catalog.entries, pages: [] },
    ]),
  );
  for (const page of manifest) {
    const pattern = formatPattern(page.slots, domains);
    if (!patterns.has(pattern))
      patterns.set(pattern, { pattern, slots: page.slots, entries: new Map(), pages: [] });
    patterns.get(pattern)!.pages.push(page);
  }
  const defaults = patterns.get('*');
  if (defaults) result.unchanged += dropOutrankedDefaults(defaults, sides);
  for (const each of patterns.values()) comparePattern(each, sides, policy, result);
  return result;
}

interface PatternSides {
  pattern: string;
  slots: Slots;
  entries: ReadonlyMap<string, CatalogEntry>;
  pages: Page[];
}

/**
 * Every PO file brings its msgids as defaults, and a base file its texts. Imported alone, neither must replace
 * the defaults that came from the source language's own file. Returns how many it leaves out.
 */
function dropOutrankedDefaults(defaults: PatternSides, { catalogs, paths }: Sides): number {
  const translations = catalogs.flatMap(({ pattern, catalog }) => (pattern === '*' ? [] : catalog.files));
  const isMsgid = ({ place: { file } }: CatalogEntry): boolean =>
    /\.pot$/i.test(file) || (/\.po$/i.test(file) && translations.includes(file));
  const borrowed = defaults.pages.flatMap(({ file, keys }) => {
    if (paths.covers(file)) return [];
    const outranksBase = layoutOf({ path: file, depth: 0 }, []).locale !== undefined;
    return keys.filter((key) => {
      const entry = defaults.entries.get(key);
      return entry && (isMsgid(entry) || (entry.isBase && outranksBase));
    });
  });
  if (borrowed.length === 0) return 0;
  const entries = new Map(defaults.entries);
  for (const key of borrowed) entries.delete(key);
  defaults.entries = entries;
  return borrowed.length;
}

function comparePattern(
  { pattern, slots, entries, pages }: PatternSides,
  { paths, replica }: Sides,
  { winner, prune }: Policy,
  result: Comparison,
): void {
  const storedJson = (key: string): string | undefined => replica && jsonAt(replica, key, slots);
  const next = new PageWriter(slots);
  const imported = new Map<string, string>();
  for (const { keys, hashes } of pages) {
    for (const [index, key] of keys.entries()) imported.set(key, hashes[index]!);
  }

  const spellings = new Map<string, string>();
  for (const [key, entry] of entries) {
    const { file } = entry.place;
    if (!spellings.has(file)) spellings.set(file, paths.spell(file));
    const json = JSON.stringify(entry.value);
    const fileHash = hashOf(json);
    next.add(spellings.get(file)!, key, fileHash);

    const current = storedJson(key);
    if (current === json) {
      result.unchanged++;
      continue;
    }
    const lastHash = imported.get(key);
    const isUntouched = lastHash === (current === undefined ? undefined : hashOf(current));
    if (isUntouched || winner === 'files') {
      result.writes.push({ key, slots, pattern, entry });
      result[current === undefined ? 'created' : 'updated']++;
    } else if (lastHash === fileHash || winner === 'edits') {
      result.kept.push({ key, slots, pattern });
    } else {
      const reason = lastHash === undefined ? 'foreign' : current === undefined ? 'deleted' : 'edited';
      result.conflicts.push({ key, slots, pattern, entry, reason, stored: current });
    }
  }

  // Sorting keeps the order in which the store lists its pages from reshaping them.
  for (const { file, keys, hashes } of pages.toSorted((a, b) => (a.keys[0]! < b.keys[0]! ? -1 : 1))) {
    const isCovered = paths.covers(file);
    for (const [index, key] of keys.entries()) {
      if (entries.has(key)) continue;
      if (isCovered) {
        const current = storedJson(key);
        if (current === undefined) continue;
        const isUntouched = hashOf(current) === hashes[index];
        result[isUntouched ? 'prunable' : 'kept'].push({ key, slots, pattern });
        if (isUntouched && prune) continue;
      }
      next.add(file, key, hashes[index]!);
    }
  }
  result.manifest.push(...next.pages);
}

/** An entry that two sources have imported stays until the last of them drops it. */
export function withoutClaimed(
  prunable: readonly Address[],
  others: readonly Page[],
  domains: readonly Domain[],
): Address[] {
  const unclaimed = new Map(prunable.map((address) => [`${address.key}\0${address.pattern}`, address]));
  for (const { slots, keys } of others) {
    const pattern = formatPattern(slots, domains);
    for (const key of keys) unclaimed.delete(`${key}\0${pattern}`);
  }
  return [...unclaimed.values()];
}
