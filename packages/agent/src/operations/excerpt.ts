import { copyReplica, encodeSnapshot, type Glob, type Replica, type Steps } from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { isLive, settled } from './reads.ts';
import type { Services } from './services.ts';

/** Copying a whole replica is quicker than compiling more entries than this. */
const MAX_EXCERPT_ENTRIES = 5000;

/** The entries under a glob, or those of a change set with the live ones that they replace. Neither means none. */
export interface Scope {
  glob?: Glob | undefined;
  changeSet?: string | undefined;
}

export interface Freshness {
  isLive: boolean;
  /** Why not. */
  reason?: string | undefined;
}

/**
 * A snapshot that has at least the entries in a scope, so that a command on one key need not load a namespace.
 * Unless it must be current, an outage gets the last known data.
 */
export async function takeExcerpt(
  services: Services,
  name: string,
  scope: Scope,
  mustBeCurrent: boolean,
): Promise<Freshness & { frames: Uint8Array[] }> {
  const { follower, loader } = services;
  await (mustBeCurrent ? follower.syncWithRetry() : follower.syncIfPrompt());
  // Only a read that succeeds can show that a namespace is missing.
  if (!follower.problem && !follower.catalog.has(name)) await follower.sync();
  await settled(services, name);
  const problem = loader.problemOf(name);
  if (problem && mustBeCurrent) throw problem;
  const namespace = loader.require(name).withoutExpired(follower.now());
  return {
    frames: await namespace.whileStill(() => framesOf(namespace, scope)),
    isLive: isLive(services, namespace),
    reason: problem?.message,
  };
}

function* framesOf({ replica, cursor }: Namespace, scope: Scope): Steps<Uint8Array[]> {
  const entries = entriesIn(replica, scope);
  return encodeSnapshot(cursor, yield* copyReplica(entries ? yield* replica.copyInSteps(entries) : replica));
}

/** Nothing if they are too many. */
function entriesIn(replica: Replica, { glob, changeSet }: Scope): number[] | undefined {
  const entries: number[] = [];
  let count = 0;
  if (glob) {
    replica.scanKeys(glob, (_key, keyId) => {
      count += replica.keys.referencesTo(keyId);
      if (count > MAX_EXCERPT_ENTRIES) return false;
      entries.push(...replica.entriesOf(keyId));
      return true;
    });
  }
  const staged = changeSet === undefined ? [] : replica.entriesStagedIn(changeSet);
  if (count + 2 * staged.length > MAX_EXCERPT_ENTRIES) return undefined;
  for (const entry of staged) {
    const live = replica.find({ ...replica.addressOf(entry), changeSet: undefined });
    entries.push(entry, ...(live === 0 ? [] : [live]));
  }
  return entries;
}
