import { invalidArgument, quote } from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import { readText } from '../../../catalogs/files.ts';
import { BULK_TIMEOUT_MS, withAgent } from '../admin.ts';
import { parseJsonText } from '../arguments.ts';
import { confirm } from '../confirm.ts';
import {
  type DestructiveOptions,
  destructiveCommand,
  type ReadOptions,
  readCommand,
  type WriteOptions,
  writeCommand,
} from '../options.ts';
import { print, printList } from '../output.ts';
import { readAgent } from '../session.ts';
import { table } from '../table.ts';

export function addSchemaCommands(program: Command): void {
  const group = program.command('schema').description('manage the JSON Schemas that values must satisfy');
  writeCommand(
    group,
    'set <namespace> <glob> <schema>',
    'set the schema of a key or glob, from a file or inline JSON',
  )
    .option('--force', 'even if stored values break it')
    .action(set);
  readCommand(group, 'list <namespace>', 'list the schemas').action(list);
  destructiveCommand(group, 'remove <namespace> <glob>', 'remove the schema of a key or glob').action(remove);
}

async function set(
  namespace: string,
  glob: string,
  source: string,
  options: WriteOptions & { force?: boolean },
): Promise<void> {
  const isInline = /^\s*(\{|(true|false)\s*$)/.test(source);
  const schema = await (isInline
    ? parseJsonText(source, 'The schema')
    : parseJsonText(await readText(source), source));
  await withAgent(options, async (agent) => {
    await agent.write('setSchema', { namespace, glob, schema, force: options.force }, BULK_TIMEOUT_MS);
    await print(`Set the schema of ${quote(glob)}.`);
  });
}

function list(namespace: string, options: ReadOptions): Promise<void> {
  return readAgent(options, async (agent) => {
    const { schemas } = await agent.namespace(namespace);
    const rows = Object.entries(schemas);
    await printList(options, schemas, 'There is no schema.', () =>
      table(rows, { GLOB: ([glob]) => glob, SCHEMA: ([, schema]) => JSON.stringify(schema) }),
    );
  });
}

function remove(namespace: string, glob: string, options: DestructiveOptions): Promise<void> {
  return withAgent(options, async (agent) => {
    const { schemas } = await agent.namespace(namespace);
    if (!Object.hasOwn(schemas, glob)) {
      throw invalidArgument(`${quote(glob)} has no schema. See "keyfall schema list ${namespace}".`);
    }
    await confirm(options, `remove the schema of ${quote(glob)}`, [JSON.stringify(schemas[glob])]);
    await agent.write('setSchema', { namespace, glob, replacing: options.yes ? undefined : schemas[glob] });
    await print(`Removed the schema of ${quote(glob)}.`);
  });
}
