import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { KeyfallError, toKeyfallError } from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import type { Database } from './database/database.ts';
import { factsOf } from './database/errors.ts';
import { migrate, readSchemaVersion } from './database/migrate.ts';
import { openDatabase } from './database/open.ts';
import { NO_PRIVILEGE } from './database/states.ts';
import { Compiler } from './feed/compiler.ts';
import { DiskCache } from './feed/disk-cache.ts';
import { Follower } from './feed/follower.ts';
import { Loader } from './feed/loader.ts';
import { emptyStore, isStandbyProblem } from './feed/problems.ts';
import type { HttpSettings } from './interfaces/http/host.ts';
import type { HttpServer } from './interfaces/http/server.ts';
import { SocketServer } from './interfaces/socket/server.ts';
import { Dispatcher } from './nodes/dispatcher.ts';
import { Tokens } from './nodes/tokens.ts';
import { Committer } from './operations/committer.ts';
import type { Services } from './operations/services.ts';
import { Upkeep } from './operations/upkeep.ts';
import { CurrentStore } from './store/current.ts';

export interface AgentSettings {
  /** Without it, the embedded store in the data directory. */
  databaseUrl: string | undefined;
  dataDir: string;
  socket: string;
  /** A name or a number. Its members may open the socket too. */
  socketGroup: string | undefined;
  /** Accepts a database that holds another store than the disk cache. */
  adoptStore: boolean;
  http: HttpSettings | undefined;
  /** The origins that this agent may post webhooks to. */
  webhookOrigins: readonly string[];
  log: Logger;
}

const SHUTDOWN_GRACE_MS = 3000;

/** Puts the parts together, starts them in order and stops them in order. */
export class Agent {
  private readonly settings: AgentSettings;
  private readonly services: Services;
  private readonly server: SocketServer;
  private readonly cache: DiskCache | undefined;
  private upkeep: Upkeep | undefined;
  private http: HttpServer | undefined;
  private dispatcher: Dispatcher | undefined;
  private markStarted!: () => void;
  private listening: Promise<void> | undefined;
  private closing: Promise<void> | undefined;

  static async open(settings: AgentSettings): Promise<Agent> {
    const { databaseUrl: url, dataDir } = settings;
    return new Agent(settings, await openDatabase(url === undefined ? { dataDir } : { url }));
  }

  private constructor(settings: AgentSettings, database: Database) {
    const { log } = settings;
    const follower = new Follower(database, log, () => this.prepareSchema());
    const loader = new Loader(follower, new Compiler(database), log);
    const store = new CurrentStore(database, follower);
    const started = new Promise<void>((resolve) => {
      this.markStarted = resolve;
    });
    this.settings = settings;
    this.services = {
      database,
      follower,
      loader,
      committer: new Committer(database, follower, loader),
      store,
      tokens: new Tokens(store),
      dataDir: settings.dataDir,
      isStarting: true,
    };
    this.server = new SocketServer({ services: this.services, log, defaultActor: localActor(), started });
    // The embedded store is on the same disk, and is never down by itself.
    if (!database.embedded)
      this.cache = new DiskCache(join(settings.dataDir, 'cache'), database.description, follower, log);
  }

  /** Resolves once every namespace is loaded, or else the cache is. With neither, it stops again and rejects. */
  async start(): Promise<void> {
    const { socket, socketGroup, log, webhookOrigins } = this.settings;
    let http: string | undefined;
    const { database, follower } = this.services;
    try {
      this.listening = this.server.listen(socket, socketGroup);
      await this.listening;
      if (!this.closing) await this.load();
      if (!this.closing) http = await this.listenForHttp();
    } catch (error) {
      await this.close(
        new KeyfallError('AGENT_UNAVAILABLE', `The agent could not start. ${toKeyfallError(error).message}`),
      );
      throw error;
    }
    if (this.closing) return;
    if (webhookOrigins.length > 0) this.dispatcher = new Dispatcher(this.services, webhookOrigins, log);
    this.upkeep = new Upkeep(this.services, log, Boolean(this.http ?? this.dispatcher));
    this.services.isStarting = false;
    this.markStarted();
    await this.cache?.follow();
    const status = follower.problem ? 'stale' : 'live';
    log.info(
      { socket, http, database: database.description, namespaces: follower.namespaces.size, status },
      'Ready',
    );
  }

  /** Repeatable. Writes under way get a few seconds to finish. */
  close(reason?: KeyfallError): Promise<void> {
    const { database, follower, loader } = this.services;
    this.closing ??= (async () => {
      await this.listening?.catch(() => {});
      const graceMs = this.upkeep ? SHUTDOWN_GRACE_MS : 0;
      await Promise.all([
        this.server.close(graceMs, reason),
        this.http?.close(graceMs),
        this.dispatcher?.close(),
      ]);
      this.upkeep?.close();
      follower.close();
      await Promise.all([loader.close(), this.cache?.close()]);
      await database.close();
    })();
    return this.closing;
  }

  private async load(): Promise<void> {
    const { follower, loader } = this.services;
    const cachedStore = await this.cache?.open();
    if (!this.settings.adoptStore) follower.storeId = cachedStore;
    await follower.sync().catch(() => {});
    follower.listen();
    while (!follower.problem && !loader.isSettled && !this.closing) await follower.changed.next();
    const { problem } = follower;
    if (!problem) return;
    if ((follower.storeId ?? cachedStore) === cachedStore) await this.cache?.load();
    if (follower.namespaces.size === 0 && !isStandbyProblem(problem)) throw withCure(problem);
  }

  /** Resolves to the URL. Fastify loads only for an agent that uses it. */
  private async listenForHttp(): Promise<string | undefined> {
    const { http: settings, log, webhookOrigins } = this.settings;
    if (!settings) return undefined;
    const { HttpServer } = await import('./interfaces/http/server.ts');
    const countSocketClients = (): number => this.server.listClients().length;
    this.http = new HttpServer({
      services: this.services,
      log,
      settings,
      webhookOrigins,
      countSocketClients,
    });
    return this.http.listen();
  }

  private async prepareSchema(): Promise<void> {
    const { database, follower } = this.services;
    // An empty database may be waiting for a backup, which a new schema would get in the way of.
    if (follower.storeId !== undefined && (await readSchemaVersion(database)) === 0) throw emptyStore();
    await migrate(database, (message) => this.settings.log.warn(message));
  }
}

function withCure(problem: KeyfallError): KeyfallError {
  const lacksRights = problem.code === 'DATABASE_ERROR' && factsOf(problem).sqlState === NO_PRIVILEGE;
  if (!lacksRights) return problem;
  const cure =
    "Grant the agent's role the use of the schema keyfall and its tables; see Roles in docs/agent.md.";
  return new KeyfallError(problem.code, `${problem.message} ${cure}`);
}

function localActor(): string {
  try {
    return `${userInfo().username}@${hostname()}`;
  } catch {
    // A container may run as a user that has no name.
    return hostname();
  }
}
