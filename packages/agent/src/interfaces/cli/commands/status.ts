import type { Command } from 'commander';
import type { AgentStatus } from '../../socket/methods.ts';
import { withAgent } from '../admin.ts';
import { EXIT } from '../exit-codes.ts';
import { type ReadOptions, readCommand } from '../options.ts';
import { printData } from '../output.ts';
import { fields, table } from '../table.ts';

/** A probe needs its answer soon, above all from a frozen agent. */
const PROBE_TIMEOUT_MS = 3000;

export function addStatusCommand(program: Command): void {
  readCommand(program, 'status', "show the agent's health; exits with 0 only if it is live")
    .option('--started', 'exit with 0 once it has started and has data, even if that is stale')
    .action(status);
}

function status(options: ReadOptions & { started?: boolean }): Promise<void> {
  return withAgent(options, async (agent) => {
    const report = await agent.call('status', {}, PROBE_TIMEOUT_MS);
    // An agent on a standby waits there with no data, unless it has a cache.
    const hasStarted = !report.isStarting && (report.lagMs !== undefined || report.namespaces.length > 0);
    if (!(options.started ? hasStarted : report.status === 'live')) process.exitCode = EXIT.negative;
    await printData(options, report, () => statusLines(report, agent.path));
  });
}

function* statusLines(report: AgentStatus, socket: string): Generator<string> {
  const { namespaces, clients, lagMs } = report;
  yield* fields({
    Status: report.status,
    Problem: report.problem?.message,
    Revision: report.revision,
    Lag: lagMs === undefined ? 'never confirmed' : `${Math.round(lagMs)} ms`,
    Database: `${report.database}${report.isReadOnly ? ' (read-only)' : ''}`,
    Agent: `pid ${report.pid} at ${socket}`,
    Clients: clients.length,
  });
  if (namespaces.length > 0) yield '';
  yield* table(namespaces, {
    NAMESPACE: ({ name }) => name,
    KEYS: ({ keys }) => keys,
    ENTRIES: ({ entries }) => entries,
  });
  if (clients.length > 0) yield '';
  yield* table(clients, {
    CLIENT: ({ actor }) => actor,
    PID: ({ pid }) => pid,
    NAMESPACE: ({ namespace }) => namespace,
    BACKLOG: ({ backlogBytes }) => `${backlogBytes} bytes`,
  });
}
