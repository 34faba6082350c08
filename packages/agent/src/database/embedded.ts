import { once } from 'node:events';
import { mkdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { KeyfallError } from '@keyfall/sdk/internal';
import { type Lock, tryLock } from '../system/lock.ts';
import type { Database } from './database.ts';
import { EmbeddedClient } from './embedded-client.ts';
import type { ThreadData } from './embedded-messages.ts';
import { unavailable } from './errors.ts';

const STOP_TIMEOUT_MS = 3_000;
/** That of the pinned PGlite. Postgres opens only the directories of its own major version. */
const POSTGRES_MAJOR = 19;

/** A thread needs built JavaScript, even when tests load this file as source. */
const THREAD_URL = new URL(
  import.meta.url.endsWith('.ts') ? '../../dist/pglite-thread.js' : './pglite-thread.js',
  import.meta.url,
);

/** The client that owns the thread and the data directory. */
class EmbeddedDatabase extends EmbeddedClient {
  readonly #thread: Worker;
  readonly #exited: Promise<unknown>;
  readonly #lock: Lock;
  #closed?: Promise<void>;

  constructor(directory: string, lock: Lock) {
    const { port1, port2 } = new MessageChannel();
    super(port1, `embedded Postgres in ${directory}`);
    this.#lock = lock;
    this.#thread = startThread(directory, port2);
    this.#exited = new Promise((resolve) => this.#thread.once('exit', resolve));
  }

  async started(): Promise<void> {
    const exitedEarly = this.#exited.then(() => Promise.reject(new Error('Postgres stopped while starting')));
    await Promise.race([once(this.#thread, 'message'), exitedEarly]);
  }

  override close(): Promise<void> {
    this.#closed ??= this.#stop();
    return this.#closed;
  }

  async #stop(): Promise<void> {
    await super.close();
    // Cutting the thread short loses nothing: the next start replays the write-ahead log.
    const timer = setTimeout(() => this.#thread.terminate(), STOP_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(timer);
    await this.#lock.release();
  }
}

function startThread(directory: string, port: MessagePort): Worker {
  const workerData: ThreadData = { directory, port };
  const thread = new Worker(THREAD_URL, { workerData, transferList: [port], execArgv: [] });
  // Callers learn of a crash from their ports, which close with the thread.
  return thread.on('error', () => {});
}

export async function openEmbedded(dataDir: string): Promise<Database> {
  const directory = resolve(dataDir, 'postgres');
  await checkMajorVersion(directory);
  const database = new EmbeddedDatabase(directory, await lockDataDir(resolve(dataDir)));
  try {
    await database.started();
    return database;
  } catch (error) {
    await database.close();
    throw unavailable(
      `Cannot open the embedded database in ${directory}: ${(error as Error).message}. ` +
        'Check its permissions and the free disk space, restore it from a backup, or choose another --data-dir.',
      false,
    );
  }
}

async function checkMajorVersion(directory: string): Promise<void> {
  // Opening the directory reports a file that is unreadable or damaged.
  const major = Number(await readFile(join(directory, 'PG_VERSION'), 'utf8').catch(() => ''));
  if (!major || major === POSTGRES_MAJOR) return;
  const cure =
    major > POSTGRES_MAJOR
      ? 'Upgrade Keyfall to the release that wrote it.'
      : 'Run "keyfall dump" with the release that wrote it, then start this one with a new --data-dir and run "keyfall restore".';
  throw new KeyfallError(
    'DATABASE_ERROR',
    `The embedded database in ${directory} was written by Postgres ${major}, and this release has ${POSTGRES_MAJOR}. It is unchanged. ${cure}`,
  );
}

async function lockDataDir(dataDir: string): Promise<Lock> {
  const lock = await mkdir(dataDir, { recursive: true, mode: 0o700 })
    .then(() => tryLock(join(dataDir, 'postgres.lock')))
    .catch((cause: Error) => {
      const message = `Cannot use the data directory ${dataDir}: ${cause.message}.`;
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `${message} Name a folder that you can write to with --data-dir.`,
        { cause },
      );
    });
  if (lock) return lock;
  throw new KeyfallError(
    'ALREADY_RUNNING',
    `Another agent is using the data directory ${dataDir}. Stop that agent, or give this one its own --data-dir.`,
  );
}
