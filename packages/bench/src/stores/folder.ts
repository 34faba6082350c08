import { rmSync } from 'node:fs';
import { temporaryFolder } from '../../../../test/support/agent.ts';

/** A folder that lasts as long as this process. */
export function scratchFolder(): string {
  const folder = temporaryFolder();
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
