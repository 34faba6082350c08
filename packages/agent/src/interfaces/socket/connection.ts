import type { Socket } from 'node:net';
import {
  type Call,
  type ClientMessage,
  checkActor,
  type ErrorData,
  encodeJson,
  encodeMessage,
  errorToData,
  FrameReader,
  KeyfallError,
  PROTOCOL_VERSION,
  protocolError,
  runAtOnce,
  toKeyfallError,
} from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import { describeForLog } from '../../database/errors.ts';
import { clockHead } from '../../operations/health.ts';
import type { Services } from '../../operations/services.ts';
import { JsonText, stringifyInSteps } from '../../parsing/json-text.ts';
import { Outbox } from '../outbox.ts';
import { type Reader, Subscription } from '../subscription.ts';
import { type Caller, handle } from './handlers.ts';
import type { AgentStatus } from './methods.ts';
import { frameSink } from './sink.ts';

/** Past either, the agent stops reading from a client until it has answered some calls. */
const MAX_OPEN_CALLS = 4096;
const MAX_OPEN_BYTES = 64 * 2 ** 20;
const HELLO_WITHIN_BEATS = 10;
const MAX_HELLO_BYTES = 2 ** 17;
const GOODBYE_MS = 1000;
const MAX_LISTED_NAMESPACES = 20;

export interface Host {
  services: Services;
  log: Logger;
  defaultActor: string;
  /** Calls other than `status` wait for this. */
  started: Promise<void>;
  listClients(): AgentStatus['clients'];
}

/** One client of the socket. */
export class Connection implements Caller {
  readonly services: Services;
  readonly outbox: Outbox;
  private readonly closing = new AbortController();
  readonly closed: AbortSignal = this.closing.signal;
  actor: string;
  pid: number | undefined;
  subscription: Subscription | undefined;
  openCalls = 0;
  private readonly socket: Socket;
  private readonly host: Host;
  private readonly reader = new FrameReader<ClientMessage>();
  private openBytes = 0;
  /** Read, but not yet charged to a call. */
  private looseBytes = 0;
  private hasGreeted = false;
  private beats = 0;
  private takesCalls = true;
  /** While a large call is parsed, those behind it wait, since writes apply in order. */
  private isParsing = false;
  private isClosed = false;

