import { type Delta, type Position, samePosition } from '@keyfall/sdk/internal';
import { deltasByNamespace } from '../store/feed.ts';
import type { Follower } from './follower.ts';

/** Further back than this, a snapshot is quicker than the log. */
const MAX_REPLAYED_REVISIONS = 100_000;

/** Somebody who is behind the feed and wants to join it. */
export interface Latecomer {
  namespace: string;
  origin: string;
  from: Position;
  apply(delta: Delta): Promise<void> | undefined;
  /** Takes a revision that is too large for a page, while the feed goes on. Resolves to false to give up. */
  applyLarge?(position: Position): Promise<boolean>;
  /** Awaited between pages. Resolves to false to give up. */
  isReady?(): Promise<boolean>;
  /** Called at the feed's exact position, before it moves again. Returns false to decline. */
  join(): boolean;
}

/** How a page ended. A position is that of a large revision, which comes next. */
type Outcome = 'joined' | 'behind' | 'lost' | Position;

/** Replays the log for a latecomer. Resolves to false if the log cannot take it to the present. */
export async function catchUp(follower: Follower, latecomer: Latecomer): Promise<boolean> {
  const progress = { at: latecomer.from };
  if (progress.at.revision >= follower.position.revision && !samePosition(progress.at, follower.position))
    await follower.sync();
  for (;;) {
    const outcome = await follower.inTurn(() => replayPage(follower, latecomer, progress));
    if (outcome === 'joined' || outcome === 'lost') return outcome === 'joined';
    if (outcome !== 'behind') {
      if (!(await latecomer.applyLarge?.(outcome))) return false;
      progress.at = outcome;
    }
    if ((await latecomer.isReady?.()) === false) return false;
  }
}

async function replayPage(
  follower: Follower,
  latecomer: Latecomer,
  progress: { at: Position },
): Promise<Outcome> {
  const { position } = follower;
  const { namespace: name, origin } = latecomer;
  const isCompatible = follower.canReplay({ name, origin }, progress.at);
  const behind = position.revision - progress.at.revision;
  if (!isCompatible || behind > MAX_REPLAYED_REVISIONS) return 'lost';
  if (behind > 0) {
    const revisions = await follower.readAgain(name, progress.at);
    if (revisions.length === 0) return 'lost';
    for (const each of revisions) {
      const reached = { revision: each.revision, revisionId: each.revisionId };
      if (each.tooLargeFor) return reached;
      for (const delta of deltasByNamespace(each).values()) await latecomer.apply(delta);
      progress.at = reached;
    }
    if (progress.at.revision < position.revision) return 'behind';
  }
  return samePosition(progress.at, position) && latecomer.join() ? 'joined' : 'lost';
}
