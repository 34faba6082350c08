import { kindOf } from '../model/checks.ts';
import type { Domain } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { checkSlotCount, splitSlots } from '../model/patterns.ts';

/**
 * As a domain's value: if nothing else matches, lets any value of that domain match.
 * It is a registered symbol, so that the ES module and the CommonJS build have the same one.
 */
export const IGNORE = Symbol.for('keyfall.ignore') as Ignore;

/** A `unique symbol` would differ between the two builds' declarations, and widen to `symbol` in an object. */
type Ignore = symbol & { readonly '~keyfall': 'ignore' };

/** `null`, `undefined` and `""` all mean not given. */
export type DomainValue = string | number | boolean | bigint | null | undefined | Ignore;

/** The test of the type spares strings a slow comparison of mixed types. */
export function isIgnore(value: unknown): boolean {
  return typeof value === 'symbol' && value === IGNORE;
}

export interface DomainResolver {
  getDomainValue(domain: string): DomainValue;
  getActiveChangeSets?(): Iterable<string> | null | undefined;
}

/** A domain resolver, or a plain object of domain values. */
export type Resolver = DomainResolver | Readonly<Record<string, DomainValue>> | (object & { length?: never });

export class MapBackedDomainResolver implements DomainResolver {
  private readonly values = new Map<string, DomainValue>();
  private readonly changeSets: string[] = [];

  set(domain: string, value: DomainValue): this {
    this.values.set(domain, value);
    return this;
  }

  /** If nothing else matches, lets any value of this domain match. */
  ignore(domain: string): this {
    return this.set(domain, IGNORE);
  }

  addActiveChangeSets(...names: string[]): this {
    this.changeSets.push(...toChangeSetNames(names));
    return this;
  }

  getDomainValue(domain: string): DomainValue {
    return this.values.get(domain);
  }

  getActiveChangeSets(): readonly string[] {
    return this.changeSets;
  }
}

/** Reads text such as `en|UK||7`, where an empty slot ignores its domain. */
export function parseQuery(text: unknown, domains: readonly Domain[]): MapBackedDomainResolver {
  if (typeof text !== 'string') {
    throw new KeyfallError(
      'INVALID_RESOLVER',
      `resolverFor takes text such as "de|CH", not ${kindOf(text)}.`,
    );
  }
  const slots = splitSlots(text, false);
  if (slots.length > domains.length && slots.at(-1) === '') slots.pop();
  checkSlotCount('query', text, slots.length, domains);
  const resolver = new MapBackedDomainResolver();
  for (const [index, value] of slots.entries()) {
    const { name } = domains[index]!;
    if (value === '') resolver.ignore(name);
    else resolver.set(name, value);
  }
  return resolver;
}

export const NO_CHANGE_SETS: readonly string[] = [];

export function toChangeSetNames(names: unknown): readonly string[] {
  if (names === undefined || names === null) return NO_CHANGE_SETS;
  const isList = typeof names === 'object' && Symbol.iterator in names;
  const list: unknown[] = Array.isArray(names) ? names : isList ? [...(names as Iterable<unknown>)] : [];
  if (isList && list.every(isString)) return list;
  throw new KeyfallError(
    'INVALID_RESOLVER',
    "Active change sets must be a list of names, such as ['redesign'].",
  );
}

function isString(value: unknown): value is string {
  return typeof value === 'string';
}

/** Throws for the things that people pass by mistake, which would otherwise match only defaults. */
export function checkResolver(resolver: unknown): void {
  let cure: string;
  if (typeof resolver !== 'object' || resolver === null) {
    cure =
      'For a default, call get(key, defaultValue, resolver). For text such as "de|CH", use resolverFor(text).';
  } else if (Array.isArray(resolver) || resolver instanceof Set) {
    cure = 'Name each domain.';
  } else if (resolver instanceof Map || resolver instanceof URLSearchParams) {
    cure = 'Convert it with Object.fromEntries().';
  } else if (typeof (resolver as PromiseLike<unknown>).then === 'function') {
    cure = 'Await it first.';
  } else {
    return;
  }
  throw new KeyfallError(
    'INVALID_RESOLVER',
    `A resolver is a plain object such as { language: 'de' }, or has getDomainValue(domain), but this is ${kindOf(resolver)}. ${cure}`,
  );
}
