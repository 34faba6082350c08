import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import { open, realpath, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { invalidArgument, KeyfallError, quote } from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import type { DumpSummary } from '../../../store/dump-format.ts';
import { type AgentClient, withAgent } from '../admin.ts';
import { confirm, PREVIEW_ROWS, remainder } from '../confirm.ts';
import { STOP_SIGNALS } from '../interrupt.ts';
import { type AgentOptions, agentCommand, type DestructiveOptions, destructiveCommand } from '../options.ts';
import { count, countEntries, note, print } from '../output.ts';

const CHUNK_BYTES = 2 ** 19;
/** The work grows with the whole store and its history. An agent that freezes is noticed long before. */
const TIMEOUT_MS = 6 * 3_600_000;

export function addBackupCommands(program: Command): void {
  agentCommand(program, 'dump [file]', 'write the whole store to a file, or to stdout')
    .option('--no-history', 'leave the history out')
    .option('--with-ephemerals', 'include the ephemeral nodes, which may hold secrets')
    .action(dump);
  destructiveCommand(program, 'restore <file>', 'replace the whole store with a dump (- for stdin)').action(
    restore,
  );
}

function dump(
  file: string = '-',
  options: AgentOptions & { history: boolean; withEphemerals?: boolean },
): Promise<void> {
  if (file === '') throw invalidArgument('The file name is empty. Give one, or leave it out for stdout.');
  return withAgent(options, async (agent) => {
    let summary!: DumpSummary;
    async function* bytes(): AsyncGenerator<Buffer> {
      summary = await agent.call(
        'dump',
        { history: options.history, ephemerals: options.withEphemerals === true },
        TIMEOUT_MS,
      );
      for (;;) {
        const base64 = await agent.call('readDump', {});
        if (base64 === '') return;
        yield Buffer.from(base64, 'base64');
      }
    }
    const written =
      file === '-' ? pipeline(bytes(), process.stdout, { end: false }) : writeWhole(file, bytes());
    await written.catch((error: unknown) => {
      throw fileError('write', file, error);
    });
    note(`Dumped ${describe(summary)}.`);
  });
}

/** The file appears complete and synced, or else stays as it was. */
async function writeWhole(file: string, bytes: AsyncIterable<Buffer>): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  // A rename would take the place of a device or a pipe.
  if (existing && !existing.isFile()) return pipeline(bytes, createWriteStream(file));
  const target = existing ? await realpath(file) : file;
  const draft = join(dirname(target), `.keyfall-dump-${randomUUID()}`);
  const discardAndStop = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  const handle = await open(draft, 'wx', 0o600);
  for (const signal of STOP_SIGNALS) process.once(signal, discardAndStop);
  try {
    await pipeline(bytes, handle.createWriteStream({ flush: true }));
    await rename(draft, target);
    const folder = await open(dirname(target));
    await folder.sync().finally(() => folder.close());
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, discardAndStop);
    rmSync(draft, { force: true });
  }
}

function restore(file: string, options: DestructiveOptions): Promise<void> {
  return withAgent(options, async (agent) => {
    await upload(agent, file);
    const { dump, namespaces, nodes } = await agent.call('previewRestore', {}, TIMEOUT_MS);
    if (namespaces.length > 0 || nodes > 0) {
      const shown = namespaces
        .slice(0, PREVIEW_ROWS)
        .map(({ name, entries }) => (entries === undefined ? name : `${name} (${countEntries(entries)})`));
      const others = nodes > 0 ? [count(nodes, 'node or watch', 'nodes and watches')] : [];
      const removed = [...shown, ...remainder(namespaces.length - shown.length), ...others].join(', ');
      await confirm(
        options,
        `remove ${removed} and all history, and put in their place the dump of ${dump.createdAt}: ${describe(dump)}`,
      );
    }
    const replacing = namespaces.map(({ name }) => name);
    const { revision } = await agent.change(
      'restore',
      { replacing, message: options.message || undefined },
      TIMEOUT_MS,
    );
    await print(`Restored ${describe(dump)}: revision ${revision}`);
  });
}

async function upload(agent: AgentClient, file: string): Promise<void> {
  const input = file === '-' ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  try {
    for await (const chunk of input as AsyncIterable<Buffer>)
      await agent.call('stageRestore', { base64: chunk.toString('base64') }, TIMEOUT_MS);
  } catch (error) {
    throw fileError('read', file, error);
  }
}

function describe({ rows, history }: DumpSummary): string {
  const changes = history ? count(rows.changes!, 'recorded change') : 'no history';
  return `${count(rows.namespaces!, 'namespace')}, ${countEntries(rows.entries!)} and ${changes}`;
}

function fileError(verb: 'read' | 'write', file: string, error: unknown): KeyfallError {
  if (error instanceof KeyfallError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  const checks =
    verb === 'read' ? 'the path and its permissions' : 'the path, its permissions and the free space';
  return new KeyfallError(
    'INVALID_FILE',
    `Cannot ${verb} ${quote(file)} (${code ?? message}). Check ${checks}.`,
    {
      cause: error,
    },
  );
}
