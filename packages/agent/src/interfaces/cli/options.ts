import { userInfo } from 'node:os';
import { checkActor } from '@keyfall/sdk/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';

export interface AgentOptions {
  socket?: string | undefined;
  dataDir?: string | undefined;
}

export interface ReadOptions extends AgentOptions {
  json?: boolean;
}

export interface WriteOptions extends AgentOptions {
  message?: string | undefined;
  actor?: string | undefined;
}

export interface ConfirmOptions {
  yes?: boolean;
}

export interface WhereOptions {
  where?: string[];
}

export type DestructiveOptions = WriteOptions & ConfirmOptions;

const CONNECTION = 'Connection:';

/** Adds a command that talks to the agent. `usage` is its name and arguments. */
export function agentCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .addOption(
      textOption('--socket <path>', "the agent's socket (env: KEYFALL_SOCKET)").helpGroup(CONNECTION),
    )
    .addOption(
      textOption('--data-dir <dir>', 'the folder with agent.sock (env: KEYFALL_DATA_DIR)').helpGroup(
        CONNECTION,
      ),
    );
}

export function readCommand(parent: Command, usage: string, description: string): Command {
  return agentCommand(parent, usage, description).addOption(jsonOption());
}

export function writeCommand(parent: Command, usage: string, description: string): Command {
  return agentCommand(parent, usage, description)
    .addOption(noteOption('-m, --message <text>', 'why, for the history'))
    .addOption(textOption('--actor <name>', 'who, for the history (default: the OS user)'));
}

export function destructiveCommand(parent: Command, usage: string, description: string): Command {
  return writeCommand(parent, usage, description).addOption(yesOption());
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function yesOption(): Option {
  return new Option('-y, --yes', 'do not ask first');
}

export function whereOption(): Option {
  return wordsOption('--where <domain=value>', 'every entry whose pattern names this value; may be repeated');
}

export function textOption(flags: string, description: string): Option {
  return singleOption(flags, description, checkFilled);
}

/** Free text, which may be empty. */
export function noteOption(flags: string, description: string): Option {
  return singleOption(flags, description, checkNotAnOption);
}

export function countOption(flags: string, description: string, least = 1): Option {
  return singleOption(flags, description, (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
  });
}

/** May be repeated. With `...` in its flags it also takes several words at once. */
export function wordsOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((word, words: string[] = []) => [
    ...words,
    checkFilled(word),
  ]);
}

/** Takes words with commas between them, and may be repeated. */
export function commaOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text, words: string[] = []) => [
    ...words,
    ...text.split(',').map((word) => checkFilled(word.trim())),
  ]);
}

export function actorOf({ actor }: WriteOptions): string | undefined {
  if (actor !== undefined) return checkActor(actor);
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name. The agent then records its own.
    return undefined;
  }
}

export function singleOption(flags: string, description: string, parse: (text: string) => unknown): Option {
  return new Option(flags, description).argParser((text, earlier) => {
    if (earlier !== undefined) throw new InvalidArgumentError('The option is given twice. Keep one.');
    return parse(text);
  });
}

/** An unset shell variable must not turn into the option's default. */
function checkFilled(text: string): string {
  if (text !== '') return checkNotAnOption(text);
  throw new InvalidArgumentError('It is empty. Give a value, or leave the option out.');
}

/** Without quotes an unset variable vanishes, and the next option would be taken as the value. */
function checkNotAnOption(text: string): string {
  if (!/^(--[a-z][a-z-]*(=.*)?|-[a-z])$/.test(text)) return text;
  throw new InvalidArgumentError('That looks like another option. Give the value that is missing before it.');
}
