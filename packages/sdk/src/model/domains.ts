import { checkFlag, checkOptions, checkText, isPlainObject, kindOf, quote } from './checks.ts';
import { KeyfallError } from './errors.ts';
import { LIMITS } from './limits.ts';

/** A name, or a name with settings. `parents` maps a value to its parent. */
export type DomainDefinition =
  string | { name: string; ignoreCase?: boolean; parents?: Readonly<Record<string, string>> };

export interface Domain {
  readonly name: string;
  readonly ignoreCase: boolean;
  readonly parents: Readonly<Record<string, string>>;
}

const NAME = /^[A-Za-z_][\w.-]{0,62}$/;
/** In a plain-object resolver these would not be read as domains. */
const RESERVED = ['__proto__', 'getDomainValue', 'getActiveChangeSets'];

export function parseDomains(definitions: unknown): readonly Domain[] {
  if (!Array.isArray(definitions)) {
    throw new KeyfallError(
      'INVALID_DOMAIN',
      `domains must be a list such as ['language', 'country'], but it is ${kindOf(definitions)}.`,
    );
  }
  if (definitions.length > LIMITS.domains) {
    throw new KeyfallError(
      'LIMIT_EXCEEDED',
      `A namespace has at most ${LIMITS.domains} domains, and this would have ${definitions.length}.`,
    );
  }
  const domains = definitions.map(parseDomain);
  const repeated = domains.find((domain, index) => indexOfDomain(domains, domain.name) !== index);
  if (repeated)
    throw new KeyfallError('INVALID_DOMAIN', `The domain ${quote(repeated.name)} is listed twice.`);
  if (domains.reduce((levels, domain) => levels + levelsOf(domain), 0) > LIMITS.domainLevels) throw tooDeep();
  return Object.freeze(domains);
}

function parseDomain(definition: unknown): Domain {
  const given = typeof definition === 'string' ? { name: definition } : definition;
  const {
    name,
    ignoreCase,
    parents = {},
  } = checkOptions('A domain', given, ['name', 'ignoreCase', 'parents']);
  if (typeof name !== 'string' || !NAME.test(name) || RESERVED.includes(name)) {
    throw new KeyfallError(
      'INVALID_DOMAIN',
      `${typeof name === 'string' ? quote(name) : kindOf(name)} cannot name a domain. Start with a letter, and use up to 63 letters, digits, "_", "-" and ".".`,
    );
  }
  const domain = { name, ignoreCase: checkFlag('ignoreCase', ignoreCase), parents: {} };
  return Object.freeze({ ...domain, parents: parseParents(domain, parents) });
}

function parseParents(domain: Domain, given: unknown): Domain['parents'] {
  if (!isPlainObject(given)) {
    throw new KeyfallError(
      'INVALID_DOMAIN',
      `The parents of ${domain.name} must be an object such as { AT: 'DACH' }.`,
    );
  }
  const parents = new Map<string, string>();
  for (const pair of Object.entries(given)) {
    const [child, parent] = pair.map((value) => parseDomainValue(domain, value)) as [string, string];
    if ((parents.get(child) ?? parent) !== parent) {
      throw new KeyfallError(
        'INVALID_DOMAIN',
        `The ${domain.name} ${quote(child)} has two parents. Keep one.`,
      );
    }
    parents.set(child, parent);
  }
  // Sorted, so that equal settings are equal as JSON.
  return Object.freeze(Object.fromEntries([...parents].sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** A value as it is stored in a pattern. */
export function parseDomainValue(domain: Domain, given: unknown): string {
  const isScalar = Number.isFinite(given) || typeof given === 'boolean' || typeof given === 'bigint';
  const text = isScalar ? String(given) : given;
  if (text === '*') {
    throw new KeyfallError(
      'INVALID_PATTERN',
      `"*" cannot be a value of the domain ${domain.name}. To cover every value, leave the domain out.`,
    );
  }
  const folded = domain.ignoreCase && typeof text === 'string' ? text.toLowerCase() : text;
  return checkText(`The value of the domain ${domain.name}`, folded, LIMITS.nameBytes, 'INVALID_PATTERN');
}

/** The value, then its parent, and so on. */
export function lineageOf(domain: Domain, value: string): string[] {
  const lineage = [value];
  for (let at = value; Object.hasOwn(domain.parents, at); lineage.push(at)) {
    at = domain.parents[at]!;
    if (lineage.includes(at)) {
      const cycle = [...lineage, at].map(quote).join(' → ');
      throw new KeyfallError(
        'INVALID_DOMAIN',
        `The parents of ${domain.name} form a cycle: ${cycle}. Break it.`,
      );
    }
    if (lineage.length > LIMITS.domainLevels) throw tooDeep();
  }
  return lineage;
}

export function levelsOf(domain: Domain): number {
  return Object.keys(domain.parents).reduce(
    (most, value) => Math.max(most, lineageOf(domain, value).length),
    1,
  );
}

function tooDeep(): KeyfallError {
  return new KeyfallError(
    'LIMIT_EXCEEDED',
    `A namespace's domains and their generations of parents may number ${LIMITS.domainLevels} together. Shorten the chains of parents.`,
  );
}

export function indexOfDomain(domains: readonly Domain[], name: string): number {
  return domains.findIndex((domain) => domain.name === name);
}

export function domainNamed(domains: readonly Domain[], name: string): Domain {
  const domain = domains[indexOfDomain(domains, name)];
  if (domain) return domain;
  throw new KeyfallError('UNKNOWN_DOMAIN', `${quote(name)} is not a domain. ${listDomains(domains)}`);
}

export function listDomains(domains: readonly Domain[]): string {
  if (domains.length === 0) return 'This namespace has no domains.';
  return `This namespace's domains are: ${domains.map((domain) => domain.name).join(', ')}.`;
}

export function sameDomains(a: readonly Domain[], b: readonly Domain[]): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The namespace may have more domains than a program knows, but not lack or reorder any. */
export function checkDomainsExist(
  namespace: string,
  actual: readonly Domain[],
  wanted: readonly Domain[],
): void {
  let previous = -1;
  for (const { name, ignoreCase } of wanted) {
    const index = indexOfDomain(actual, name);
    let problem: string | undefined;
    if (index < 0)
      problem = `has no domain ${quote(name)}. Add it with: keyfall namespace add-domains ${namespace} ${name}`;
    else if (index < previous)
      problem = `has ${quote(name)} in another place. List the domains in its order.`;
    else if (ignoreCase && !actual[index]!.ignoreCase)
      problem = `minds the case of ${quote(name)}. Drop ignoreCase.`;
    if (problem) {
      const names = actual.map((domain) => domain.name).join(', ');
      throw new KeyfallError(
        'DOMAIN_MISMATCH',
        `The namespace ${quote(namespace)} (${names || 'no domains'}) ${problem}`,
      );
    }
    previous = index;
  }
}
