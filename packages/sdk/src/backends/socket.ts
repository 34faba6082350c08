import { randomUUID } from 'node:crypto';
import type { ErrorListener } from '../live/hooks.ts';
import type { LiveData } from '../live/live-data.ts';
import type { StatusTracker } from '../live/status.ts';
import { backoffMs } from '../model/backoff.ts';
import { toHostTime } from '../model/clock.ts';
import type { Domain } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import type { Slots } from '../model/patterns.ts';
import { Link } from '../protocol/link.ts';
import type { HistoryPage, Methods, WriteResult } from '../protocol/messages.ts';
import type { Backend } from './backend.ts';
import { CallQueue } from './call-queue.ts';
import { Follower } from './follower.ts';

export interface SocketSettings {
  namespace: string;
  path: string;
  /** The domains to create the namespace with, if it is missing. */
  create: readonly Domain[] | undefined;
  timeoutMs: number;
  cacheDir: string | undefined;
  actor: string | undefined;
  report: ErrorListener;
}

const FIRST_RETRY_MS = 20;
const MAX_RETRY_MS = 1000;
/** With a cache at hand, a start waits no longer than this for an agent that is there but silent. */
const PATIENCE_WITH_CACHE_MS = 2000;

/** Keeps one subscription to the agent alive, resuming it after every break. */
export class SocketBackend implements Backend {
  readonly data: LiveData;
  readonly status: StatusTracker;
  private readonly settings: SocketSettings;
  /** The agent gives up this much sooner, because its answer says more than a timeout could. */
  private readonly marginMs: number;
  private readonly follower: Follower;
  private readonly calls = new CallQueue();
  private link: Link | undefined;
  private retryTimer: NodeJS.Timeout | undefined;
  private failures = 0;
  private lastFailure: KeyfallError | undefined;
  /** Set until `start` settles. */
  private starting: { resolve(): void; reject(error: KeyfallError): void } | undefined;
  private isClosed = false;

  constructor(settings: SocketSettings) {
    this.settings = settings;
    this.marginMs = Math.min(1000, Math.ceil(settings.timeoutMs / 5));
    this.follower = new Follower(settings.namespace, settings.cacheDir, settings.report);
    this.data = this.follower.data;
    this.status = this.follower.status;
  }

  /** Resolves once there is data, from the agent or else from the cache. */
  async start(holdsProcess = true): Promise<void> {
    await this.follower.loadCache();
    if (this.isClosed) throw closedEarly();
    const { timeoutMs, path } = this.settings;
    const silence = (): KeyfallError =>
      this.lastFailure ??
      new KeyfallError(
        'AGENT_UNAVAILABLE',
        `The agent at ${path} sent no data within ${timeoutMs} ms. Check "keyfall status", or raise timeoutMs.`,
      );
    const timers = [setTimeout(() => this.startWithout(silence()), timeoutMs)];
    if (this.follower.cursor) {
      timers.push(
        setTimeout(() => this.follower.isLoading || this.startWithout(silence()), PATIENCE_WITH_CACHE_MS),
      );
    }
    if (!holdsProcess) for (const timer of timers) timer.unref();
    try {
      await new Promise<void>((resolve, reject) => {
        this.starting = { resolve, reject };
        this.open();
      });
    } finally {
      this.starting = undefined;
      for (const timer of timers) clearTimeout(timer);
    }
    await this.follower.finishStart();
  }

  write(writeJson: string, deadline: number): Promise<WriteResult> {
    const envelope = `"namespace":"${this.settings.namespace}","requestId":"${randomUUID()}"`;
    // The agent is told by the host's clock, which may have stepped by the time that the write is sent again.
    const params = (): string =>
      `{${envelope},"deadline":${Math.floor(Date.now() + deadline - this.marginMs - performance.now())},"write":${writeJson}}`;
    return this.calls.call('write', params, deadline) as Promise<WriteResult>;
  }

  async sync(): Promise<void> {
    await this.call('sync', {});
  }

  history(key: string, limit: number, before: string | undefined, where?: Slots): Promise<HistoryPage> {
    return this.call('history', { namespace: this.settings.namespace, key, limit, before, where });
  }

  async description(key: string): Promise<string | undefined> {
    return (
      await this.call('descriptions', { namespace: this.settings.namespace, glob: key, exact: true })
    )[0]?.[1];
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.retryTimer);
    this.link?.close();
    this.starting?.reject(closedEarly());
    this.calls.failAll(closedEarly());
    await this.follower.close();
  }

  private call<Name extends keyof Methods>(
    method: Name,
    params: Methods[Name]['params'],
  ): Promise<Methods[Name]['result']> {
    const deadline = performance.now() + this.settings.timeoutMs;
    return this.calls.call(method, () => JSON.stringify(params), deadline) as Promise<
      Methods[Name]['result']
    >;
  }

  private open(): void {
    const { follower, settings } = this;
    // The cursor is only right once the last connection's work has ended.
    if (follower.busy) return void follower.busy.then(() => this.isClosed || this.open());
    follower.restart();
    const link = new Link(settings.path, settings.actor, {
      onPush: (push) => follower.receive(push),
      onClose: (reason) => this.onBreak(reason),
    });
    link.socket.unref();
    this.link = link;
    const params: Methods['subscribe']['params'] = {
      namespace: settings.namespace,
      from: follower.resumesFrom,
      confirmedAt: follower.status.confirmedAt && toHostTime(follower.status.confirmedAt),
      ...(this.starting && { create: settings.create, adopt: true }),
    };
    link.call('subscribe', JSON.stringify(params)).then(
      () => this.onSubscribed(link),
      (error: KeyfallError) => link.close(error),
    );
  }

  private onSubscribed(link: Link): void {
    if (link.closedBy) return;
    this.failures = 0;
    this.lastFailure = undefined;
    this.calls.resume(link);
    this.starting?.resolve();
  }

  private onBreak(reason: KeyfallError): void {
    if (this.isClosed) return;
    const isPassing = reason.code === 'AGENT_UNAVAILABLE' || reason.code === 'DATABASE_UNAVAILABLE';
    const isNews = reason.code !== this.lastFailure?.code;
    this.lastFailure = reason;
    this.calls.suspend(reason);
    this.status.update(undefined, reason);
    if (!isPassing) this.calls.failAll(reason);
    if (!this.starting) {
      if (isNews) this.settings.report(reason);
    } else if (!isPassing) {
      this.starting.reject(reason);
    } else if (this.follower.cursor && !this.follower.lacksEntries) {
      this.startWithout(reason);
    }
    if (this.isClosed) return;
    this.retryTimer = setTimeout(
      () => this.open(),
      backoffMs(this.failures++, FIRST_RETRY_MS, MAX_RETRY_MS),
    ).unref();
  }

  private startWithout(reason: KeyfallError): void {
    if (this.follower.cursor) {
      this.status.update(undefined, reason);
      this.settings.report(reason);
      this.starting?.resolve();
    } else {
      this.starting?.reject(reason);
    }
  }
}

function closedEarly(): KeyfallError {
  return new KeyfallError('CLOSED', 'close() was called before the agent answered.');
}
