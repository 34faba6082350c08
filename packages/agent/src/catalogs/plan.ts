import type { BatchOperation, Domain } from '@keyfall/sdk';
import {
  formatPattern,
  KeyfallError,
  parseDomains,
  parsePattern,
  quote,
  tagOf,
  withDomainsAdded,
} from '@keyfall/sdk/internal';
import type { Catalog } from './catalog.ts';
import { parseLocale } from './locale.ts';

export interface ImportTarget {
  namespace: string;
  /** Absent if the import creates the namespace. */
  existing: { domains: readonly Domain[]; entries: number } | undefined;
  addedDomains: readonly Domain[];
  sourceLanguage: string | undefined;
}

export interface ImportPlan {
  /** The namespace's domains after the import. */
  domains: readonly Domain[];
  catalogs: { catalog: Catalog; pattern: string }[];
  /** Whether the source language has texts in this import. */
  hasDefaults: boolean;
}

const LOCALE_DOMAINS = parseDomains(['language', 'country'].map((name) => ({ name, ignoreCase: true })));
const PART_ENTRIES = 5000;
const PART_CHARACTERS = 2_000_000;

/** Decides the domains, and the pattern of each catalog. */
export function planImport(catalogs: ReadonlyMap<string, Catalog>, target: ImportTarget): ImportPlan {
  const domains = domainsAfter(target);
  const source = findSource(catalogs, target);
  const placed = [...catalogs.values()].map((catalog) => {
    checkLocaleDomains(target.namespace, domains, catalog === source ? undefined : catalog);
    const pattern =
      catalog === source ? '*' : formatPattern(parsePattern(catalog.locale ?? '*', domains), domains);
    return { catalog, pattern };
  });
  return { domains, catalogs: placed, hasDefaults: Boolean(source?.entries.size) };
}

/** The plan's entries, in pieces that the agent can check without holding up its other clients. */
export function* partsOf(plan: ImportPlan): Generator<BatchOperation[]> {
  let part: BatchOperation[] = [];
  let characters = 0;
  for (const { catalog, pattern } of plan.catalogs) {
    for (const [key, { value, size }] of catalog.entries) {
      if (part.length >= PART_ENTRIES || characters >= PART_CHARACTERS) {
        yield part;
        part = [];
        characters = 0;
      }
      part.push({ op: 'set', key, value, pattern });
      characters += key.length + size;
    }
  }
  if (part.length > 0) yield part;
}

function domainsAfter({ existing, addedDomains }: ImportTarget): readonly Domain[] {
  const base = existing?.domains ?? LOCALE_DOMAINS;
  // A bare name accepts the domain however it treats case.
  const wanted = addedDomains.filter(({ name, ignoreCase }) => ignoreCase || !has(base, name));
  return withDomainsAdded(base, wanted);
}

/** Guessing the source could overwrite every default with another language, so it is never guessed. */
function findSource(
  catalogs: ReadonlyMap<string, Catalog>,
  { sourceLanguage, existing }: ImportTarget,
): Catalog | undefined {
  const found = `The files hold: ${[...catalogs.keys()].join(', ')}.`;
  if (sourceLanguage === undefined) {
    const example = [...catalogs.keys()].find((tag) => /^en\b/.test(tag)) ?? 'en';
    throw invalid(
      `Name the language that the others fall back to, as in --source-language ${example}. ${found}`,
    );
  }
  const rareLanguages = [...catalogs.values()].flatMap(({ locale }) => locale?.language.split('-')[0] ?? []);
  const locale = parseLocale(sourceLanguage, rareLanguages);
  if (!locale) {
    throw invalid(`--source-language ${quote(sourceLanguage)} is not a locale such as en or pt_BR. ${found}`);
  }
  const source = catalogs.get(tagOf(locale));
  if (source?.entries.size || existing?.entries) return source;
  const problem = source ? 'has no texts' : 'matches no file';
  throw invalid(
    `--source-language ${tagOf(locale)} ${problem}, so no key would have a default. Add its texts, or name another. ${found}`,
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

function invalid(message: string): KeyfallError {
  return new KeyfallError('INVALID_ARGUMENT', message);
}
