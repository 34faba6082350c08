import {
  type ErrorData,
  errorToData,
  type Head,
  isFresh,
  KeyfallError,
  steadyNow,
} from '@keyfall/sdk/internal';
import { notLoaded } from '../feed/problems.ts';
import type { Services } from './services.ts';

export interface AgentHealth {
  status: 'live' | 'stale';
  /** Why it is stale. */
  problem?: ErrorData | undefined;
  pid: number;
  /** Without the password. */
  database: string;
  storeId?: string | undefined;
  revision: number;
  /** The time since the primary last confirmed the data that is furthest behind, if it ever has. */
  lagMs?: number | undefined;
  isReadOnly: boolean;
  /** It takes no call but `status` yet. */
  isStarting: boolean;
  namespaces: { name: string; keys: number; entries: number }[];
}

export function health({ database, follower, loader, isStarting }: Services): AgentHealth {
  const namespaces = [...follower.namespaces.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  const confirmedAt = namespaces.reduce(
    (oldest, each) => Math.min(oldest, each.confirmedAt),
    follower.confirmedAt || Number.POSITIVE_INFINITY,
  );
  const lagMs =
    confirmedAt > 0 && Number.isFinite(confirmedAt) ? Math.round(steadyNow() - confirmedAt) : undefined;
  const unloaded = [...follower.catalog.keys()].filter((name) => loader.needsLoading(name));
  const isLate = follower.confirmedAt === 0 || !isFresh(confirmedAt);
  const problem =
    follower.problem ??
    unloaded.map((name) => loader.problemOf(name)).find(Boolean) ??
    (isLate && unloaded.length > 0 ? notLoaded(unloaded[0]!) : undefined) ??
    (isStarting
      ? new KeyfallError('AGENT_UNAVAILABLE', 'The agent is still starting. Try again shortly.')
      : undefined);
  return {
    status: problem || isLate ? 'stale' : 'live',
    problem: problem && errorToData(problem),
    pid: process.pid,
    database: database.description,
    storeId: follower.storeId,
    revision: namespaces.reduce(
      (newest, each) => (follower.confirmedAt ? newest : Math.max(newest, each.position.revision)),
      Math.max(0, follower.position.revision),
    ),
    lagMs,
    isReadOnly: !follower.canWrite,
    isStarting,
    namespaces: namespaces.map(({ name, replica }) => ({
      name,
      keys: replica.keys.count,
      entries: replica.entryCount,
    })),
  };
}

/** A head that tells only the time. */
export function clockHead({ follower: { clock } }: Services): Head {
  const isClockGuessed = clock.source !== 'measurement' || undefined;
  return { type: 'head', isClockGuessed, ...clock.tell() };
}
