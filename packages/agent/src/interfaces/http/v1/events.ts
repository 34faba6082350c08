import {
  type Cursor,
  covers,
  type Delta,
  type Domain,
  EVERY_KEY,
  FRESH_FOR_MS,
  formatPattern,
  type Glob,
  type Head,
  KeyfallError,
  type Position,
  parseGlob,
  versionAt,
} from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Namespace } from '../../../feed/namespace.ts';
import { readable } from '../../../operations/reads.ts';
import { Outbox } from '../../outbox.ts';
import { type Sink, Subscription } from '../../subscription.ts';
import { secretOf } from '../access.ts';
import type { HttpHost } from '../host.ts';
import { openShape, responses, shape, text } from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest } from './context.ts';

const MAX_STREAMS = 1000;
const BEAT_MS = 1000;
/** Keeps proxies from closing a quiet stream, and moves its id past what happened elsewhere. */
const MAX_QUIET_BEATS = 15;

export function addEventRoute(app: FastifyInstance, host: HttpHost): void {
  const streams = new Set<EventStream>();
  const timer = setInterval(() => {
    for (const stream of streams) stream.beat();
  }, BEAT_MS).unref();
  app.addHook('preClose', async () => {
    clearInterval(timer);
    for (const stream of streams) stream.end();
  });

  const schema = {
    tags: ['Events'],
    summary: 'Follow changes as server-sent events',
    produces: ['text/event-stream'],
    querystring: shape({}, { glob: text('The default is *.') }),
    headers: openShape({}, { 'last-event-id': text('Resumes after this event.') }),
    response: responses(text('The events reset, change, status and error.')),
  };
  app.get(
    `${NAMESPACE_URL}/events`,
    { schema, exposeHeadRoute: false },
    async (request: NamespaceRequest<{ glob?: string }>, reply) => {
      const glob = request.query.glob === undefined ? EVERY_KEY : parseGlob(request.query.glob);
      await host.services.follower.syncIfPrompt();
      const namespace = await readable(host.services, request.params.namespace);
      if (streams.size >= MAX_STREAMS)
        throw new KeyfallError(
          'AGENT_UNAVAILABLE',
          `The agent serves its limit of ${MAX_STREAMS} streams. Try again.`,
        );
      if (request.raw.socket.destroyed) return reply.hijack();
      const stream = new EventStream(host, request, reply, namespace, glob);
      streams.add(stream);
      reply.raw.once('close', () => streams.delete(stream));
      return reply;
    },
  );
}

class EventStream implements Sink {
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
    request: NamespaceRequest,
    reply: FastifyReply,
    namespace: Namespace,
    glob: Glob,
  ) {
    const { name } = namespace;
    const secret = secretOf(request)!;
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
    reply.raw.once('close', () => this.subscription.close());
  }

  beat(): void {
    if (!this.isAdmitted()) this.end(new KeyfallError('UNAUTHORIZED', 'The token was revoked.'));
    else this.subscription.sendHead();
    this.quietBeats++;
  }

  end(error?: KeyfallError): void {
    if (error) this.send('error', JSON.stringify({ code: error.code, message: error.message }));
    this.subscription?.close();
    void this.outbox.drained().then(() => this.reply.raw.end());
  }

  /** The client must read what it needs afresh, since the changes up to here are not available. */
  snapshot({ origin, position, replica }: Namespace): void {
    this.origin = origin;
    this.domains = replica.domains;
    this.send('reset', JSON.stringify({ revision: position.revision }), position);
  }

  delta(delta: Delta): void {
    const domains = this.currentDomains() ?? this.domains;
    const changes = delta.changes
      .filter(({ key }) => covers(this.glob, key))
      .map(({ key, slots, changeSet, json, expiresAt }) => ({
        action: json === undefined ? 'delete' : 'set',
        key,
        pattern: formatPattern(slots, domains),
        changeSet,
        ...(json !== undefined && {
          value: JSON.parse(json),
          version: versionAt(delta),
          expiresAt: expiresAt && new Date(expiresAt),
        }),
      }));
    if (changes.length > 0) this.send('change', JSON.stringify({ revision: delta.revision, changes }), delta);
  }

  head({ position, confirmedAt = 0, problem }: Head): void {
    const status = !problem && Date.now() - confirmedAt < FRESH_FOR_MS ? 'live' : 'stale';
    if (status === this.status && this.quietBeats < MAX_QUIET_BEATS) return;
    this.status = status;
    this.send('status', JSON.stringify({ status }), position);
  }

  drained(): Promise<boolean> {
    return this.outbox.drained();
  }

  private send(event: string, json: string, position?: Position): void {
    const id = position ? `id: ${position.revision}.${position.revisionId}.${this.origin}\n` : '';
    this.quietBeats = 0;
    this.outbox.send(Buffer.from(`event: ${event}\n${id}data: ${json}\n\n`));
  }
}

/** An id that means nothing here gets a reset, as one that is too old does. */
function parseEventId(id: unknown): Cursor | undefined {
  const [, revision, revisionId, origin] = /^(\d{1,15})\.(\d{1,10})\.([\da-f/-]{73})$/.exec(String(id)) ?? [];
  return origin === undefined
    ? undefined
    : { origin, revision: Number(revision), revisionId: Number(revisionId) };
}
