import { setImmediate } from 'node:timers/promises';
import {
  type Cursor,
  type Delta,
  type Domain,
  fromHostTime,
  type Glob,
  type Head,
  isFresh,
  KeyfallError,
  type Position,
  runInSlices,
  type Steps,
} from '@keyfall/sdk/internal';
import type { FastifyReply } from 'fastify';
import type { Namespace } from '../../../feed/namespace.ts';
import { Signal } from '../../../system/signal.ts';
import { Outbox } from '../../outbox.ts';
import { type Sink, Subscription } from '../../subscription.ts';
import { secretOf } from '../access.ts';
import type { HttpHost } from '../host.ts';
import { whenFinished } from '../large-answers.ts';
import { ChangeEncoder } from './change-events.ts';
import type { NamespaceRequest } from './context.ts';

/** Keeps proxies from closing a quiet stream, and moves its id past what happened elsewhere. */
const MAX_QUIET_BEATS = 15;
/** A stream that is this far behind is cut off. It resumes from the log when it comes back. */
const MAX_QUEUED_EVENTS = 10_000;
/** A stream's turn ends after deltas of this size, so that the others need them while they are still kept. */
const TURN_BYTES = 2 ** 20;
/** Fewer bytes are copied, or they would keep their whole delta in memory while the reader is slow. */
const MIN_SHARED_BYTES = 2 ** 12;
/** The outbox sees a reader's progress only between frames. */
const FRAME_BYTES = 2 ** 20;

/** Gives the streams that have events their turns, in slices. */
export class EventSender {
  private readonly encoder = new ChangeEncoder();
  private readonly due = new Set<EventStream>();
  private isSending = false;

  async wake(stream: EventStream): Promise<void> {
    this.due.add(stream);
    if (this.isSending) return;
    this.isSending = true;
    await setImmediate();
    await runInSlices(this.sendAll());
  }

  tidy(): void {
    if (!this.isSending) this.encoder.forget();
  }

  private *sendAll(): Steps<void> {
    for (const stream of this.due) {
      this.due.delete(stream);
      yield* stream.takeTurn(this.encoder);
      yield;
    }
    this.isSending = false;
  }
}

/** A finished event, or a delta with what it takes to encode it. */
type Queued = string | { delta: Delta; origin: string; domains: readonly Domain[] };

export class EventStream implements Sink {
  private readonly sender: EventSender;
  /** Every event passes through here, which keeps their order while a delta is being encoded. */
  private readonly queue: Queued[] = [];
  private readonly emptied = new Signal();
  private readonly reply: FastifyReply;
  private readonly glob: Glob;
  private readonly outbox: Outbox;
  private readonly subscription: Subscription;
  private readonly isAdmitted: () => boolean;
  private readonly currentDomains: () => readonly Domain[] | undefined;
  private origin: string;
  private domains: readonly Domain[];
  private status: string | undefined;
  private quietBeats = 0;

  constructor(
    { services }: HttpHost,
    sender: EventSender,
    request: NamespaceRequest,
    reply: FastifyReply,
    namespace: Namespace,
    glob: Glob,
  ) {
    const { name } = namespace;
    const secret = secretOf(request)!;
    this.sender = sender;
    this.reply = reply.hijack();
    this.glob = glob;
    this.origin = namespace.origin;
    this.domains = namespace.replica.domains;
    this.isAdmitted = () => services.tokens.find(secret) !== undefined;
    this.currentDomains = () => services.follower.namespaces.get(name)?.replica.domains;
    this.outbox = new Outbox(reply.raw, () => reply.raw.destroy());
    reply.raw
      .writeHead(200, {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      })
      .flushHeaders();
    const reader = { namespace: name, from: parseEventId(request.headers['last-event-id']), adopt: true };
    this.subscription = new Subscription(services, this, reader, (error) => this.end(error));
    void this.subscription.ready();
    whenFinished(reply, () => this.subscription.close());
  }

  beat(): void {
    if (!this.isAdmitted()) this.end(new KeyfallError('UNAUTHORIZED', 'The token was revoked.'));
    else this.subscription.sendHead();
    this.quietBeats++;
  }

