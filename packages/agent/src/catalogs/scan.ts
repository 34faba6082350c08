import { readFile } from 'node:fs/promises';
import { listFiles } from './files.ts';
import { readerOf } from './formats/index.ts';

/** The bytes of each file that an import could read, by path. */
export type Scan = ReadonlyMap<string, Buffer>;

export interface Doubt {
  /** Names the file, and what is odd about it. */
  problem: string;
  /** Whether it could be meant, and so is believed once it has lasted. */
  isPlausible: boolean;
}

const LINE_FEED = 0x0a;

/** What cannot be read is left out, and so looks missing. The import itself says why. */
export async function scanFiles(paths: readonly string[]): Promise<Scan> {
  const scan = new Map<string, Buffer>();
  for (const path of paths) {
    const { files } = await listFiles([path]).catch(() => ({ files: [] }));
    for (const { path: file } of files) {
      if (!(await readerOf(file))) continue;
      await readFile(file).then(
        (bytes) => scan.set(file, bytes),
        () => {},
      );
    }
  }
  return scan;
}

export function sameScans(a: Scan, b: Scan): boolean {
  return a.size === b.size && [...a].every(([path, bytes]) => b.get(path)?.equals(bytes));
}

/** The strongest sign that a file is on its way from one state to another. Most formats parse when cut short. */
export function findDoubt(good: Scan, now: Scan): Doubt | undefined {
  const doubts = [...good].flatMap(([path, before]) => doubtAbout(path, before, now.get(path)) ?? []);
  return doubts.find(({ isPlausible }) => !isPlausible) ?? doubts[0];
}

function doubtAbout(path: string, before: Buffer, now: Buffer | undefined): Doubt | undefined {
  if (!now) return { problem: `${path} is missing`, isPlausible: true };
  if (now.equals(before)) return undefined;
  if (isBlank(now)) return isBlank(before) ? undefined : { problem: `${path} is empty`, isPlausible: false };
  // JSON that is cut short does not parse, and the parser says where it ends.
  if (/\.(json|arb)$/i.test(path)) return undefined;
  const isStart = before.subarray(0, now.length).equals(now);
  const lostLineEnd = before.at(-1) === LINE_FEED && now.at(-1) !== LINE_FEED;
  if (isStart && lostLineEnd && !/^\r?\n/.test(before.toString('latin1', now.length, now.length + 2))) {
    return { problem: `${path} is cut off in the middle of a line`, isPlausible: false };
  }
  const isShort = isStart || lostLineEnd || countLines(now) < countLines(before);
  return isShort ? { problem: `${path} may be half written`, isPlausible: true } : undefined;
}

function isBlank(bytes: Buffer): boolean {
  return bytes.toString().trim() === '';
}

function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) lines++;
  return lines;
}
