import { toKeyfallError } from '@keyfall/sdk/internal';
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addAgentCommands } from './agent.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addChangeSetCommands } from './commands/changeset.ts';
import { addCheckCommand } from './commands/check.ts';
import { addDeleteCommand } from './commands/delete.ts';
import { addExportCommand } from './commands/export.ts';
import { addHistoryCommands } from './commands/history.ts';
import { addImportCommand } from './commands/import.ts';
import { addNamespaceCommands } from './commands/namespace.ts';
import { addReadCommands } from './commands/read.ts';
import { addRetentionCommand } from './commands/retention.ts';
import { addSchemaCommands } from './commands/schema.ts';
import { addSetCommand } from './commands/set.ts';
import { addStatusCommand } from './commands/status.ts';
import { addTokenCommands } from './commands/token.ts';
import { addTypesCommand } from './commands/types.ts';
import { addWatchCommand } from './commands/watch.ts';
import { EXIT, EXIT_CODES } from './exit-codes.ts';
import { note } from './output.ts';

const COMMAND_GROUPS: Record<string, ((program: Command) => void)[]> = {
  'Values:': [
    addReadCommands,
    addSetCommand,
    addDeleteCommand,
    addImportCommand,
    addExportCommand,
    addCheckCommand,
    addWatchCommand,
  ],
  'Changes:': [addChangeSetCommands, addHistoryCommands, addRetentionCommand],
  'Structure:': [addNamespaceCommands, addSchemaCommands, addTypesCommand],
  'Operation:': [addAgentCommands, addStatusCommand, addTokenCommands, addBackupCommands],
};

export function createProgram(): Command {
  const program = new Command('keyfall')
    .description('Answers "which value applies here?" from memory, with Postgres as the source of truth.')
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (message) => note(withCure(message.trim().replaceAll('\n', ' '))) });
  for (const [heading, adders] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const addCommands of adders) addCommands(program);
  }
  return program;
}

/** Says what went wrong in one line, and returns the exit code. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  const { code, message } = toKeyfallError(error);
  note(`error: ${message}`);
  // A newer agent may know more codes.
  return EXIT_CODES[code] ?? EXIT.fault;
}

function withCure(message: string): string {
  if (/[.)]$/.test(message)) return message;
  const dashes = message.includes('unknown option')
    ? ', or put -- before a value that starts with a dash'
    : '';
  return `${message}. See --help${dashes}.`;
}
