import { existsSync, statSync } from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { checkNote, KeyfallError } from '@keyfall/sdk/internal';

const MAX_NAME_BYTES = 1024;

/** An import's paths, spelled so that they are the same on every machine and in every checkout. */
export class SourcePaths {
  /** The folder that holds all of them. */
  readonly folder: string;
  private readonly base: string;
  private readonly given: string[];
  private readonly skipped: string[];

  constructor(paths: readonly string[], skipped: readonly string[]) {
    // A plain stat of a pipe would break later imports; see system/socket.ts.
    const folders = paths.map((path) =>
      resolve(statSync(path, { bigint: true }).isDirectory() ? path : dirname(path)),
    );
    const folder = commonFolder(folders, dirname, sep);
    this.base = baseOf(folder);
    this.folder = this.spell(folder);
    this.given = paths.map((path) => this.spell(path));
    this.skipped = skipped.map((path) => this.spell(path));
  }

  spell(path: string): string {
    return relative(this.base, resolve(path)).replaceAll(sep, '/') || '.';
  }

  /** Whether the import has read this file, or would have if it still existed. */
  covers(file: string): boolean {
    const holds = (path: string): boolean => isWithin(file, path);
    return this.given.some(holds) && !this.skipped.some(holds);
  }

  /** A part of a folder that was imported before belongs to that folder's source. */
  sourceAmong(known: readonly string[]): string {
    const around = known.filter((name) => isWithin(this.folder, name));
    return around.sort((a, b) => b.length - a.length)[0] ?? this.folder;
  }
}

export function checkSourceName(name: unknown): string {
  const text = checkNote("The source's name", name);
  if (text && Buffer.byteLength(text) <= MAX_NAME_BYTES) return text;
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    "A source's name takes 1 to 1,024 bytes. Give another with --source.",
  );
}

/** Takes files as `SourcePaths` spells them. */
export function folderOfAll(files: readonly string[]): string {
  return commonFolder(files.map(posix.dirname), posix.dirname, '/');
}

/** The root of the Git checkout, or else the working directory if it is above, or else the parent. */
function baseOf(folder: string): string {
  for (let above = folder; above !== dirname(above); above = dirname(above)) {
    if (existsSync(join(above, '.git'))) return above;
  }
  return isWithin(dirname(folder), process.cwd(), sep) ? process.cwd() : dirname(folder);
}

function commonFolder(folders: readonly string[], parentOf: (path: string) => string, slash: string): string {
  let common = folders[0]!;
  while (common !== parentOf(common) && !folders.every((each) => isWithin(each, common, slash))) {
    common = parentOf(common);
  }
  return common;
}

function isWithin(path: string, folder: string, slash = '/'): boolean {
  return (
    folder === '.' || path === folder || path.startsWith(folder.endsWith(slash) ? folder : folder + slash)
  );
}
