import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { KeyfallError } from '@keyfall/sdk/internal';

export interface Skipped {
  path: string;
  reason: string;
}

export interface FoundFile {
  path: string;
  /** How many folders lie between it and the path that was given. */
  depth: number;
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EACCES: 'may not be read by this user. Check its permissions.',
  EISDIR: 'is a folder. Name a file.',
};

export async function readText(path: string): Promise<string> {
  return decode(path, await readBytes(path));
}

export function readBytes(path: string): Promise<Buffer> {
  return readFile(path).catch(failAt(path));
}

/** `declared` is the encoding that the file itself names. */
export function decode(path: string, bytes: Uint8Array, declared?: string): string {
  try {
    return new TextDecoder(declared, { fatal: true }).decode(bytes);
  } catch (cause) {
    const problem = declared
      ? `cannot be read as ${declared}, which it declares. Save it as UTF-8, and declare that.`
      : 'is not valid UTF-8. Save it as UTF-8.';
    throw new KeyfallError('INVALID_FILE', `${path} ${problem}`, { cause });
  }
}

/**
 * The given files, and those at any depth in the given folders, each once. Passing over hidden names
 * also passes over the `..data` folder behind the links of a Kubernetes volume.
 */
export async function listFiles(
  paths: readonly string[],
): Promise<{ files: FoundFile[]; skipped: Skipped[] }> {
  const files = new Map<string, FoundFile>();
  const skipped: Skipped[] = [];
  const add = (file: FoundFile): void => {
    if (!files.has(resolve(file.path))) files.set(resolve(file.path), file);
  };

  // Two links to one folder are two locales (`no` and `nb`), so only a link back up is a loop.
  async function walk(folder: string, above: readonly string[]): Promise<void> {
    const real = await realpath(folder).catch(failAt(folder));
    if (above.some((each) => join(each, sep).startsWith(join(real, sep)))) {
      skipped.push({ path: folder, reason: 'it links to a folder above it' });
      return;
    }
    for (const name of (await readdir(folder).catch(failAt(folder))).sort()) {
      if (name.startsWith('.') || name === 'node_modules') continue;
      const path = join(folder, name);
      // A dangling link matters only if it is named like a catalog, and then reading it fails.
      const kind = await stat(path).catch(() => undefined);
      if (kind?.isDirectory()) await walk(path, [...above, real]);
      else if (!kind || kind.isFile()) add({ path, depth: above.length });
      else skipped.push({ path, reason: 'it is not a regular file' });
    }
  }

  for (const path of paths) {
    if ((await stat(path).catch(failAt(path))).isDirectory()) await walk(path, []);
    else add({ path, depth: 0 });
  }
  return { files: [...files.values()], skipped };
}

function failAt(path: string): (cause: NodeJS.ErrnoException) => never {
  return (cause) => {
    const problem = FILE_PROBLEMS[cause.code ?? ''] ?? `cannot be read: ${cause.message}.`;
    throw new KeyfallError('INVALID_FILE', `${path || 'An empty path'} ${problem}`, { cause });
  };
}
