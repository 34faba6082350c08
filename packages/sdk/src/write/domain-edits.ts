import { quote } from '../model/checks.ts';
import { type Domain, domainNamed, indexOfDomain, parseDomains, parseDomainValue } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';

/** Domains that exist already stay as they are, so that a service may add its domains at every start. */
export function withDomainsAdded(
  existing: readonly Domain[],
  added: readonly Domain[],
  before?: string,
): readonly Domain[] {
  const fresh = added.filter((domain) => {
    const present = existing[indexOfDomain(existing, domain.name)];
    if (present && present.ignoreCase !== domain.ignoreCase) {
      throw new KeyfallError(
        'DOMAIN_MISMATCH',
        `The domain ${quote(domain.name)} exists ${present.ignoreCase ? 'with' : 'without'} ignoreCase, which cannot change. Add a domain with another name.`,
      );
    }
    return !present;
  });
  const place = before === undefined ? existing.length : existing.indexOf(domainNamed(existing, before));
  return parseDomains(existing.toSpliced(place, 0, ...fresh));
}

export function withParents(existing: readonly Domain[], name: string, parents: unknown): readonly Domain[] {
  const edited = domainNamed(existing, name);
  return parseDomains(existing.map((domain) => (domain === edited ? { ...domain, parents } : domain)));
}

/** `null` takes a value's parent away. The parents that are not named stay. */
export function withParentsEdited(
  existing: readonly Domain[],
  name: string,
  edits: Record<string, unknown>,
): readonly Domain[] {
  const domain = domainNamed(existing, name);
  const kept = new Map<string, unknown>(Object.entries(domain.parents));
  for (const child of Object.keys(edits)) kept.delete(parseDomainValue(domain, child));
  const added = Object.entries(edits).filter(([, parent]) => parent !== null);
  return withParents(existing, name, Object.fromEntries([...kept, ...added]));
}
