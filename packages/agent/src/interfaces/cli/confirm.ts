import { createInterface } from 'node:readline';
import type { Entry } from '@keyfall/sdk';
import { invalidArgument } from '@keyfall/sdk/internal';
import type { ConfirmOptions } from './options.ts';
import { note } from './output.ts';
import { ADDRESS_COLUMNS, table, valueCell } from './table.ts';

export const PREVIEW_ROWS = 20;

/** Returns only if the user agrees. `action` completes "This will …". */
export async function confirm(
  { yes }: ConfirmOptions,
  action: string,
  preview: Iterable<string> = [],
): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw invalidArgument(`This would ${action}. There is no terminal to ask on, so add --yes to go ahead.`);
  }
  note(`This will ${action}.`);
  for (const line of preview) note(`  ${line}`);
  if (!/^y(es)?$/i.test((await ask('Go ahead? [y/N] ')).trim()))
    throw invalidArgument('Cancelled. Nothing was changed.');
}

/** Somebody who was asked has agreed to what was shown at this revision, and not to what others wrote while they read it. */
export function asShown({ yes }: ConfirmOptions, revision: number): { unchangedSince?: number } {
  return yes ? {} : { unchangedSince: revision };
}

export function previewEntries(entries: readonly Entry[]): string[] {
  const shown = entries.slice(0, PREVIEW_ROWS);
  const lines = table(shown, { ...ADDRESS_COLUMNS, VALUE: ({ value }) => valueCell(value) });
  return [...lines, ...remainder(entries.length - shown.length)];
}

export function remainder(hidden: number): string[] {
  return hidden > 0 ? [`… and ${hidden} more`] : [];
}

/** The end of input counts as no answer. The terminal keeps its own editing, and Ctrl-C its meaning. */
async function ask(question: string): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, terminal: false });
  try {
    return (await lines[Symbol.asyncIterator]().next()).value ?? '';
  } finally {
    lines.close();
  }
}