  constructor(socket: Socket, host: Host) {
    this.socket = socket;
    this.host = host;
    this.services = host.services;
    this.actor = host.defaultActor;
    this.outbox = new Outbox(socket, () => {
      host.log.warn(
        { namespace: this.subscription?.name, pid: this.pid },
        'A client stopped reading, and was cut off',
      );
      socket.destroy();
    });
    socket.on('data', (chunk) => {
      if (!this.takesCalls) return;
      this.looseBytes += chunk.length;
      this.reader.push(chunk);
      this.readCalls();
    });
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.stop());
  }

  listClients(): AgentStatus['clients'] {
    return this.host.listClients();
  }

  async subscribe(reader: Reader): Promise<void> {
    if (this.subscription) throw protocolError('a second subscription on one connection');
    if (this.isClosed) return;
    this.subscription = new Subscription(this.services, frameSink(this.outbox), reader, (error) =>
      this.dismiss(error),
    );
    await this.subscription.ready();
  }

  /** Lets the client know that the agent is alive, and how current its data is. */
  beat(): void {
    if (this.subscription) this.subscription.sendHead();
    else if (this.hasGreeted) this.outbox.send(encodeMessage(clockHead(this.services)));
    else if (++this.beats > HELLO_WITHIN_BEATS) this.dismiss(protocolError('no hello'));
  }

  /** The calls under way are still answered. */
  stopTakingCalls(): void {
    this.takesCalls = false;
  }

  /** Says why, then closes. */
  dismiss(reason: KeyfallError): void {
    if (this.isClosed) return;
    this.stop();
    this.outbox.send(encodeMessage({ type: 'goodbye', error: this.describe(reason) }));
    void this.outbox.drained().then(() => this.socket.end());
    setTimeout(() => this.socket.destroy(), GOODBYE_MS).unref();
  }

  private stop(): void {
    this.isClosed = true;
    this.takesCalls = false;
    this.subscription?.close();
    this.closing.abort(new KeyfallError('CLOSED', 'The connection was closed.'));
  }

  /** Whoever may open the socket may use every namespace, and so may learn their names. */
  private describe(error: KeyfallError): ErrorData {
    const data = errorToData(error);
    if (data.code !== 'UNKNOWN_NAMESPACE' || this.services.follower.catalog.size === 0) return data;
    const names = [...this.services.follower.catalog.keys()].sort();
    const list =
      names.slice(0, MAX_LISTED_NAMESPACES).join(', ') + (names.length > MAX_LISTED_NAMESPACES ? ', …' : '.');
    return { ...data, message: `${data.message} There are: ${list}` };
  }

  private readCalls(): void {
    try {
      while (this.takesCalls) {
        if (this.isParsing || this.openCalls >= MAX_OPEN_CALLS || this.openBytes >= MAX_OPEN_BYTES) {
          this.socket.pause();
          return;
        }
        const message = this.reader.nextInSlices();
        if (message === undefined) break;
        if (message instanceof Promise) void this.receiveLater(message);
        else this.receive(message);
      }
      if (!this.hasGreeted && this.looseBytes > MAX_HELLO_BYTES) throw protocolError('no hello');
      this.socket.resume();
    } catch (error) {
      this.reject(error);
    }
  }

  private async receiveLater(parsing: Promise<ClientMessage>): Promise<void> {
    this.isParsing = true;
    try {
      const message = await parsing;
      if (this.takesCalls) this.receive(message);
    } catch (error) {
      this.reject(error);
    }
    this.isParsing = false;
    this.readCalls();
  }

  private reject(error: unknown): void {
    this.host.log.warn({ pid: this.pid, error: describeForLog(error) }, 'A client broke the protocol');
    this.dismiss(toKeyfallError(error));
  }

  private receive(message: ClientMessage | Buffer): void {
    if (Buffer.isBuffer(message)) throw protocolError('a frame of bytes');
    if (this.hasGreeted) {
      if (
        message.type !== 'call' ||
        !Number.isSafeInteger(message.id) ||
        typeof message.method !== 'string'
      ) {
        throw protocolError('a message that is not a call');
      }
      void this.answer(message);
      return;
    }
    if (message.type !== 'hello') throw protocolError('no hello');
    if (message.protocol !== PROTOCOL_VERSION) {
      throw new KeyfallError(
        'PROTOCOL_ERROR',
        `The client speaks protocol version ${Number.isInteger(message.protocol) ? message.protocol : 'unknown'}, and the agent version ${PROTOCOL_VERSION}. Use the same release of Keyfall for both.`,
      );
    }
    if (message.actor !== undefined) this.actor = checkActor(message.actor);
    this.pid = Number.isSafeInteger(message.pid) ? message.pid : undefined;
    this.hasGreeted = true;
  }

  private async answer({ id, method, params }: Call): Promise<void> {
    const bytes = this.looseBytes;
    this.looseBytes = 0;
    this.openCalls++;
    this.openBytes += bytes;
    let reply: Buffer;
    try {
      if (method !== 'status') await this.host.started;
      const answer = { type: 'reply', id, result: await handle(this, method, params) };
      reply =
        answer.result instanceof JsonText
          ? encodeJson(runAtOnce(stringifyInSteps(answer, 1)))
          : encodeMessage(answer);
    } catch (error) {
      const failure = toKeyfallError(error);
      if (failure.code === 'INTERNAL')
        this.host.log.error({ method, error: describeForLog(error) }, 'A call failed');
      reply = encodeMessage({ type: 'reply', id, error: this.describe(failure) });
    }
    if (!this.isClosed) this.outbox.send(reply);
    this.openCalls--;
    this.openBytes -= bytes;
    if (this.socket.isPaused()) this.readCalls();
  }
}
