import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cleanEnvironment, ROOT, temporaryFolder } from '../support/agent.ts';

export function manifestOf(folder: string) {
  return JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));
}

export function tarballOf(name: 'sdk' | 'agent'): string {
  return join(ROOT, `dist/keyfall-${name}-${manifestOf(`packages/${name}`).version}.tgz`);
}

/** What follows the package's name in each of the SDK's entry points: `''`, `'/i18n'` and so on. */
export const SUBPATHS = Object.keys(manifestOf('packages/sdk').exports)
  .filter((path) => path !== './package.json')
  .map((path) => path.slice(1));

export const PEERS = Object.entries(manifestOf('packages/sdk').peerDependencies ?? {}).map(
  ([name, range]) => `${name}@${range}`,
);

/** Resolves to what the program printed. A failure's message has all of its output. */
export async function run(cwd: string, program: string, args: string[], env = {}): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, {
    cwd,
    // npm may need the certificates to reach its registry.
    env: { ...cleanEnvironment, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS, ...env },
  }).catch((failure) => {
    throw new Error(`${failure.message}\n${failure.stdout}`);
  });
  return stdout.trim();
}

/** Makes a project outside the checkout, and returns its folder. */
export async function installInNewProject(packages: string[]): Promise<string> {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  await run(folder, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...packages]);
  return folder;
}

export function installedPackages(folder: string): string[] {
  const { packages } = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8'));
  return Object.keys(packages).flatMap((path) => (path ? [path.replace(/.*node_modules\//, '')] : []));
}
