import { quote } from '../model/checks.ts';
import {
  type Domain,
  domainNamed,
  indexOfDomain,
  parseDomainsInSteps,
  parseDomainValue,
  relativesOf,
} from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { namesOf, rememberNames } from '../model/members.ts';
import type { Steps } from '../model/steps.ts';

type Edited = Steps<readonly Domain[]>;

/** Domains that exist already stay as they are, so that a service may add its domains at every start. */
export function withDomainsAdded(
  existing: readonly Domain[],
  added: readonly Domain[],
  before?: string,
): Edited {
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
  return parseDomainsInSteps(existing.toSpliced(place, 0, ...fresh));
}

export function withParents(existing: readonly Domain[], name: string, parents: unknown): Edited {
  const edited = domainNamed(existing, name);
  return parseDomainsInSteps(existing.map((domain) => (domain === edited ? { ...domain, parents } : domain)));
}

/** `null` takes a value's parent away. The parents that are not named stay. */
export function* withParentsEdited(
  existing: readonly Domain[],
  name: string,
  edits: Record<string, unknown>,
): Edited {
  const domain = domainNamed(existing, name);
  const parents: Record<string, unknown> = Object.create(null);
  const children: string[] = [];
  const keep = (child: string, parent: unknown): void => {
    parents[child] = parent;
    children.push(child);
  };
  const edited = new Set<string>();
  for (const child of namesOf(edits)) {
    edited.add(parseDomainValue(domain, child));
    if (edits[child] !== null) keep(child, edits[child]);
    yield;
  }
  for (const child of relativesOf(domain)) {
    if (Object.hasOwn(domain.parents, child) && !edited.has(child)) keep(child, domain.parents[child]);
    yield;
  }
  rememberNames(parents, children);
  return yield* withParents(existing, name, parents);
}
