import { EVERY_KEY, KeyfallError, parseGlob } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { readable } from '../../../operations/reads.ts';
import type { HttpHost } from '../host.ts';
import { whenFinished } from '../large-answers.ts';
import { openShape, responses, shape, text } from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest } from './context.ts';
import { EventSender, EventStream } from './event-stream.ts';

const MAX_STREAMS = 1000;
const BEAT_MS = 1000;

export function addEventRoute(app: FastifyInstance, host: HttpHost): void {
  const streams = new Set<EventStream>();
  const sender = new EventSender();
  const timer = setInterval(() => {
    sender.tidy();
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
      const stream = new EventStream(host, sender, request, reply, namespace, glob);
      streams.add(stream);
      whenFinished(reply, () => streams.delete(stream));
      return reply;
    },
  );
}
