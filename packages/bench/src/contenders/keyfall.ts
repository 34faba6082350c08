import { inMemory, type KeyValueResolver, MapBackedDomainResolver, type Resolver } from '@keyfall/sdk';
import type { Context, Read, Slots, Workload } from '../workload/workload.ts';

export function patternText(slots: Slots): string {
  return slots.map((slot) => slot ?? '*').join('|');
}

export function load({ domains, entriesByKey }: Workload, { ignoreCase = false } = {}): KeyValueResolver {
  return inMemory({
    domains: domains.map((name) => ({ name, ignoreCase })),
    entries: [...entriesByKey.values()]
      .flat()
      .map(({ key, slots, value }) => ({ key, pattern: patternText(slots), value })),
  });
}

export function mapBacked(context: Context): Resolver {
  const resolver = new MapBackedDomainResolver();
  for (const [domain, value] of Object.entries(context)) resolver.set(domain, value);
  return resolver;
}

export function readByGet(keyfall: KeyValueResolver, resolvers: Resolver[]): Read {
  return (key, context) => keyfall.get(key, resolvers[context]);
}

export function readByView(keyfall: KeyValueResolver, resolvers: Resolver[]): Read {
  const views = resolvers.map((resolver) => keyfall.view(resolver));
  return (key, context) => views[context]!.get(key);
}
