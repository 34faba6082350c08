import { randomUUID } from 'node:crypto';
import {
  checkNamespace,
  DEFAULT_TIMEOUT_MS,
  extraTimeMs,
  KeyfallError,
  Link,
  outcomeUnknown,
  type Push,
  quote,
  type Replica,
  resolveSocketPath,
  SnapshotLoader,
  type Write,
  type WriteResult,
} from '@keyfall/sdk/internal';
import type { Freshness, Scope } from '../../operations/excerpt.ts';
import type { NamespaceSummary } from '../../operations/namespaces.ts';
import type { AgentMethods, WriteEnvelope } from '../socket/methods.ts';
import { whileInterruptible } from './interrupt.ts';
import { actorOf, type WriteOptions } from './options.ts';

type Method = keyof AgentMethods;
type Params<Name extends Method> = AgentMethods[Name]['params'];
type Result<Name extends Method> = AgentMethods[Name]['result'];
type WriteMethod = { [Name in Method]: Params<Name> extends WriteEnvelope ? Name : never }[Method];

export interface Excerpt extends Freshness {
  replica: Replica;
  /** The store's, as of this data. */
  revision: number;
}

/** For work that grows with the namespace. An agent that freezes is noticed long before. */
export const BULK_TIMEOUT_MS = 30 * 60_000;
/** The agent answers a write by its deadline, and its answer says more than a timeout could. */
const ANSWER_GRACE_MS = 1000;

/** Typed calls over one connection. It never retries: a person or a script decides that. */
export class AgentClient {
  readonly path: string;
  private readonly link: Link;
  private readonly message: string | undefined;
  private arriving: { loader: SnapshotLoader; revision: number } | undefined;

  /** Resolves once it is connected, and rejects at once if no agent listens. */
  readonly opened: Promise<unknown>;

  constructor(options: WriteOptions) {
    this.path = resolveSocketPath(options.socket, options.dataDir);
    this.message = options.message;
    let fail!: (reason: KeyfallError) => void;
    this.link = new Link(this.path, actorOf(options), {
      onPush: (push) => this.receive(push),
      onClose: (reason) => fail(reason),
    });
    this.opened = new Promise((resolve, reject) => {
      fail = reject;
      this.link.socket.once('connect', resolve);
    });
  }

  async call<Name extends Method>(
    method: Name,
    params: Params<Name>,
    timeoutMs: number = DEFAULT_TIMEOUT_MS,
  ): Promise<Result<Name>> {
    const silence = `The agent at ${this.path} did not answer within ${timeoutMs / 1000} seconds. Check that it is not suspended, and read its log.`;
    const timer = setTimeout(
      () => this.link.close(new KeyfallError('AGENT_UNAVAILABLE', silence)),
      timeoutMs,
    );
    try {
      return (await this.link.call(method, JSON.stringify(params))) as Result<Name>;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Adds the request id, the deadline and the command's `--message`. */
  write<Name extends WriteMethod>(
    method: Name,
    params: Omit<Params<Name>, 'requestId' | 'deadline' | 'message'>,
    timeoutMs: number = DEFAULT_TIMEOUT_MS,
  ): Promise<Result<Name>> {
    const envelope = { requestId: randomUUID(), deadline: Date.now() + timeoutMs, message: this.message };
    return this.change(method, { ...params, ...envelope } as Params<Name>, timeoutMs + ANSWER_GRACE_MS);
  }

  /** One of the SDK's writes. It gets more time for the entries that it touches, if `replica` has them. */
  edit(
    namespace: string,
    write: Write,
    { replica, unchangedSince }: { replica?: Replica; unchangedSince?: number | undefined } = {},
  ): Promise<WriteResult> {
    const timeoutMs = DEFAULT_TIMEOUT_MS + (replica ? extraTimeMs(write, replica) : 0);
    return this.write(
      'write',
      { namespace, unchangedSince, write: { ...write, message: this.message } },
      timeoutMs,
    );
  }

  /** A call that may have taken effect even if its answer is lost. Ctrl-C asks the agent to cancel it, and waits to hear. */
  async change<Name extends Method>(
    method: Name,
    params: Params<Name>,
    timeoutMs?: number,
  ): Promise<Result<Name>> {
    if (this.link.closedBy) throw this.link.closedBy;
    const answer = this.call(method, params, timeoutMs).catch((error: KeyfallError) => {
      throw error === this.link.closedBy ? outcomeUnknown(error) : error;
    });
    return whileInterruptible(answer, {
      cancel: () => this.link.call('cancel', '{}').catch(() => {}),
      abandon: () =>
        this.link.close(new KeyfallError('CLOSED', 'The command was stopped before the agent answered.')),
    });
  }

  /** A copy of the namespace that has at least the entries in the scope. An outage gets the last known ones. */
  async load(
    namespace: string,
    scope: Scope,
    { mustBeCurrent = false, timeoutMs = scope.glob?.isPrefix ? BULK_TIMEOUT_MS : DEFAULT_TIMEOUT_MS } = {},
  ): Promise<Excerpt> {
    const freshness = await this.call('excerpt', { namespace, ...scope, mustBeCurrent }, timeoutMs);
    const { loader, revision } = this.arriving!;
    return { ...freshness, revision, replica: loader.finish() };
  }

  async loadCurrent(namespace: string, scope: Scope, timeoutMs?: number): Promise<Replica> {
    return (await this.load(namespace, scope, { mustBeCurrent: true, timeoutMs })).replica;
  }

  async findNamespace(name: string): Promise<NamespaceSummary | undefined> {
    checkNamespace(name);
    return (await this.call('namespaces', {})).find((each) => each.name === name);
  }

  async namespace(name: string): Promise<NamespaceSummary> {
    const found = await this.findNamespace(name);
    if (found) return found;
    throw new KeyfallError(
      'UNKNOWN_NAMESPACE',
      `There is no namespace ${quote(name)}. See "keyfall namespace list", or make it with "keyfall namespace create ${name}".`,
    );
  }

  close(): void {
    this.link.close();
  }

  private receive(push: Push | Buffer): undefined {
    if (Buffer.isBuffer(push)) this.arriving?.loader.write(push);
    else if (push.type === 'snapshot')
      this.arriving = { loader: new SnapshotLoader(push.layout), revision: push.revision };
  }
}

/** Connects, and disconnects when the work is done. */
export async function withAgent<Outcome>(
  options: WriteOptions,
  work: (agent: AgentClient) => Promise<Outcome>,
): Promise<Outcome> {
  const agent = new AgentClient(options);
  await agent.opened;
  try {
    return await work(agent);
  } finally {
    agent.close();
  }
}
