import { once } from 'node:events';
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
