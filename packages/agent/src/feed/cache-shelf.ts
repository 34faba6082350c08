// The disk caches of databases that the agent used before, each in a folder beside the current files.
// A URL may have been mistyped, and the right one may come back while its database is down.
import { hash } from 'node:crypto';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const PREFIX = 'earlier-';
const MAX_DATABASES = 3;
const KEPT_FOR_MS = 7 * 86_400_000;
/** Far longer than writing a snapshot takes. */
const DRAFT_KEPT_FOR_MS = 3_600_000;

function shelfOf(directory: string, database: string): string {
  return join(directory, PREFIX + hash('sha256', database).slice(0, 16));
}

export async function shelve(file: string, database: string): Promise<void> {
  const shelf = shelfOf(dirname(file), database);
  await mkdir(shelf, { recursive: true, mode: 0o700 });
  await rename(file, join(shelf, basename(file)));
}

/** Brings a database's files back, if it has any. A file that is still in their place is the newer one. */
export async function unshelve(directory: string, database: string): Promise<void> {
  const shelf = shelfOf(directory, database);
  const present = await readdir(directory);
  if (!present.includes(basename(shelf))) return;
  for (const name of await readdir(shelf))
    if (!present.includes(name)) await rename(join(shelf, name), join(directory, name));
  await rm(shelf, { recursive: true });
}

/** Removes the older shelves, and the drafts of files that a killed agent was writing. */
export async function removeLeftovers(directory: string): Promise<void> {
  const names = (await readdir(directory)).filter((name) => name.startsWith(PREFIX) || name.endsWith('.tmp'));
  const found = await Promise.all(
    names.map(async (name) => {
      const status = await stat(join(directory, name));
      return { name, isShelf: status.isDirectory(), ageMs: Date.now() - status.mtimeMs };
    }),
  );
  let shelves = 0;
  for (const { name, isShelf, ageMs } of found.sort((a, b) => a.ageMs - b.ageMs)) {
    const isOfUse = isShelf
      ? ++shelves <= MAX_DATABASES && ageMs < KEPT_FOR_MS
      : !name.endsWith('.tmp') || ageMs < DRAFT_KEPT_FOR_MS;
    if (!isOfUse) await rm(join(directory, name), { recursive: true, force: true });
  }
}
