import { checkFlag, checkOptions, checkText, isPlainObject, kindOf, quote } from './checks.ts';
import { KeyfallError } from './errors.ts';
import { LIMITS } from './limits.ts';
import { namesOf } from './members.ts';
import { runAtOnce, type Steps, sortInSteps } from './steps.ts';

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

/** What would take long to work out again from a large set of parents. */
interface Ancestry {
  ignoreCase: boolean;
  levels: number;
  /** Every child and parent, once. */
  relatives: readonly string[];
  json: string;
}

/** By the frozen `parents` of a parsed domain. */
const ancestries = new WeakMap<object, Ancestry>();

export function parseDomains(definitions: unknown): readonly Domain[] {
  return runAtOnce(parseDomainsInSteps(definitions));
}

/** Parents that have been parsed before cost nothing. */
export function* parseDomainsInSteps(definitions: unknown): Steps<readonly Domain[]> {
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
  const domains: Domain[] = [];
  for (const definition of definitions) domains.push(yield* parseDomain(definition));
  const repeated = domains.find((domain, index) => indexOfDomain(domains, domain.name) !== index);
  if (repeated)
    throw new KeyfallError('INVALID_DOMAIN', `The domain ${quote(repeated.name)} is listed twice.`);
  if (domains.reduce((levels, domain) => levels + levelsOf(domain), 0) > LIMITS.domainLevels) throw tooDeep();
  return Object.freeze(domains);
}

function* parseDomain(definition: unknown): Steps<Domain> {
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
  return Object.freeze({ ...domain, parents: yield* parseParents(domain, parents) });
}

function* parseParents(domain: Domain, given: unknown): Steps<Domain['parents']> {
  if (!isPlainObject(given)) {
    throw new KeyfallError(
      'INVALID_DOMAIN',
      `The parents of ${domain.name} must be an object such as { AT: 'DACH' }.`,
    );
  }
  if (ancestries.get(given)?.ignoreCase === domain.ignoreCase) return given as Domain['parents'];
  const parentByChild = new Map<string, string>();
  const children: string[] = [];
  for (const name of namesOf(given)) {
    const child = parseDomainValue(domain, name);
    const parent = parseDomainValue(domain, given[name]);
    if ((parentByChild.get(child) ?? parent) !== parent) {
      throw new KeyfallError(
        'INVALID_DOMAIN',
        `The ${domain.name} ${quote(child)} has two parents. Keep one.`,
      );
    }
    if (!parentByChild.has(child)) children.push(child);
    yield void parentByChild.set(child, parent);
  }

  // Sorted, so that equal settings are equal as JSON.
  const parents: Domain['parents'] = {};
  const roots = new Set<string>();
  const members: string[] = [];
  let json = '';
  const sorted = yield* sortInSteps(children, inPropertyOrder);
  for (const [index, child] of sorted.entries()) {
    const parent = parentByChild.get(child)!;
    // Each member is fixed as it comes, because freezing them all at the end would be a long step.
    Object.defineProperty(parents, child, { value: parent, enumerable: true });
    if (!parentByChild.has(parent)) roots.add(parent);
    members.push(`${index > 0 ? ',' : ''}${JSON.stringify(child)}:${JSON.stringify(parent)}`);
    // Joined a few at a time, since one join of them all would be a long step.
    if (members.length === 1024) json += members.splice(0).join('');
    yield;
  }
  Object.preventExtensions(parents);
  ancestries.set(parents, {
    ignoreCase: domain.ignoreCase,
    levels: yield* countLevels({ ...domain, parents }, sorted),
    relatives: sorted.concat([...roots]),
    json: `{${json}${members.join('')}}`,
  });
  return parents;
}

/** An object lists the names that could index an array first, by number, whenever they were added. */
function inPropertyOrder(a: string, b: string): number {
  const rankOf = (name: string): number =>
    /^(0|[1-9]\d{0,9})$/.test(name) ? Math.min(Number(name), 2 ** 32 - 1) : 2 ** 32 - 1;
  return rankOf(a) - rankOf(b) || (a < b ? -1 : 1);
}

/** The length of the longest lineage. Siblings share their parent's, which is followed only once. */
function* countLevels(domain: Domain, children: readonly string[]): Steps<number> {
  const followed = new Set<string>();
  let levels = 1;
  for (const child of children) {
    const parent = domain.parents[child]!;
    if (!followed.has(parent)) levels = Math.max(levels, lineageOf(domain, child).length);
    yield void followed.add(parent);
  }
  return levels;
}

function ancestryOf(domain: Domain): Ancestry {
  return ancestries.get(domain.parents) ?? ancestries.get(runAtOnce(parseParents(domain, domain.parents)))!;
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
    if (lineage.length > LIMITS.domainLevels) throw cycleIn(domain, lineage) ?? tooDeep();
  }
  return lineage;
}

function cycleIn(domain: Domain, lineage: readonly string[]): KeyfallError | undefined {
  const end = lineage.findIndex((value, index) => lineage.indexOf(value) < index);
  if (end < 0) return undefined;
  const cycle = lineage
    .slice(0, end + 1)
    .map(quote)
    .join(' → ');
  return new KeyfallError(
    'INVALID_DOMAIN',
    `The parents of ${domain.name} form a cycle: ${cycle}. Break it.`,
  );
}

export function levelsOf(domain: Domain): number {
  return ancestryOf(domain).levels;
}

/** Every value that has a parent or is one. */
export function relativesOf(domain: Domain): readonly string[] {
  return ancestryOf(domain).relatives;
}

/** What `JSON.stringify` gives for parsed domains, without a visit to each parent. */
export function domainsToJson(domains: readonly Domain[]): string {
  const toJson = (domain: Domain): string =>
    `{"name":"${domain.name}","ignoreCase":${domain.ignoreCase},"parents":${ancestryOf(domain).json}}`;
  return `[${domains.map(toJson).join()}]`;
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
  return a === b || domainsToJson(a) === domainsToJson(b);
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
