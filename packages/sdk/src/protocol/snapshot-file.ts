import { hash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { KeyfallError, toKeyfallError } from '../model/errors.ts';
import { runInSlices } from '../model/steps.ts';
import type { Replica } from '../replica/replica.ts';
import { type Snapshot, type SnapshotLayout, SnapshotLoader, withLayoutJson } from '../replica/snapshot.ts';
import { encodeBytes, encodeJson, FrameReader } from './frames.ts';
import type { Cursor } from './messages.ts';

/** What a cached snapshot is of. */
export interface CacheLabel extends Cursor {
  namespace: string;
  /** When the primary last confirmed the data, in milliseconds since the epoch. */
  confirmedAt: number;
  /** How far the database's clock was ahead of the host's, when `confirmedAt` was worked out. */
  clockSkewMs?: number;
  /** The latest expiry time of any entry that was dropped by the clock. Older releases, which wiped no deleted value, left it out. */
  expiredThrough?: number;
}

/** Copies are ranked by the database's time of their confirmation, which no step of the host's clock changes. */
export function rankOfCache({ confirmedAt, clockSkewMs = 0 }: CacheLabel): number {
  return confirmedAt + clockSkewMs;
}

/** The first frame of the file. Frames of snapshot bytes follow. */
interface FileHeader<Label> {
  label: Label;
  labelChecksum: number;
  layout: SnapshotLayout;
}

export const CACHE_FILE_SUFFIX = '.snapshot';
const ABANDONED_AFTER_MS = 10 * 60_000;

/** The hash keeps `Texts` and `texts` apart on a file system that ignores case. */
export function cacheFileOf(directory: string, namespace: string): string {
  const digest = hash('sha256', namespace).slice(0, 8);
  return join(directory, `${namespace}-${digest}${CACHE_FILE_SUFFIX}`);
}

/** Replaces the file in one step. Resolves to false if it left another process's data, which was confirmed later. */
export async function writeSnapshotFile(
  path: string,
  label: CacheLabel,
  snapshot: Snapshot,
): Promise<boolean> {
  const header = withLayoutJson({ label, labelChecksum: crc32(JSON.stringify(label)) }, snapshot.layout);
  const temporary = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await removeAbandoned(path);
  try {
    const frames = [encodeJson(header), ...snapshot.pieces.flatMap(encodeBytes)];
    await writeFile(temporary, frames, { mode: 0o600, flag: 'wx', flush: true });
    const stored = await readCacheLabel(path).catch(() => undefined);
    const databaseNow = Date.now() + (label.clockSkewMs ?? 0);
    const isNewer = stored && rankOfCache(stored) > rankOfCache(label) && rankOfCache(stored) <= databaseNow;
    if (!isNewer) await rename(temporary, path);
    return !isNewer;
  } finally {
    await rm(temporary, { force: true });
  }
}

/** A process that was killed while writing leaves its temporary file behind. */
async function removeAbandoned(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.`) || !name.endsWith('.tmp')) continue;
    const file = join(dirname(path), name);
    const status = await stat(file).catch(() => undefined);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) await rm(file, { force: true });
  }
}

export async function readCacheLabel<Label extends CacheLabel>(path: string): Promise<Label | undefined> {
  for await (const frame of framesOf<Label>(path)) return checkHeader(frame).label;
  return undefined;
}

/** Resolves to nothing if there is no such file, and rejects if it cannot be trusted. */
export async function readSnapshotFile<Label extends CacheLabel>(
  path: string,
): Promise<{ label: Label; replica: Replica } | undefined> {
  try {
    let loading: { label: Label; loader: SnapshotLoader } | undefined;
    for await (const frame of framesOf<Label>(path)) {
      if (loading && Buffer.isBuffer(frame)) loading.loader.write(frame);
      else if (loading) throw new Error('It has a second header.');
      else {
        const { label, layout } = checkHeader(frame);
        loading = { label, loader: await runInSlices(SnapshotLoader.open(layout)) };
      }
    }
    if (!loading) throw new Error('It is cut short.');
    return { label: loading.label, replica: loading.loader.finish() };
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    const isFraming = cause instanceof KeyfallError && cause.code === 'PROTOCOL_ERROR';
    throw discardedCache(path, isFraming ? 'It is not a Keyfall cache.' : toKeyfallError(cause).message);
  }
}

export function discardedCache(path: string, reason: string): KeyfallError {
  return new KeyfallError('CORRUPT_SNAPSHOT', `The cache ${path} was discarded. ${reason}`);
}

async function* framesOf<Label>(path: string): AsyncGenerator<FileHeader<Label> | Buffer> {
  const reader = new FrameReader<FileHeader<Label>>();
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
    reader.push(chunk);
    for (let frame = reader.nextInSlices(); frame !== undefined; frame = reader.nextInSlices()) yield frame;
  }
  if (!reader.isBetweenFrames) throw new Error('It is cut short.');
}

function checkHeader<Label>(frame: FileHeader<Label> | Buffer): FileHeader<Label> {
  if (!Buffer.isBuffer(frame) && frame.label && frame.labelChecksum === crc32(JSON.stringify(frame.label)))
    return frame;
  throw new Error('Its header is damaged.');
}
