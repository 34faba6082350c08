import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ROOT } from './agent.ts';

const execute = promisify(execFile);

/** The commit of the last release, whose stores, dumps, agents and SDK must keep working. */
const RELEASE = '7dee1d5';
const CACHE = join(ROOT, 'node_modules/.cache');

const RELEASE_ROOT = join(CACHE, `keyfall-${RELEASE}`);

export const RELEASED_CLI: string = join(RELEASE_ROOT, 'packages/agent/bin/keyfall.js');

/** A source archive or a shallow clone lacks the commit. */
export const hasRelease: boolean = await execute('git', ['cat-file', '-e', `${RELEASE}^{commit}`], {
  cwd: ROOT,
}).then(
  () => true,
  () => false,
);

/** Builds the release from git, with its own dependencies, unless an earlier run has. */
export async function buildRelease(): Promise<void> {
  if (existsSync(RELEASE_ROOT)) return;
  mkdirSync(CACHE, { recursive: true });
  // Built under another name, so that the folder is either whole or absent.
  const draft = mkdtempSync(`${RELEASE_ROOT}.`);
  try {
    await execute('git', ['archive', '--output', join(draft, 'source.tar'), RELEASE], { cwd: ROOT });
    await execute('tar', ['-xf', 'source.tar'], { cwd: draft });
    await execute('npm', ['run', '-s', 'build'], { cwd: draft });
    renameSync(draft, RELEASE_ROOT);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

export function releasedSdk(): Promise<typeof import('@keyfall/sdk')> {
  return import(pathToFileURL(join(RELEASE_ROOT, 'packages/sdk/dist/index.js')).href);
}
