import { randomBytes, randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { createServer } from 'node:net';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bindPrivately, isListening, removeSocket } from './socket.ts';

export interface Lock {
  release(): Promise<void>;
}

const ATTEMPTS = 8;
/** Leaves room for a claim's name within the 103 bytes of a socket path. */
const LONGEST_DIRECT_FOLDER_BYTES = 60;

/**
 * Takes a lock that dies with the process, or returns nothing if another process holds it.
 *
 * Each contender listens on a socket of its own, `<path>.<random>`, and only then looks for the others. Of two
 * contenders, the later one always sees the earlier. No name is used twice, so removing a dead claim can never
 * remove its successor. The last part of `path` must be at most 24 bytes.
 */
export function tryLock(path: string): Promise<Lock | undefined> {
  const folder = resolve(dirname(path));
  return withShortPath(folder, async (shortFolder) => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      // Contenders that saw each other have all withdrawn, and must not meet again.
      if (attempt > 0) await sleep(randomInt(10, 100 * attempt));
      const lock = await claim(folder, shortFolder, `${basename(path)}.`);
      if (lock) return lock;
    }
    return undefined;
  });
}

async function claim(folder: string, shortFolder: string, prefix: string): Promise<Lock | undefined> {
  const name = prefix + randomBytes(8).toString('hex');
  const server = createServer((socket) => socket.destroy()).unref();
  await bindPrivately(server, join(shortFolder, name));
  const release = async () => {
    server.close();
    await removeSocket(join(folder, name));
  };
  let held = false;
  try {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (entry.name === name || !entry.name.startsWith(prefix) || !entry.isSocket()) continue;
      if (await isListening(join(shortFolder, entry.name))) return undefined;
      await removeSocket(join(folder, entry.name));
    }
    // A rival may have taken this claim for dead, in the instant between its bind and its listen.
    held = existsSync(join(folder, name));
    return held ? { release } : undefined;
  } finally {
    if (!held) await release();
  }
}

/** Reaches a folder whose path is too long for sockets through a temporary link. */
async function withShortPath<Result>(
  folder: string,
  work: (path: string) => Promise<Result>,
): Promise<Result> {
  if (Buffer.byteLength(folder) <= LONGEST_DIRECT_FOLDER_BYTES) return work(folder);
  // TMPDIR may itself be long.
  const temporary = await mkdtemp('/tmp/keyfall-link-');
  try {
    await symlink(folder, join(temporary, 'to'));
    return await work(join(temporary, 'to'));
  } finally {
    await rm(temporary, { recursive: true });
  }
}
