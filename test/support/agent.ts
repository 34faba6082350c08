import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase, hasPostgres } from './postgres.ts';

// Found by way of a package, because the benchmarks bundle this file into another folder.
export const ROOT = join(createRequire(import.meta.url).resolve('@keyfall/agent/package.json'), '../../..');
export const CLI = join(ROOT, 'packages/agent/bin/keyfall.js');

/**
 * A developer's own settings must not steer the programs under test. Extra certificates also slow each start,
 * and the NODE_PATH that pnpm gives Vitest would find modules that a user's process cannot.
 */
export const cleanEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(KEYFALL_|NODE_EXTRA_CA_CERTS$|NODE_PATH$)/.test(name)),
);

/** For `describe.for`, with `describe.skipIf(!isAvailable)` inside. */
export const STORES = [
  { store: 'Postgres', isAvailable: hasPostgres, options: async () => ({ url: await createDatabase() }) },
  { store: 'the embedded store', isAvailable: true, options: async () => ({ dataDir: embeddedDataDir() }) },
];

export function temporaryFolder(): string {
  return mkdtempSync(join(tmpdir(), 'keyfall-'));
}

/** A new data directory with an empty embedded Postgres. Copying one takes a fraction of the time of making it. */
export function embeddedDataDir(): string {
  const dataDir = temporaryFolder();
  cpSync(process.env.KEYFALL_TEST_DATA_DIR!, dataDir, { recursive: true });
  return dataDir;
}

/** Starts Node with these arguments, and gathers what it prints. */
export function startNode(args: string[], { env = {}, cwd = ROOT } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...cleanEnvironment, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {});
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  /** Resolves once the text has been printed, and rejects if the program ends first. */
  const printed = async (text: string) => {
    while (!output.stdout.includes(text)) {
      const end = await Promise.race([once(child.stdout, 'data').then(() => undefined), ended]);
      if (end && !end.stdout.includes(text))
        throw new Error(`It ended without "${text}":\n${end.stdout}${end.stderr}`);
    }
  };
  return { child, output, ended, printed };
}

/** Starts an ES module, given as text, that can import `@keyfall/sdk`. */
export function startScript(source: string, env = {}) {
  return startNode(['--input-type=module', '-e', source], { env });
}

export function runCli(args: string[], { env = {}, cwd = ROOT, input = '', program = CLI } = {}) {
  const { child, ended } = startNode([program, ...args], { env, cwd });
  child.stdin.end(input);
  return ended;
}

export interface AgentOptions {
  /** Without it, the embedded store. */
  url?: string;
  dataDir?: string;
  args?: string[];
  nodeArgs?: string[];
  env?: Record<string, string>;
  /** Another release's `keyfall.js`, for the agent and its commands. */
  program?: string;
}

/** An agent process that can be stopped and started again over the same data directory and socket. */
export class TestAgent {
  readonly dataDir: string;
  readonly socket: string;
  readonly env: Record<string, string>;
  options: AgentOptions;
  process!: ReturnType<typeof startNode>;

  constructor(options: AgentOptions = {}) {
    this.options = options;
    this.dataDir = options.dataDir ?? temporaryFolder();
    this.socket = join(this.dataDir, 'agent.sock');
    this.env = { KEYFALL_DATA_DIR: this.dataDir };
  }

  get log(): string {
    return this.process.output.stdout + this.process.output.stderr;
  }

  /** Starts it without waiting. */
  launch() {
    const { url, args = [], nodeArgs = [], program = CLI } = this.options;
    const env = { ...this.env, ...this.options.env, ...(url && { KEYFALL_DATABASE_URL: url }) };
    this.process = startNode([...nodeArgs, program, 'agent', ...args], { env });
    return this.process;
  }

  async start() {
    await this.launch().printed('"Ready"');
    return this;
  }

  stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.process.child.kill(signal);
    return this.process.ended;
  }

  cli(...args: string[]) {
    return runCli(args, { env: this.env, program: this.options.program });
  }

  async destroy() {
    if (this.process) await this.stop('SIGKILL');
    rmSync(this.dataDir, { recursive: true, force: true });
  }
}

export function startAgent(options: AgentOptions = {}) {
  return new TestAgent(options).start();
}
