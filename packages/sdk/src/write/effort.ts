// How much time a write gets on top of its timeout. A short request may make the store work on much.
import { exactly, type Glob, parseGlob } from '../model/glob.ts';
import { bulkTimeMs } from '../model/limits.ts';
import type { Replica } from '../replica/replica.ts';
import type { EntryIndex } from '../trie/layout.ts';
import type { Write } from './operations.ts';

const MS_PER_STORED_MIB = 200;
/** Loading an entry again takes a fraction of the time that writing it does. */
const RELOAD_SPEEDUP = 10;
/** Counting more would hold the thread up, so the whole namespace then stands in for them. */
const MAX_COUNTED_ENTRIES = 10_000;

export function extraTimeMs(write: Write, replica: Replica): number {
  switch (write.op) {
    case 'deleteKey':
      return timeFor(replica, entriesUnder(replica, exactly(write.key)));
    case 'deleteAll':
      return timeFor(replica, entriesUnder(replica, parseGlob(write.glob)));
    case 'publishChangeSet':
    case 'deleteChangeSet':
      return timeFor(replica, entriesStagedIn(replica, write.name));
    case 'addDomains':
    case 'setParents':
    case 'editParents':
      return Math.floor(timeFor(replica, undefined) / RELOAD_SPEEDUP);
    default:
      return 0;
  }
}

/** Without a list, for all entries. */
function timeFor(replica: Replica, entries: readonly EntryIndex[] | undefined): number {
  const bytes = entries
    ? entries.reduce((sum, entry) => sum + replica.records.jsonBytesOf(entry), 0)
    : replica.memory.sections.reduce((sum, { length }) => sum + 4 * length, 0);
  return (
    bulkTimeMs(entries?.length ?? replica.entryCount) + Math.floor((bytes / 2 ** 20) * MS_PER_STORED_MIB)
  );
}

function entriesUnder(replica: Replica, glob: Glob): EntryIndex[] | undefined {
  const entries: EntryIndex[] = [];
  let count = 0;
  replica.scanKeys(glob, (_key, keyId) => {
    count += replica.keys.referencesTo(keyId);
    return count <= MAX_COUNTED_ENTRIES && entries.push(...replica.entriesOf(keyId)) > 0;
  });
  return count <= MAX_COUNTED_ENTRIES ? entries : undefined;
}

function entriesStagedIn(replica: Replica, name: string): EntryIndex[] | undefined {
  const { values } = replica.paths.changeSets;
  const id = values.find(name);
  return id !== 0 && values.referencesTo(id) > MAX_COUNTED_ENTRIES
    ? undefined
    : replica.entriesStagedIn(name);
}
