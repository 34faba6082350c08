import { type Command, InvalidArgumentError } from 'commander';
import type { Retention } from '../../../store/upkeep.ts';
import { BULK_TIMEOUT_MS, withAgent } from '../admin.ts';
import { confirm } from '../confirm.ts';
import {
  type ConfirmOptions,
  countOption,
  type ReadOptions,
  readCommand,
  singleOption,
  yesOption,
} from '../options.ts';
import { count, printData } from '../output.ts';

const UNITS = { TiB: 2 ** 40, TB: 1e12, GiB: 2 ** 30, GB: 1e9, MiB: 2 ** 20, MB: 1e6, KiB: 2 ** 10, kB: 1e3 };

export function addRetentionCommand(program: Command): void {
  readCommand(program, 'retention', 'print or set how much history the store keeps')
    .addOption(countOption('--days <count>', 'keep changes for this many days'))
    .addOption(countOption('--changes <count>', 'keep at most this many changes'))
    .addOption(singleOption('--bytes <size>', 'keep at most this much, such as 500MB or 2GiB', parseSize))
    .addOption(yesOption())
    .action(retention);
}

function retention(options: ReadOptions & ConfirmOptions & Partial<Retention>): Promise<void> {
  const { days, changes, bytes } = options;
  return withAgent(options, async (agent) => {
    let limits = await agent.call('retention', {});
    if (days !== undefined || changes !== undefined || bytes !== undefined) {
      const wanted = {
        days: days ?? limits.days,
        changes: changes ?? limits.changes,
        bytes: bytes ?? limits.bytes,
      };
      if (wanted.days < limits.days || wanted.changes < limits.changes || wanted.bytes < limits.bytes) {
        await confirm(options, `remove the history of every namespace beyond ${describe(wanted)}`);
      }
      limits = await agent.change('retention', { days, changes, bytes }, BULK_TIMEOUT_MS);
    }
    await printData(options, limits, () => [`History is kept for up to ${describe(limits)}.`]);
  });
}

function describe({ days, changes, bytes }: Retention): string {
  const [unit, size = 1] = Object.entries(UNITS).find(([, each]) => bytes % each === 0) ?? [];
  return `${count(days, 'day')}, ${count(changes, 'change')} or ${count(bytes / size, unit ?? 'byte', unit)}`;
}

function parseSize(text: string): number {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/i.exec(text) ?? [];
  const size = Object.entries({ ...UNITS, B: 1, '': 1 }).find(
    ([name]) => name.toLowerCase() === unit.toLowerCase(),
  )?.[1];
  const bytes = Math.round(Number(digits) * Number(size));
  if (Number.isSafeInteger(bytes) && bytes >= 1) return bytes;
  throw new InvalidArgumentError('Give a size such as 500MB or 2GiB.');
}
