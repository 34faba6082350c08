import { captureContext, isFresh, type Query, type Replica } from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import type { Services } from './services.ts';

/** The agent's copy, without what has expired. Only a namespace that it has not heard of costs a query. */
export function readable({ follower, loader }: Services, name: string): Namespace | Promise<Namespace> {
  const namespace = follower.namespaces.get(name);
  if (!namespace) return loader.current(name).then((loaded) => loaded.withoutExpired(follower.now()));
  return namespace.withoutExpired(follower.now());
}

/** The namespace with everything that this agent has committed, even if that made it reload. */
export async function settled({ follower, loader }: Services, name: string): Promise<void> {
  while (loader.needsLoading(name) && !loader.problemOf(name)) await follower.changed.next();
}

export function isLive({ loader }: Services, { name, confirmedAt }: Namespace): boolean {
  return !loader.problemOf(name) && isFresh(confirmedAt);
}

export function queryOf(replica: Replica, resolver: unknown, changeSets?: readonly string[]): Query {
  return captureContext(replica, resolver, changeSets && { changeSets }).bind(replica);
}
