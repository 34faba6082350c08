import { quote } from '../model/checks.ts';
import { type Domain, domainNamed, indexOfDomain, parseDomains } from '../model/domains.ts';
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
