import type { Domain } from '@keyfall/sdk';
import {
  formatPattern,
  invalidArgument,
  KeyfallError,
  parseDomains,
  parsePattern,
  quote,
  runAtOnce,
  type Slots,
  type Translations,
  tagOf,
  toPattern,
  withDomainsAdded,
} from '@keyfall/sdk/internal';
import type { Catalog } from './catalog.ts';
import { languageCodeOf, parseLocale } from './locale.ts';

export interface ImportTarget {
  namespace: string;
  /** Absent if the import creates the namespace. */
  existing:
    | { domains: readonly Domain[]; entries: number; translations?: Translations | undefined }
    | undefined;
  addedDomains: readonly Domain[];
  sourceLanguage: string | undefined;
  /** `--pattern`. */
  pattern: string | undefined;
}

export interface PlacedCatalog {
  catalog: Catalog;
  slots: Slots;
  pattern: string;
}

export interface ImportPlan {
  /** The namespace's domains after the import. */
  domains: readonly Domain[];
  catalogs: PlacedCatalog[];
  /** What `--pattern` adds to every entry. */
  shared: Slots;
  /** Whether the entries go beside the base catalogs, and are not among them. */
  isOverride: boolean;
  /** Absent for plain settings. */
  sourceLanguage: string | undefined;
}

const LOCALE_DOMAINS = parseDomains(['language', 'country'].map((name) => ({ name, ignoreCase: true })));

/** Decides the domains, and the pattern of each catalog. */
export function planImport(catalogs: ReadonlyMap<string, Catalog>, target: ImportTarget): ImportPlan {
  const hasLocales = [...catalogs.values()].some(({ locale }) => locale);
  const domains = domainsAfter(target, hasLocales);
  const shared = parsePattern(target.pattern ?? '*', domains);
  const isOverride = Object.keys(shared).length > 0;
  const sourceLanguage = hasLocales ? findSourceLanguage(catalogs, target, isOverride) : undefined;
  const placed = new Map<string, PlacedCatalog>();
  for (const [tag, catalog] of catalogs) {
    // Under a wildcard, a partner's text in the source language would outrank every translation.
    const isDefault = tag === sourceLanguage && !isOverride;
    if (catalog.locale) checkLocaleDomains(target.namespace, domains, isDefault ? undefined : catalog);
    const slots = withLocale(shared, catalog.locale && !isDefault ? catalog : undefined, domains);
    const pattern = formatPattern(slots, domains);
    const rival = placed.get(pattern)?.catalog;
    if (rival) {
      throw invalidArgument(
        `${rival.files[0]} and ${catalog.files[0]} would both go under ${quote(pattern)}. Import them one at a time.`,
      );
    }
    placed.set(pattern, { catalog, slots, pattern });
  }
  return { domains, catalogs: [...placed.values()], shared, isOverride, sourceLanguage };
}

function domainsAfter({ existing, addedDomains }: ImportTarget, hasLocales: boolean): readonly Domain[] {
  const base = existing?.domains ?? (hasLocales ? LOCALE_DOMAINS : []);
  // A bare name accepts the domain however it treats case.
  const wanted = addedDomains.filter(({ name, ignoreCase }) => ignoreCase || !has(base, name));
  return runAtOnce(withDomainsAdded(base, wanted));
}

function withLocale(shared: Slots, catalog: Catalog | undefined, domains: readonly Domain[]): Slots {
  if (!catalog) return shared;
  const own = parsePattern(catalog.locale, domains);
  const clash = Object.keys(own).find((name) => Object.hasOwn(shared, name) && shared[name] !== own[name]);
  if (!clash) return parsePattern(toPattern({ ...shared, ...own }), domains);
  throw invalidArgument(
    `--pattern has the ${clash} ${quote(shared[clash]!)}, but ${catalog.files[0]} is for ${quote(own[clash]!)}. Write * in that slot, and each file keeps its own.`,
  );
}

/** Guessing the source could overwrite every default with another language, so it is never guessed. */
function findSourceLanguage(
  catalogs: ReadonlyMap<string, Catalog>,
  { namespace, sourceLanguage, existing }: ImportTarget,
  isOverride: boolean,
): string | undefined {
  const tags = [...catalogs.keys()].filter(Boolean);
  const found = `The files hold: ${tags.join(', ')}.`;
  const recorded = existing?.translations?.sourceLanguage;
  if (sourceLanguage === undefined) {
    if (recorded || isOverride) return recorded;
    const example = tags.find((tag) => /^en\b/.test(tag)) ?? 'en';
    throw invalidArgument(
      `Name the language that the others fall back to, as in --source-language ${example}. ${found}`,
    );
  }
  const rareLanguages = [...tags, recorded ?? ''].map(languageCodeOf);
  const locale = parseLocale(sourceLanguage, rareLanguages);
  if (!locale) {
    throw invalidArgument(
      `--source-language ${quote(sourceLanguage)} is not a locale such as en or pt_BR. ${found}`,
    );
  }
  const tag = tagOf(locale);
  if (recorded && recorded !== tag) {
    throw invalidArgument(
      `The defaults of ${quote(namespace)} are in ${recorded}, not ${tag}. Leave out --source-language, or import into a new namespace.`,
    );
  }
  const source = catalogs.get(tag);
  if (source?.entries.size || existing?.entries || isOverride) return tag;
  const problem = source ? 'has no texts' : 'matches no file';
  throw invalidArgument(
    `--source-language ${tag} ${problem}, so no key would have a default. Add its texts, or name another. ${found}`,
  );
}

/** Where a domain goes decides which entries win, so import does not pick the place of these two. */
function checkLocaleDomains(namespace: string, domains: readonly Domain[], catalog?: Catalog): void {
  const missing = Object.keys(catalog?.locale ?? { language: true }).find((name) => !has(domains, name));
  if (!missing) return;
  const next = domains[domains.findIndex(({ name }) => name === 'language') + 1];
  const need = missing === 'language' ? 'catalogs need' : `${catalog!.files[0]} needs`;
  const cure = `keyfall namespace add-domains ${namespace} ${missing}:ignoreCase${next ? ` --before ${next.name}` : ''}`;
  throw new KeyfallError(
    'DOMAIN_MISMATCH',
    `The namespace ${quote(namespace)} has no ${missing} domain, which ${need}. Import into a new namespace, or add it with: ${cure}`,
  );
}

function has(domains: readonly Domain[], name: string): boolean {
  return domains.some((domain) => domain.name === name);
}
