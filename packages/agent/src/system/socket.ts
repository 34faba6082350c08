// Socket files. Node 20 keeps the outcome of the last `statSync` or `rm` in one buffer, which its module loader
// consults by mistake: after a socket or a pipe, it stops following links, and a later import fails. The calls
// here leave that buffer alone, and nothing else may look at or remove a socket.
import { once } from 'node:events';
import { lstat, unlink } from 'node:fs/promises';
import { connect, type Server } from 'node:net';

/** Listens on a socket file that is never open to other users, not even briefly. */
export async function bindPrivately(server: Server, path: string): Promise<void> {
  // The umask applies to every thread, so it leaves the owner's bits alone. `listen` binds before it returns.
  const umask = process.umask(0o077);
  try {
    server.listen({ path, exclusive: true });
  } finally {
    process.umask(umask);
  }
  await once(server, 'listening');
}

/** Resolves to nothing if there is no such file. */
export function isSocket(path: string): Promise<boolean | undefined> {
  return lstat(path).then((file) => file.isSocket(), ignoreAbsence);
}

export async function removeSocket(path: string): Promise<void> {
  await unlink(path).catch(ignoreAbsence);
}

function ignoreAbsence(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** False only when surely nobody listens: a busy or paused process still counts. */
export async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code !== 'ECONNREFUSED' && code !== 'ENOENT';
  } finally {
    socket.destroy();
  }
}
