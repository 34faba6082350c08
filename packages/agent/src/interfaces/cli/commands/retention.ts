import type { Command } from 'commander';
import type { Retention } from '../../../store/upkeep.ts';
import { BULK_TIMEOUT_MS, withAgent } from '../admin.ts';
import { confirm } from '../confirm.ts';
import { type ConfirmOptions, countOption, type ReadOptions, readCommand, yesOption } from '../options.ts';
import { count, printData } from '../output.ts';

export function addRetentionCommand(program: Command): void {
  readCommand(program, 'retention', 'print or set how much history the store keeps')
    .addOption(countOption('--days <count>', 'keep changes for this many days'))
    .addOption(countOption('--changes <count>', 'keep at most this many changes'))
    .addOption(yesOption())
    .action(retention);
}

function retention(options: ReadOptions & ConfirmOptions & Partial<Retention>): Promise<void> {
  const { days, changes } = options;
  return withAgent(options, async (agent) => {
    let limits = await agent.call('retention', {});
    if (days !== undefined || changes !== undefined) {
      const wanted = { days: days ?? limits.days, changes: changes ?? limits.changes };
      if (wanted.days < limits.days || wanted.changes < limits.changes) {
        await confirm(options, `remove the history of every namespace beyond ${describe(wanted)}`);
      }
      limits = await agent.change('retention', { days, changes }, BULK_TIMEOUT_MS);
    }
    await printData(options, limits, () => [`History is kept for up to ${describe(limits)}.`]);
  });
}

function describe({ days, changes }: Retention): string {
  return `${count(days, 'day')} or ${count(changes, 'change')}`;
}
