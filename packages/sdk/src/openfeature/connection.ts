import { setTimeout as sleep } from 'node:timers/promises';
import { attemptConnect, type ConnectOptions } from '../client/connect.ts';
import type { KeyValueResolver } from '../client/resolver.ts';
import { backoffMs } from '../model/backoff.ts';
import { type ErrorCode, KeyfallError, toKeyfallError } from '../model/errors.ts';

/** Faults in the options, which no waiting mends. */
const FINAL: ErrorCode[] = ['INVALID_ARGUMENT', 'INVALID_DOMAIN', 'LIMIT_EXCEEDED'];
/** An attempt that ends in one of these has cost next to nothing. Another may have loaded the whole namespace. */
const CHEAP: ErrorCode[] = ['AGENT_UNAVAILABLE', 'DATABASE_UNAVAILABLE', 'UNKNOWN_NAMESPACE'];
const FIRST_RETRY_MS = 100;
const MAX_CHEAP_RETRY_MS = 1000;
const MAX_RETRY_MS = 30_000;

/** `isLate` says that the first attempt had failed. */
type Listener = (resolver: KeyValueResolver, isLate: boolean) => void;

/** Connects, and after a failure goes on trying in the background. OpenFeature initializes a provider only once. */
export class Connection {
  /** Why the last attempt failed. */
  failure: KeyfallError | undefined;
  /** The outcome of the first attempt. */
  readonly opened: Promise<void>;
  private readonly options: ConnectOptions;
  private readonly onConnected: Listener;
  private readonly closing = new AbortController();
  private readonly trying: Promise<void>;
  private resolver: KeyValueResolver | undefined;

  constructor(options: ConnectOptions, onConnected: Listener) {
    this.options = options;
    this.onConnected = onConnected;
    this.opened = this.attempt(true);
    this.trying = this.opened.catch(() => this.retry());
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.trying;
    await this.resolver?.close();
  }

  private async attempt(isFirst: boolean): Promise<void> {
    const { signal } = this.closing;
    try {
      this.resolver = await attemptConnect(this.options, { signal, holdsProcess: isFirst });
      if (signal.aborted) throw new KeyfallError('CLOSED', 'The provider was closed while it connected.');
    } catch (error) {
      this.failure = toKeyfallError(error);
      throw error;
    }
    this.failure = undefined;
    this.onConnected(this.resolver, !isFirst);
  }

  private async retry(): Promise<void> {
    const { signal } = this.closing;
    for (
      let failures = 0;
      this.failure && !FINAL.includes(this.failure.code) && !signal.aborted;
      failures++
    ) {
      const maxMs = CHEAP.includes(this.failure.code) ? MAX_CHEAP_RETRY_MS : MAX_RETRY_MS;
      await sleep(backoffMs(failures, FIRST_RETRY_MS, maxMs), undefined, { signal, ref: false })
        .then(() => this.attempt(false))
        // The loop's condition sees both a failure and the close.
        .catch(() => {});
    }
  }
}
