import { createConnection, type Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { errorFromData, KeyfallError, toKeyfallError } from '../model/errors.ts';
import { encodeJson, encodeMessage, FrameReader, protocolError } from './frames.ts';
import { type AgentMessage, type Hello, PROTOCOL_VERSION, type Push } from './messages.ts';

/** An agent speaks every second, so this much silence means that it is frozen. */
const SILENT_CHECKS = 15;
const CHECK_EVERY_MS = 1000;
/** A backlog of small messages must not hold the event loop either. */
const MAX_WORK_MS = 4;

export interface LinkListener {
  /** While a returned promise is pending, no further message is handled. */
  onPush?(push: Push | Buffer): Promise<void> | undefined;
  /** Called once, before the calls in flight reject with the same error. */
  onClose?(reason: KeyfallError): void;
}

/** One connection to an agent. It does not retry. */
export class Link {
  readonly socket: Socket;
  /** Why the link closed, once it has. */
  closedBy: KeyfallError | undefined;
  private readonly listener: LinkListener;
  private readonly reader = new FrameReader<AgentMessage>();
  private readonly calls = new Map<
    number,
    { resolve(result: unknown): void; reject(error: KeyfallError): void }
  >();
  private readonly watchdog: NodeJS.Timeout;
  private silentChecks = 0;
  private lastCallId = 0;
  private holds = 0;
  /** The time spent on messages since the last hold. */
  private workedMs = 0;

  constructor(path: string, actor: string | undefined, listener: LinkListener = {}) {
    this.listener = listener;
    this.socket = createConnection(path);
    this.socket.on('data', (chunk) => {
      this.silentChecks = 0;
      this.reader.push(chunk);
      this.drain();
    });
    this.socket.on('error', (error) => this.close(unreachable(path, error)));
    this.socket.on('close', () => this.close(unreachable(path, { code: 'ECONNRESET' })));
    // Counting checks, not time, spares a link whose own process was the one that paused.
    this.watchdog = setInterval(() => {
      if (this.holds === 0 && ++this.silentChecks > SILENT_CHECKS)
        this.close(unreachable(path, { code: 'ETIMEDOUT' }));
    }, CHECK_EVERY_MS).unref();
    const hello: Hello = { type: 'hello', protocol: PROTOCOL_VERSION, actor, pid: process.pid };
    this.socket.write(encodeMessage(hello));
  }

  call(method: string, paramsJson: string): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.closedBy) throw this.closedBy;
      const id = ++this.lastCallId;
      const frame = encodeJson(`{"type":"call","id":${id},"method":"${method}","params":${paramsJson}}`);
      this.calls.set(id, { resolve, reject });
      // Calls made in one turn leave in one packet, so the agent can commit them together.
      if (this.socket.writableCorked === 0) {
        this.socket.cork();
        process.nextTick(() => this.socket.uncork());
      }
      this.socket.write(frame);
    });
  }

  close(reason: KeyfallError = new KeyfallError('CLOSED', 'The connection was closed.')): void {
    if (this.closedBy) return;
    this.closedBy = reason;
    clearInterval(this.watchdog);
    this.socket.destroy();
    this.listener.onClose?.(reason);
    for (const call of this.calls.values()) call.reject(reason);
    this.calls.clear();
  }

  /** Handles no message until the work is done. */
  private async holdFor(work: Promise<unknown>): Promise<void> {
    this.holds++;
    this.socket.pause();
    await work.catch((error: unknown) => this.close(toKeyfallError(error)));
    if (--this.holds > 0) return;
    this.workedMs = 0;
    this.socket.resume();
    this.drain();
  }

  private drain(): void {
    try {
      const start = performance.now();
      while (this.holds === 0 && !this.closedBy) {
        const message = this.reader.nextInSlices();
        if (message === undefined) break;
        if (message instanceof Promise)
          void this.holdFor(message.then((parsed) => this.closedBy ?? this.handle(parsed)));
        else this.handle(message);
        if (performance.now() - start > MAX_WORK_MS) break;
      }
      // Many chunks may come in one turn, so their times add up. A short one is never interrupted: the writes
      // that its replies set off then reach the agent together, and share a commit.
      this.workedMs += performance.now() - start;
      if (this.workedMs > MAX_WORK_MS) void this.holdFor(setImmediate());
    } catch (error) {
      this.close(toKeyfallError(error));
    }
  }

  private handle(message: AgentMessage | Buffer): void {
    if (Buffer.isBuffer(message) || (message.type !== 'reply' && message.type !== 'goodbye')) {
      const work = this.listener.onPush?.(message);
      if (work) void this.holdFor(work);
      return;
    }
    if (message.type === 'goodbye') throw errorFromData(message.error);
    const call = this.calls.get(message.id);
    if (!call) throw protocolError('a reply to no call');
    this.calls.delete(message.id);
    if (message.error) call.reject(errorFromData(message.error));
    else call.resolve(message.result);
  }
}

function unreachable(path: string, cause: { code?: string; message?: string }): KeyfallError {
  const start = 'Start one with "keyfall agent", or point KEYFALL_SOCKET at its socket.';
  const lost = `The agent at ${path} closed the connection. Check that it is running.`;
  const messages: Record<string, string> = {
    ENOENT: `No agent is running at ${path}. ${start}`,
    ECONNREFUSED: `No agent answers at ${path}. ${start}`,
    EACCES: `This user may not open the agent's socket ${path}. Run as the same user as the agent, or in its --socket-group.`,
    ETIMEDOUT: `The agent at ${path} has stopped answering. Check that it is not suspended.`,
    ECONNRESET: lost,
    EPIPE: lost,
  };
  const message =
    messages[cause.code ?? ''] ?? `The agent at ${path} cannot be reached: ${cause.message}. ${start}`;
  return new KeyfallError('AGENT_UNAVAILABLE', message, cause instanceof Error ? { cause } : undefined);
}
