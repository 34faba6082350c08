import { randomUUID } from 'node:crypto';
import { type FileHandle, mkdir, open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { KeyfallError } from '@keyfall/sdk/internal';
import { writeDump } from '../store/dump.ts';
import type { DumpContents, DumpSummary } from '../store/dump-format.ts';
import type { Services } from './services.ts';

const CHUNK_BYTES = 2 ** 19;

/** A finished dump in a file without a name, so that a slow reader holds up no database session. */
export class SpooledDump {
  readonly summary: DumpSummary;
  private readonly file: FileHandle;
  private position = 0;

  /** `released` stops the work, or frees the file. */
  static async take(services: Services, contents: DumpContents, released: AbortSignal): Promise<SpooledDump> {
    const { database, follower, dataDir } = services;
    const cannotSpool = ({ code }: NodeJS.ErrnoException): never => {
      throw new KeyfallError(
        'CACHE_FAILED',
        `The agent cannot hold the dump in ${dataDir} (${code}). Check that it may write there, and has room for a copy.`,
      );
    };
    await follower.sync();
    const file = await openUnlinked(dataDir).catch(cannotSpool);
    const close = (): Promise<void> => file.close().catch(() => {});
    try {
      const summary = await writeDump(database, contents, async (text) => {
        await file.appendFile(text).catch(cannotSpool);
        released.throwIfAborted();
      });
      released.throwIfAborted();
      released.addEventListener('abort', close);
      return new SpooledDump(summary, file);
    } catch (error) {
      await close();
      throw error;
    }
  }

  private constructor(summary: DumpSummary, file: FileHandle) {
    this.summary = summary;
    this.file = file;
  }

  /** The next bytes, or none at the end. One call at a time. */
  async read(): Promise<Buffer> {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const { bytesRead } = await this.file.read(chunk, 0, CHUNK_BYTES, this.position);
    this.position += bytesRead;
    return chunk.subarray(0, bytesRead);
  }
}

async function openUnlinked(folder: string): Promise<FileHandle> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `dump-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}
