import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { KeyfallError } from '../model/errors.ts';

/** The system silently truncates a longer path, so two different paths could name one socket. */
const MAX_PATH_BYTES = process.platform === 'linux' ? 107 : 103;

/** The absolute path of `KEYFALL_DATA_DIR`, or else of `~/.keyfall`. */
export function defaultDataDir(): string {
  return resolve(process.env.KEYFALL_DATA_DIR || join(homedir(), '.keyfall'));
}

/** The absolute path of `socket`, or else of `KEYFALL_SOCKET`, or else of `agent.sock` in the data directory. */
export function resolveSocketPath(socket?: string, dataDir?: string): string {
  const path = resolve(
    socket || process.env.KEYFALL_SOCKET || join(dataDir || defaultDataDir(), 'agent.sock'),
  );
  checkSocketPath(path);
  return path;
}

export function checkSocketPath(path: string): void {
  const bytes = Buffer.byteLength(path);
  if (bytes <= MAX_PATH_BYTES) return;
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    `The socket path ${path} is too long: it has ${bytes} bytes, and the limit is ${MAX_PATH_BYTES}. ` +
      'Choose a shorter one with KEYFALL_SOCKET, --socket or the socket option.',
  );
}
