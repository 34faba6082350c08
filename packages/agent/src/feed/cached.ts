import {
  type CacheLabel,
  type DatabaseClock,
  fromHostTime,
  type Replica,
  steadyNow,
  toHostTime,
} from '@keyfall/sdk/internal';
import { Namespace } from './namespace.ts';

/** What the disk cache must know of a namespace, beside its snapshot. */
export function labelOf(
  { name, cursor, confirmedAt, expiredThrough }: Namespace,
  clock: DatabaseClock,
): CacheLabel {
  return {
    ...cursor,
    namespace: name,
    confirmedAt: confirmedAt && toHostTime(confirmedAt),
    clockSkewMs: clock.skewMs,
    expiredThrough,
  };
}

/** Until the database answers, its clock is taken to be as far from the host's as when the cache was saved. */
export function namespaceFromCache(label: CacheLabel, replica: Replica, clock: DatabaseClock): Namespace {
  const { revision, revisionId } = label;
  const namespace = new Namespace(label.namespace, label.origin, { revision, revisionId }, replica);
  namespace.confirmedAt = label.confirmedAt && Math.min(steadyNow(), fromHostTime(label.confirmedAt));
  namespace.expiredThrough = label.expiredThrough ?? 0;
  clock.guess(label.clockSkewMs ?? 0);
  return namespace;
}
