// Which of a namespace's entries an export takes, and for which locale.
import { isDeepStrictEqual } from 'node:util';
import type { Domain, Entry, Json } from '@keyfall/sdk';
import {
  formatPattern,
  invalidArgument,
  parsePattern,
  quote,
  type Slots,
  tagOf,
} from '@keyfall/sdk/internal';
import { parseCertainLocale } from './locale.ts';

export interface Scope {
  /** The locale of the entries under `*`. Without it they are plain settings. */
  sourceLanguage?: string | undefined;
  /** Takes one partner's overrides, and not the base catalogs. */
  pattern?: string | undefined;
  locales?: readonly string[] | undefined;
  /** Takes the defaults even if `locales` lacks their language. */
  withDefaults?: boolean;
  /** Takes only the keys that begin with this, and takes it off them. */
  prefix?: string | undefined;
  /** For one of several selections, of which another may have what this one lacks. */
  mayBeEmpty?: boolean;
}

export interface Selection {
  /** By locale tag, with `''` for plain settings. */
  catalogs: Map<string, Map<string, Json>>;
  /** The tag of the defaults, unless these are overrides or settings. */
  source: string | undefined;
  leftOut: { patterns: Map<string, number>; staged: number; expiring: number };
}

export function selectEntries(entries: Iterable<Entry>, domains: readonly Domain[], scope: Scope): Selection {
  const { prefix = '' } = scope;
  const shared = parsePattern(scope.pattern ?? '*', domains);
  const isOverride = Object.keys(shared).length > 0;
  const source = isOverride || !scope.sourceLanguage ? undefined : checkedTag(scope.sourceLanguage);
  const wanted = scope.locales?.map(checkedTag);
  const selection: Selection = {
    catalogs: new Map(),
    source,
    leftOut: { patterns: new Map(), staged: 0, expiring: 0 },
  };
  const { catalogs, leftOut } = selection;
  const tags = new Map<string, string | undefined>();
  for (const { key, pattern, value, changeSet, expiresAt } of entries) {
    if (!key.startsWith(prefix)) continue;
    if (!tags.has(pattern))
      tags.set(pattern, tagFor(parsePattern(pattern, domains), shared, domains, source));
    const tag = tags.get(pattern);
    if (tag !== undefined && wanted && !wanted.includes(tag) && !(scope.withDefaults && tag === source))
      continue;
    if (changeSet !== undefined) leftOut.staged++;
    else if (tag === undefined) leftOut.patterns.set(pattern, (leftOut.patterns.get(pattern) ?? 0) + 1);
    // A file would make it permanent.
    else if (expiresAt !== undefined) leftOut.expiring++;
    else catalogs.set(tag, (catalogs.get(tag) ?? new Map()).set(key.slice(prefix.length), value));
  }
  if (scope.mayBeEmpty) return selection;
  const missing = wanted?.find((tag) => !catalogs.has(tag));
  if (missing) {
    const found = [...new Set(tags.values())].filter(Boolean).sort().join(', ') || 'none';
    throw invalidArgument(
      `There are no ${missing} entries to export. Check --locale. The locales are: ${found}.`,
    );
  }
  if (catalogs.size === 0)
    throw invalidArgument('There are no entries to export. Check the namespace, --pattern and --prefix.');
  if (!isOverride && !source && catalogs.has('') && catalogs.size > 1) {
    throw invalidArgument(
      'No import has recorded the language of the defaults. Name it, as in --source-language en.',
    );
  }
  return selection;
}

/** The file that an import would put under these slots, if there is one. */
function tagFor(
  slots: Slots,
  shared: Slots,
  domains: readonly Domain[],
  source: string | undefined,
): string | undefined {
  if (isDeepStrictEqual(slots, shared)) return source ?? '';
  const { language, country } = slots;
  const locale =
    language && parseCertainLocale(country && !shared.country ? `${language}-${country}` : language);
  if (!locale || (locale.country && !country) || tagOf(locale) === source) return undefined;
  return isDeepStrictEqual(slots, { ...parsePattern(locale, domains), ...shared })
    ? tagOf(locale)
    : undefined;
}

export function checkedTag(text: string): string {
  const locale = parseCertainLocale(text);
  if (locale) return tagOf(locale);
  throw invalidArgument(`${quote(text)} is not a locale such as en or pt_BR.`);
}

/**
 * Sorts entries by the `--pattern` that an export of each would take: what its pattern names besides the locale.
 * One folder of files can hold only one of those.
 */
export function groupByOverride(
  entries: readonly Entry[],
  domains: readonly Domain[],
  sourceLanguage: string | undefined,
): Map<string, Entry[]> {
  const overrides = new Map<string, string>();
  const overrideOf = (pattern: string): string => {
    const slots = parsePattern(pattern, domains);
    const { language: _language, country: _country, ...others } = slots;
    const source = Object.keys(others).length > 0 || !sourceLanguage ? undefined : checkedTag(sourceLanguage);
    return tagFor(slots, others, domains, source) === undefined ? pattern : formatPattern(others, domains);
  };
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    if (!overrides.has(entry.pattern)) overrides.set(entry.pattern, overrideOf(entry.pattern));
    const override = overrides.get(entry.pattern)!;
    groups.get(override)?.push(entry) ?? groups.set(override, [entry]);
  }
  return groups;
}
