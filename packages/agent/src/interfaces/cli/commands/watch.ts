import { once } from 'node:events';
import { connect, type Entry, type HookEvent, type Json } from '@keyfall/sdk';
import { quote } from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import { withAgent } from '../admin.ts';
import { actorOf, type ReadOptions, readCommand } from '../options.ts';
import { note, printLines } from '../output.ts';
import { warnOfStaleData } from '../session.ts';

type Change = Entry & { revision: number; action: 'create' | 'update' | 'delete'; previous?: Json };

const KEEP_ALIVE_MS = 3_600_000;

export function addWatchCommand(program: Command): void {
  readCommand(program, 'watch <namespace> [glob]', 'print changes as they happen, until Ctrl-C').action(
    watch,
  );
}

function watch(namespace: string, glob = '*', options: ReadOptions): Promise<void> {
  // `withAgent` goes first, because `connect` would wait for a missing agent.
  return withAgent(options, async (agent) => {
    // A break shows as a stale status, which is reported below.
    const resolver = await connect({
      namespace,
      socket: agent.path,
      actor: actorOf(options),
      onError: () => {},
    });
    const health = resolver.health();
    if (health.status !== 'live') warnOfStaleData(health.reason);
    // One write's lines must be out before the next write's begin, however slow the reader is.
    let printed = Promise.resolve();
    const printer =
      (action: Change['action']) =>
      (entries: Entry[], { revision }: HookEvent) => {
        const changes = entries.map((entry): Change => ({ revision, action, ...entry }));
        printed = printed.then(() =>
          printLines(changes.map(options.json ? (each) => JSON.stringify(each) : describe)),
        );
      };
    resolver.registerHook({
      path: glob,
      onCreate: printer('create'),
      onUpdate: printer('update'),
      onDelete: printer('delete'),
    });
    const stopListening = resolver.on('status', (status, { reason }) => {
      note(reason ? `Status: ${status}. ${reason}` : `Status: ${status}.`);
    });
    const interrupted = untilInterrupted();
    note(
      `Watching ${quote(glob)} in ${quote(namespace)} from revision ${resolver.revision}. Press Ctrl-C to stop.`,
    );
    await interrupted;
    stopListening();
    await resolver.close();
  });
}

function describe({ revision, action, key, pattern, changeSet, value, previous }: Change): string {
  const values = (action === 'update' ? [previous, value] : [value]).map((each) => JSON.stringify(each));
  const staged = changeSet ? [`(staged in ${changeSet})`] : [];
  return [revision, action, key, pattern, values.join(' -> '), ...staged].join('  ');
}

/** The SDK does not hold a process open, so a timer does. */
async function untilInterrupted(): Promise<void> {
  const keepAlive = setInterval(() => {}, KEEP_ALIVE_MS);
  const listening = new AbortController();
  await Promise.any(['SIGINT', 'SIGTERM'].map((name) => once(process, name, { signal: listening.signal })));
  listening.abort();
  clearInterval(keepAlive);
}