  end(error?: KeyfallError): void {
    if (error) this.send('error', JSON.stringify({ code: error.code, message: error.message }));
    this.subscription?.close();
    void this.drained().then(() => this.reply.raw.end());
  }

  /** The client must read what it needs afresh, since the changes up to here are not available. */
  snapshot({ origin, position, replica }: Namespace): void {
    this.origin = origin;
    this.domains = replica.domains;
    this.send('reset', JSON.stringify({ revision: position.revision }), position);
  }

  delta(delta: Delta): void {
    this.enqueue({ delta, origin: this.origin, domains: this.currentDomains() ?? this.domains });
  }

  head({ position, confirmedAt = 0, problem }: Head): void {
    const status = !problem && isFresh(fromHostTime(confirmedAt)) ? 'live' : 'stale';
    if (status === this.status && this.quietBeats < MAX_QUIET_BEATS) return;
    this.status = status;
    this.send('status', JSON.stringify({ status }), position);
  }

  async drained(): Promise<boolean> {
    while (this.queue.length > 0) await this.emptied.next();
    return this.outbox.drained();
  }

  /** Sends some of the queued events, and asks for another turn if more are left. */
  *takeTurn(encoder: ChangeEncoder): Steps<void> {
    const { raw } = this.reply;
    const frames: (string | Buffer)[] = [];
    let taken = 0;
    for (let bytes = 0; taken < this.queue.length && bytes < TURN_BYTES; yield) {
      const queued = this.queue[taken++]!;
      if (typeof queued === 'string') frames.push(queued);
      else bytes += yield* this.addChanges(frames, queued, encoder);
    }
    // Left to themselves, the writes of every stream in a slice would reach the kernel after it, in one go.
    raw.cork();
    for (const frame of frames) this.outbox.send(typeof frame === 'string' ? Buffer.from(frame) : frame);
    raw.uncork();
    this.queue.splice(0, taken);
    if (this.queue.length > 0) void this.sender.wake(this);
    else this.emptied.fire();
  }

  /** Returns the size of the whole delta. */
  private *addChanges(
    frames: (string | Buffer)[],
    { delta, origin, domains }: Exclude<Queued, string>,
    encoder: ChangeEncoder,
  ): Steps<number> {
    const id = eventId(delta, origin);
    const changes = yield* encoder.encode(id, delta, domains);
    if (changes === 'too large') {
      frames.push(`${eventStart('reset', id)}{"revision":${delta.revision}}\n\n`);
      return 0;
    }
    const own = changes.under(this.glob);
    if (own) {
      const [start, end] = [`${eventStart('change', id)}{"revision":${delta.revision},"changes":[`, ']}\n\n'];
      this.quietBeats = 0;
      if (own.length < MIN_SHARED_BYTES) frames.push(start + own.toString() + end);
      else frames.push(start, ...framesOf(own), end);
    }
    return changes.bytes.length;
  }

  private send(event: string, json: string, position?: Position): void {
    this.quietBeats = 0;
    this.enqueue(`${eventStart(event, position && eventId(position, this.origin))}${json}\n\n`);
  }

  private enqueue(queued: Queued): void {
    if (this.queue.length >= MAX_QUEUED_EVENTS) this.reply.raw.destroy();
    else if (this.queue.push(queued) === 1) void this.sender.wake(this);
  }
}

function framesOf(bytes: Buffer): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / FRAME_BYTES) }, (_, index) =>
    bytes.subarray(index * FRAME_BYTES, (index + 1) * FRAME_BYTES),
  );
}

function eventStart(event: string, id: string | undefined): string {
  return `event: ${event}\n${id === undefined ? '' : `id: ${id}\n`}data: `;
}

function eventId({ revision, revisionId }: Position, origin: string): string {
  return `${revision}.${revisionId}.${origin}`;
}

/** An id that means nothing here gets a reset, as one that is too old does. */
function parseEventId(id: unknown): Cursor | undefined {
  const [, revision, revisionId, origin] = /^(\d{1,15})\.(\d{1,10})\.([\da-f/-]{73})$/.exec(String(id)) ?? [];
  return origin === undefined
    ? undefined
    : { origin, revision: Number(revision), revisionId: Number(revisionId) };
}
