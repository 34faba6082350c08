import { execFileSync } from 'node:child_process';
import { chmodSync, lchownSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { KeyfallError } from '@keyfall/sdk/internal';

const OTHERS_MAY_ENTER = 0o011;

/**
 * Lets other users pass through the folders from `firstNew` down to `folder`, without listing them. Older
 * folders may guard other files, so a closed one is refused rather than opened.
 */
export function openNewFolders(folder: string, firstNew: string | undefined): void {
  const newPrefix = firstNew && realpathSync(firstNew);
  for (let path = realpathSync(folder); path !== dirname(path); path = dirname(path)) {
    if (newPrefix && path.startsWith(newPrefix)) chmodSync(path, 0o711);
    const { mode, uid } = statSync(path);
    if ((mode & OTHERS_MAY_ENTER) === 0 && uid === process.getuid?.()) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `No other user may enter ${path}, so --socket-group could not reach the socket. ` +
          'Put it in another folder with --socket, such as /run/keyfall/agent.sock.',
      );
    }
  }
}

export function shareWithGroup(socket: string, group: string): void {
  try {
    // Node cannot look up a group's name. A number needs no program, which the leanest images lack.
    if (/^\d{1,9}$/.test(group)) lchownSync(socket, -1, Number(group));
    else execFileSync('chgrp', ['-h', '--', group, socket], { stdio: 'ignore' });
  } catch (cause) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `Cannot share the socket with the group ${JSON.stringify(group)}. ` +
        "Give --socket-group the name or GID of a group that the agent's user is in.",
      { cause },
    );
  }
  chmodSync(socket, 0o660);
}
