import { hash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import type { Server } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { checkSocketPath, KeyfallError } from '@keyfall/sdk/internal';
import { openNewFolders, shareWithGroup } from './group.ts';
import { tryLock } from './lock.ts';
import { bindPrivately, isListening, isSocket, removeSocket } from './socket.ts';

/** Listens on a Unix socket that only its owner and `group` can open, replacing one that a dead process left behind. */
export async function listenPrivately(server: Server, path: string, group?: string): Promise<void> {
  checkSocketPath(path);
  try {
    const firstNew = await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    if (group !== undefined) openNewFolders(dirname(path), firstNew);
    // Without the lock, two agents could both find a socket stale, and the slower would remove the other's.
    const nameHash = hash('sha256', basename(path)).slice(0, 8);
    const lock = await tryLock(join(dirname(path), `.keyfall-${nameHash}`));
    if (!lock) throw alreadyRunning(path);
    try {
      await removeStaleSocket(path);
      await bindPrivately(server, path);
      if (group === undefined) chmodSync(path, 0o600);
      else shareWithGroup(path, group);
    } finally {
      await lock.release();
    }
  } catch (cause) {
    if (cause instanceof KeyfallError) throw cause;
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `Cannot listen on ${path} (${(cause as NodeJS.ErrnoException).code}). ` +
        'Name a path in a folder that you can write to with --socket.',
      { cause },
    );
  }
}

async function removeStaleSocket(path: string): Promise<void> {
  const isOne = await isSocket(path);
  if (isOne === undefined) return;
  if (!isOne) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `${path} exists and is not a socket. Move it away, or choose another path with --socket.`,
    );
  }
  if (await isListening(path)) throw alreadyRunning(path);
  await removeSocket(path);
}

function alreadyRunning(path: string): KeyfallError {
  return new KeyfallError(
    'ALREADY_RUNNING',
    `Another agent is listening on ${path}. Stop that agent, or give this one its own --socket.`,
  );
}
