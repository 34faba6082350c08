import type { FastifyInstance, onSendHookHandler } from 'fastify';
import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { isUnlimited } from '../../nodes/grants.ts';
import { health } from '../../operations/health.ts';
import { listWatches } from '../../store/watches.ts';
import { outOfScope } from './access.ts';
import type { HttpHost } from './host.ts';
import { oneOfTexts, responses, shape, text } from './schemas.ts';

export function addMonitoringRoutes(app: FastifyInstance, host: HttpHost): void {
  const tags = ['Monitoring'];
  const config = { access: 'public' } as const;
  const probe = (summary: string, ...states: string[]): object => ({
    tags,
    summary,
    security: [],
    response: responses(shape({ status: oneOfTexts(...states) })),
  });

  app.get('/healthz', { config, schema: probe('200 while the agent runs', 'ok') }, () => ({ status: 'ok' }));
  app.get(
    '/readyz',
    { config, schema: probe('200 while its data is live, and else 503', 'live', 'stale') },
    (_request, reply) => {
      const { status } = health(host.services);
      return reply.code(status === 'live' ? 200 : 503).send({ status });
    },
  );

  const registry = createRegistry(app, host);
  app.get(
    '/metrics',
    {
      schema: { tags, summary: 'Prometheus metrics', produces: ['text/plain'], response: responses(text()) },
    },
    async (request, reply) => {
      // They name every namespace.
      if (!isUnlimited(request.grant!)) throw outOfScope();
      return reply.type(registry.contentType).send(await registry.metrics());
    },
  );
}

/** No label comes from a URL, so none can show a node's path or grow without bound. */
function createRegistry(app: FastifyInstance, { services, countSocketClients }: HttpHost): Registry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, read: () => number | Promise<number>): Gauge =>
    new Gauge({
      name: `keyfall_${name}`,
      help,
      registers,
      async collect() {
        this.set(await read());
      },
    });
  gauge('live', '1 while the data is live', () => Number(health(services).status === 'live'));
  gauge('revision', 'The revision that the agent has reached', () => health(services).revision);
  gauge(
    'lag_seconds',
    'The time since the primary last confirmed the data',
    () => (health(services).lagMs ?? Number.NaN) / 1000,
  );
  gauge('socket_clients', 'Connections that follow a namespace', countSocketClients);
  gauge('webhook_backlog', 'Events that wait for their endpoints, in the whole store', () =>
    listWatches(services.store).then(
      (watches) => watches.reduce((sum, { backlog }) => sum + backlog, 0),
      () => Number.NaN,
    ),
  );
  new Gauge({
    name: 'keyfall_entries',
    help: 'Stored entries',
    labelNames: ['namespace'],
    registers,
    collect() {
      this.reset();
      for (const { name, entries } of health(services).namespaces) this.set({ namespace: name }, entries);
    },
  });

  // Counted in plain arrays, since a labelled increment costs as much as a look-up.
  const countsByRoute = new Map<string, number[]>();
  app.addHook('onRoute', (route) => {
    const counts = countsByRoute.get(route.url) ?? new Array<number>(600).fill(0);
    countsByRoute.set(route.url, counts);
    const count: onSendHookHandler = (_request, reply, payload, done) => {
      counts[reply.statusCode]!++;
      done(null, payload);
    };
    route.onSend = [...[route.onSend ?? []].flat(), count];
  });
  new Counter({
    name: 'keyfall_http_requests_total',
    help: 'Answered HTTP requests',
    labelNames: ['route', 'status'],
    registers,
    collect() {
      this.reset();
      for (const [route, counts] of countsByRoute) {
        for (const [status, count] of counts.entries()) if (count > 0) this.inc({ route, status }, count);
      }
    },
  });
  return registry;
}
