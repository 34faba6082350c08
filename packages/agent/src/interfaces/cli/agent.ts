import { resolve } from 'node:path';
import { defaultDataDir, KeyfallError, resolveSocketPath } from '@keyfall/sdk/internal';
import { type Command, Option } from 'commander';

interface StoreOptions {
  databaseUrl?: string;
  dataDir?: string;
}

interface AgentOptions extends StoreOptions {
  socket?: string;
  adoptStore?: boolean;
  logLevel: string;
}

const SHUTDOWN_DEADLINE_MS = 15_000;

export function addAgentCommands(program: Command): void {
  withStoreOptions(program.command('agent'))
    .description('run the agent until it is stopped')
    .option(
      '--socket <path>',
      'where to listen (default: KEYFALL_SOCKET, or agent.sock in the data directory)',
    )
    .option('--adopt-store', 'accept a database that holds another store than this agent last served')
    .addOption(
      new Option('--log-level <level>')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info')
        .env('KEYFALL_LOG_LEVEL'),
    )
    .action(runAgent);
  withStoreOptions(program.command('migrate'))
    .description('create or upgrade the database schema, for agents whose role may not')
    .action(runMigrations);
}

function withStoreOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--database-url <url>',
        'Postgres to use (default: an embedded one in the data directory)',
      ).env('KEYFALL_DATABASE_URL'),
    )
    .option(
      '--data-dir <dir>',
      'where the embedded store and the cache live (default: KEYFALL_DATA_DIR, or ~/.keyfall)',
    );
}

function locate({ databaseUrl, dataDir }: StoreOptions): {
  databaseUrl: string | undefined;
  dataDir: string;
} {
  // A variable that came out empty must not quietly start another store.
  if (databaseUrl === '' || dataDir === '') {
    const name = databaseUrl === '' ? 'database URL' : 'data directory';
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `The ${name} is empty. Give one, or leave the setting out for the default.`,
    );
  }
  return { databaseUrl, dataDir: resolve(dataDir ?? defaultDataDir()) };
}

async function runAgent(options: AgentOptions): Promise<void> {
  const location = locate(options);
  const socket = resolveSocketPath(options.socket, location.dataDir);
  const stopRequested = new Promise<string>((stop) => process.on('SIGINT', stop).on('SIGTERM', stop));
  const [{ Agent }, { pino }] = await Promise.all([import('../../agent.ts'), import('pino')]);
  const log = pino({ level: options.logLevel, base: undefined });

  const agent = await Agent.open({ ...location, socket, adoptStore: options.adoptStore === true, log });
  const signal = await Promise.race([agent.start().then(() => stopRequested), stopRequested]);
  log.info({ signal }, 'Stopping');
  setTimeout(() => process.exit(1), SHUTDOWN_DEADLINE_MS).unref();
  await agent.close();
  log.info('Stopped');
  // Writes that found no database still have timers running.
  process.exit(0);
}

async function runMigrations(options: StoreOptions): Promise<void> {
  const { databaseUrl: url, dataDir } = locate(options);
  const [{ openDatabase }, { migrate, SCHEMA_VERSION }] = await Promise.all([
    import('../../database/open.ts'),
    import('../../database/migrate.ts'),
  ]);
  const database = await openDatabase(url === undefined ? { dataDir } : { url });
  try {
    const found = await migrate(database);
    console.log(
      `${database.description} ${found === SCHEMA_VERSION ? 'already has' : 'now has'} schema version ${SCHEMA_VERSION}.`,
    );
  } finally {
    await database.close();
  }
}
