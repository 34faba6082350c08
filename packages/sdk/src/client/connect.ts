import { resolve } from 'node:path';
import { SocketBackend } from '../backends/socket.ts';
import { toErrorListener } from '../live/hooks.ts';
import {
  checkActor,
  checkCount,
  checkFlag,
  checkNamespace,
  checkOptions,
  checkText,
} from '../model/checks.ts';
import { checkDomainsExist, type DomainDefinition, parseDomains } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { DEFAULT_TIMEOUT_MS, LIMITS } from '../model/limits.ts';
import { resolveSocketPath } from '../protocol/socket-path.ts';
import { KeyValueResolver } from './resolver.ts';
import type { AnyResolver, NamespaceTypes, TypedResolver } from './typed.ts';

export interface ConnectOptions {
  namespace: string;
  /** The default is `KEYFALL_SOCKET`, or else `agent.sock` in `KEYFALL_DATA_DIR` or `~/.keyfall`. */
  socket?: string | undefined;
  /** These must all exist, in this order. */
  domains?: readonly DomainDefinition[] | undefined;
  /** Creates the namespace from `domains` if it is missing. */
  create?: boolean | undefined;
  /** How long to wait for the agent, at the start and for each write. The default is 10 seconds. */
  timeoutMs?: number | undefined;
  /** Keeps a copy of the data here, to start from when the agent is down. */
  cacheDir?: string | undefined;
  /** Who history says made this resolver's writes. The default is the user and host of the agent. */
  actor?: string | undefined;
  /** Gets background failures, which otherwise become process warnings. */
  onError?: ((error: KeyfallError) => void) | undefined;
}

const OPTIONS = ['namespace', 'socket', 'domains', 'create', 'timeoutMs', 'cacheDir', 'actor', 'onError'];
const MAX_TIMEOUT_MS = 24 * 3_600_000;

/** Resolves once the namespace is in memory. */
export function connect(options: ConnectOptions): Promise<KeyValueResolver>;
export function connect<Types extends NamespaceTypes>(options: ConnectOptions): Promise<TypedResolver<Types>>;
export function connect(options: ConnectOptions): Promise<AnyResolver> {
  return attemptConnect(options, {});
}

/** `connect` for the SDK's own adapters, which may give up early or try in the background. */
export async function attemptConnect(
  options: ConnectOptions,
  { signal, holdsProcess }: { signal?: AbortSignal; holdsProcess?: boolean },
): Promise<KeyValueResolver> {
  const given = checkOptions('connect', options, OPTIONS);
  const path = (name: string): string | undefined =>
    given[name] === undefined
      ? undefined
      : checkText(name, given[name], LIMITS.noteBytes, 'INVALID_ARGUMENT');
  const namespace = checkNamespace(given.namespace);
  const domains = given.domains === undefined ? undefined : parseDomains(given.domains);
  const create = checkFlag('create', given.create);
  if (create && !domains) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      'create needs domains. For a namespace without any, give domains: [].',
    );
  }
  const timeoutMs = Math.ceil(checkCount('timeoutMs', given.timeoutMs ?? DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS));
  const cacheDir = path('cacheDir');
  const report = toErrorListener(given.onError);
  const backend = new SocketBackend({
    namespace,
    path: resolveSocketPath(path('socket')),
    create: create ? domains : undefined,
    timeoutMs,
    cacheDir: cacheDir && resolve(cacheDir),
    actor: given.actor === undefined ? undefined : checkActor(given.actor),
    report,
  });
  const resolver = new KeyValueResolver(backend, timeoutMs, report);
  const abandon = (): void => void resolver.close();
  signal?.addEventListener('abort', abandon);
  try {
    await backend.start(holdsProcess);
    checkDomainsExist(namespace, resolver.domainDefinitions, domains ?? []);
  } catch (error) {
    await resolver.close();
    throw error;
  } finally {
    signal?.removeEventListener('abort', abandon);
  }
  return resolver;
}
