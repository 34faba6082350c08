import type { Json } from '@keyfall/sdk';
import {
  diffChangeSet,
  invalidArgument,
  quote,
  type Replica,
  type StagedChange,
} from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import { asShown, confirm, previewEntries } from '../confirm.ts';
import {
  type DestructiveOptions,
  destructiveCommand,
  type ReadOptions,
  readCommand,
  type WriteOptions,
  writeCommand,
} from '../options.ts';
import { countEntries, print, printData, printList } from '../output.ts';
import { editNamespace, readAgent, readNamespace } from '../session.ts';
import { table, valueCell } from '../table.ts';

interface Difference {
  action: 'create' | 'update' | 'same';
  key: string;
  pattern: string;
  live?: Json | undefined;
  staged: Json;
  /** The live entry has changed since this was staged, which stops publishing. */
  isInConflict?: true;
}

export function addChangeSetCommands(program: Command): void {
  const group = program.command('changeset').description('review, publish or discard staged edits');
  readCommand(group, 'list <namespace>', 'list the change sets').action(list);
  readCommand(group, 'diff <namespace> <name>', 'compare the staged entries with the live ones').action(diff);
  writeCommand(group, 'publish <namespace> <name>', 'make the staged entries live, all at once')
    .option('--force', 'even if a live entry changed after it was staged')
    .action(publish);
  destructiveCommand(group, 'discard <namespace> <name>', 'delete the staged entries').action(discard);
}

function list(namespace: string, options: ReadOptions): Promise<void> {
  return readAgent(options, async (agent) => {
    const { changeSets } = await agent.namespace(namespace);
    await printList(options, changeSets, 'There is no change set.', () =>
      table(changeSets, { NAME: ({ name }) => name, ENTRIES: ({ entries }) => entries }),
    );
  });
}

function diff(namespace: string, name: string, options: ReadOptions): Promise<void> {
  return readNamespace(namespace, { changeSet: name }, options, (replica) => {
    const differences = changesIn(replica, namespace, name).map(compare);
    return printData(options, differences, () =>
      table(differences, {
        ACTION: ({ action }) => action,
        KEY: ({ key }) => key,
        PATTERN: ({ pattern }) => pattern,
        LIVE: (each) => valueCell(each.live),
        STAGED: (each) => valueCell(each.staged),
        CONFLICT: ({ isInConflict }) => isInConflict && 'the live entry has changed since',
      }),
    );
  });
}

function publish(
  namespace: string,
  name: string,
  options: WriteOptions & { force?: boolean },
): Promise<void> {
  return editNamespace(namespace, { changeSet: name }, options, async (replica, agent) => {
    const { length } = changesIn(replica, namespace, name);
    const { revision } = await agent.edit(
      namespace,
      { op: 'publishChangeSet', name, force: options.force },
      { replica },
    );
    await print(`Published ${countEntries(length)} from ${quote(name)}: revision ${revision}`);
  });
}

function discard(namespace: string, name: string, options: DestructiveOptions): Promise<void> {
  return editNamespace(namespace, { changeSet: name }, options, async (replica, agent, shown) => {
    const staged = changesIn(replica, namespace, name).map((change) => change.staged);
    const what = (amount: number): string => `${countEntries(amount)} staged in ${quote(name)}`;
    await confirm(options, `discard ${what(staged.length)}`, previewEntries(staged));
    const { revision, changed } = await agent.edit(
      namespace,
      { op: 'deleteChangeSet', name },
      { replica, ...asShown(options, shown.revision) },
    );
    await print(`Discarded ${what(changed)}: revision ${revision}`);
  });
}

/** A misspelt name must not look like a successful release. */
function changesIn(replica: Replica, namespace: string, name: string): StagedChange[] {
  const changes = diffChangeSet(replica, name);
  if (changes.length > 0) return changes;
  throw invalidArgument(`There is no change set ${quote(name)}. See "keyfall changeset list ${namespace}".`);
}

function compare({ staged: { key, pattern, value }, live, isInConflict }: StagedChange): Difference {
  const isSame = JSON.stringify(live?.value) === JSON.stringify(value);
  return {
    action: !live ? 'create' : isSame ? 'same' : 'update',
    key,
    pattern,
    live: live?.value,
    staged: value,
    ...(isInConflict && { isInConflict }),
  };
}
