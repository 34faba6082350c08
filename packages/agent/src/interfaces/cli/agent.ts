import { resolve } from 'node:path';
import { defaultDataDir, KeyfallError, resolveSocketPath } from '@keyfall/sdk/internal';
import { type Command, Option } from 'commander';
import { parseOrigin } from '../../nodes/webhook.ts';
import type { HttpSettings } from '../http/host.ts';
import { commaOption, countOption, textOption } from './options.ts';
import { note } from './output.ts';

interface StoreOptions {
  databaseUrl?: string;
  dataDir?: string;
}

interface AgentOptions extends StoreOptions {
  socket?: string;
  socketGroup?: string;
  adoptStore?: boolean;
  logLevel: string;
  http?: string;
  requireToken?: boolean;
  maxNodes?: number;
  webhookAllow?: string[];
}

const SHUTDOWN_DEADLINE_MS = 15_000;
const MAX_UNWRITTEN_LOG_BYTES = 2 ** 20;
const MAX_NODES = 100_000;

export function addAgentCommands(program: Command): void {
  withStoreOptions(program.command('agent'))
    .description('run the agent until it is stopped')
    .option(
      '--socket <path>',
      'where to listen (default: KEYFALL_SOCKET, or agent.sock in the data directory)',
    )
    .addOption(
      textOption('--socket-group <group>', 'a group, by name or GID, that may also open the socket').env(
        'KEYFALL_SOCKET_GROUP',
      ),
    )
    .option('--adopt-store', 'accept a database that holds another store than this agent last served')
    .addOption(
      new Option('--log-level <level>')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info')
        .env('KEYFALL_LOG_LEVEL'),
    )
    .addOption(
      new Option('--http <[host:]port>', 'also serve HTTP; the host defaults to 127.0.0.1').env(
        'KEYFALL_HTTP',
      ),
    )
    .option('--require-token', 'ask for a token on ephemeral nodes too, also from this host')
    .addOption(
      countOption('--max-nodes <count>', `refuse new nodes beyond this many (default: ${MAX_NODES})`),
    )
    .addOption(
      commaOption('--webhook-allow <origin>', 'an origin that watches may post to; may be repeated').env(
        'KEYFALL_WEBHOOK_ALLOW',
      ),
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

function httpSettings({
  http,
  requireToken = false,
  maxNodes = MAX_NODES,
}: AgentOptions): HttpSettings | undefined {
  if (http === undefined) return undefined;
  const [, bracketed, named, port] = /^(?:\[([\da-f:.]+)\]:|([\w.-]+):)?(\d{1,5})$/i.exec(http) ?? [];
  if (Number(port) <= 65_535)
    return { host: bracketed ?? named ?? '127.0.0.1', port: Number(port), requireToken, maxNodes };
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    '--http takes a port, or a host and a port, such as 5678, 0.0.0.0:5678 or [::1]:5678.',
  );
}

async function runAgent(options: AgentOptions): Promise<void> {
  const network = {
    http: httpSettings(options),
    webhookOrigins: (options.webhookAllow ?? []).map(parseOrigin),
  };
  const location = locate(options);
  const socket = resolveSocketPath(options.socket, location.dataDir);
  const stopRequested = new Promise<string>((stop) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  });
  const [{ Agent }, { default: pino }] = await Promise.all([import('../../agent.ts'), import('pino')]);
  // A terminal that has hung up takes no more lines, which must not cut the shutdown short.
  const output = pino.destination({ sync: true, maxLength: MAX_UNWRITTEN_LOG_BYTES }).on('error', () => {});
  const log = pino({ level: options.logLevel, base: undefined }, output);

  const agent = await Agent.open({
    ...location,
    ...network,
    socket,
    socketGroup: options.socketGroup,
    adoptStore: options.adoptStore === true,
    log,
  });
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
  const [{ openDatabase }, { migrate }, { SCHEMA_VERSION }] = await Promise.all([
    import('../../database/open.ts'),
    import('../../database/migrate.ts'),
    import('../../database/schema.ts'),
  ]);
  const database = await openDatabase(url === undefined ? { dataDir } : { url });
  try {
    const found = await migrate(database, note);
    console.log(
      `${database.description} ${found < SCHEMA_VERSION ? 'now has' : 'already has'} schema version ${Math.max(found, SCHEMA_VERSION)}.`,
    );
  } finally {
    await database.close();
  }
}
