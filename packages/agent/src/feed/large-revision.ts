import { type Change, isWasteful, type Position, type Replica, runInSlices } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';
import { type ChangesPage, readChanges } from '../store/feed.ts';
import { Namespace } from './namespace.ts';

/** A delta is held whole and sent as one frame. Past this size as JSON, clients get a snapshot instead. */
const MAX_DELTA_BYTES = 24 * 2 ** 20;

/**
 * Reads a revision that is too large for a page of the feed, for a namespace that gets no other delta meanwhile.
 * Resolves to the changes if they fit a delta, or else to a successor of the namespace that has them.
 * Resolves to nothing if the log does not have them.
 */
export async function readLargeRevision(
  database: Database,
  namespace: Namespace,
  position: Position,
): Promise<Change[] | Namespace | undefined> {
  const changes: Change[] = [];
  let bytes = 0;
  let clone: Replica | undefined;
  for await (const page of pagesOf(database, position, namespace.name)) {
    if (!page) return undefined;
    changes.push(...page.changes);
    bytes += page.bytes;
    if (bytes <= MAX_DELTA_BYTES) continue;
    clone ??= await namespace.whileStill(() => namespace.replica.clone());
    await runInSlices(clone.applyInSteps(changes.splice(0), position));
  }
  if (!clone) return changes;
  const replica = isWasteful(clone) ? await runInSlices(clone.copyInSteps(clone.entries())) : clone;
  const successor = new Namespace(namespace.name, namespace.origin, position, replica);
  successor.expiredThrough = namespace.expiredThrough;
  successor.expiredAt = namespace.expiredAt;
  successor.confirmedAt = namespace.confirmedAt;
  return successor;
}

/** The database reads each page while the one before it is applied. */
async function* pagesOf(
  database: Database,
  position: Position,
  name: string,
): AsyncGenerator<ChangesPage | undefined> {
  for (
    let reading: Promise<ChangesPage | undefined> | undefined = readChanges(database, position, name);
    reading;
  ) {
    const page: ChangesPage | undefined = await reading;
    reading = page && page.next !== null ? readChanges(database, position, name, page.next) : undefined;
    // The reader may stop before it awaits this page.
    reading?.catch(() => {});
    yield page;
  }
}
