import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { KeyfallError } from '@keyfall/sdk/internal';
import type { OutputFile } from './formats/format.ts';

export async function existingFiles(folder: string, files: readonly OutputFile[]): Promise<string[]> {
  const paths = files.map(({ path }) => join(folder, path));
  const found = await Promise.all(paths.map((path) => lstat(path).catch(() => undefined)));
  const blocked = paths.find((_, index) => found[index]?.isDirectory());
  if (blocked)
    throw new KeyfallError('INVALID_FILE', `${blocked} is a folder. Move it, or export elsewhere.`);
  return paths.filter((_, index) => found[index]);
}

export async function otherFilesIn(folders: readonly string[], paths: readonly string[]): Promise<string[]> {
  const known = new Set(paths);
  const others: string[] = [];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      if (entry.isFile() && !entry.name.startsWith('.') && !known.has(path)) others.push(path);
    }
  }
  return others;
}

/** No file is replaced until all are written, so a full disk spoils none, and a watcher sees none half done. */
export async function writeFiles(folder: string, files: readonly OutputFile[]): Promise<void> {
  const drafts = files.map(({ path, text }) => {
    const target = join(folder, path);
    return { target, text, draft: join(dirname(target), `.keyfall-export-${randomUUID()}`) };
  });
  try {
    for (const { draft, text } of drafts) {
      await mkdir(dirname(draft), { recursive: true });
      await writeFile(draft, text, { flag: 'wx' });
    }
    for (const { draft, target } of drafts) await rename(draft, target);
  } catch (cause) {
    await Promise.allSettled(drafts.map(({ draft }) => rm(draft)));
    const { code, message } = cause as NodeJS.ErrnoException;
    const cure = 'Check that it is a folder, its permissions and the free space.';
    throw new KeyfallError('INVALID_FILE', `Cannot write to ${folder} (${code ?? message}). ${cure}`, {
      cause,
    });
  }
}
