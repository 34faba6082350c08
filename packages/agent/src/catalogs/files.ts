import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { KeyfallError } from '@keyfall/sdk/internal';

export interface Skipped {
  path: string;
  reason: string;
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EACCES: 'may not be read by this user. Check its permissions.',
  EISDIR: 'is a folder. Name a file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'is not valid UTF-8. Save it as UTF-8.',
};

export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** The given files, and the visible files directly inside the given folders, each once. */
export async function listFiles(paths: readonly string[]): Promise<{ files: string[]; skipped: Skipped[] }> {
  const files = new Map<string, string>();
  const skipped: Skipped[] = [];
  for (const path of paths) {
    if (!(await isFolder(path))) {
      files.set(resolve(path), path);
      continue;
    }
    const names = await readdir(path).catch((error: unknown) => Promise.reject(unreadable(path, error)));
    for (const name of names.filter((each) => !each.startsWith('.')).sort()) {
      const inner = join(path, name);
      // A dangling link matters only if it is named like a catalog, and then reading it fails.
      if (await isFolder(inner).catch(() => false)) skipped.push({ path: inner, reason: 'it is a folder' });
      else files.set(resolve(inner), inner);
    }
  }
  return { files: [...files.values()], skipped };
}

async function isFolder(path: string): Promise<boolean> {
  try {
    return (await stat(path)).isDirectory();
  } catch (error) {
    throw unreadable(path, error);
  }
}

function unreadable(path: string, cause: unknown): KeyfallError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const problem = FILE_PROBLEMS[code] ?? `cannot be read: ${message}.`;
  return new KeyfallError('INVALID_FILE', `${path || 'An empty path'} ${problem}`, { cause });
}
