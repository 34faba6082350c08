import swagger from '@fastify/swagger';
import { KeyfallError, LIMITS } from '@keyfall/sdk/internal';
import Fastify, { type FastifyInstance } from 'fastify';
import manifest from '../../../package.json' with { type: 'json' };
import { guardRoutes, isLoopback } from './access.ts';
import { readBodiesAs, readJsonBody } from './bodies.ts';
import { addConsoleRoutes } from './console.ts';
import { errorHandler, type FailureBody, nodeFailure, v1Failure } from './errors.ts';
import type { HttpHost } from './host.ts';
import { LargeAnswers } from './large-answers.ts';
import { addMonitoringRoutes } from './monitoring.ts';
import { addConfigurationRoutes } from './nodes/configurations.ts';
import { addEphemeralRoutes } from './nodes/ephemerals.ts';
import { addLabelRoutes } from './nodes/labels.ts';
import { addWatchRoutes } from './nodes/watches.ts';
import { addOfrepRoutes, ofrepFailure } from './ofrep.ts';
import { Answers } from './v1/answers.ts';
import { addBatchRoute } from './v1/batch.ts';
import { addBrowsingRoutes } from './v1/browsing.ts';
import { addChangeSetRoutes, addHistoryRoutes } from './v1/changes.ts';
import { addEntryRoutes } from './v1/entries.ts';
import { addEventRoute } from './v1/events.ts';
import { addLookupRoutes } from './v1/lookups.ts';
import { addNamespaceRoutes } from './v1/namespaces.ts';
import { addTokenRoute } from './v1/token.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** For the OpenAPI document, where a route checks part of its body itself. */
    documentedBody?: object;
  }
}

const MAX_CONNECTIONS = 4096;
const HEADERS_WITHIN_MS = 10_000;
const REQUEST_WITHIN_MS = 60_000;
/** For a client that has stopped reading its answer. A bulk write may be silent for minutes. */
const SILENCE_MS = 10 * 60_000;
const TOKENS_EVERY_MS = 1000;
/** A value of 1 MiB with every character escaped. */
const MAX_BODY_BYTES = 7 * LIMITS.valueBytes;

/** For a request that has reached no route. */
const failureByUrl: FailureBody = (error, request, status) => {
  if (request.url.includes('/ofrep/v1/evaluate/flags')) return ofrepFailure(error, request, status);
  return (request.url.startsWith('/v1/') ? v1Failure : nodeFailure)(error, request, status);
};

export class HttpServer {
  private readonly app: FastifyInstance;
  private readonly host: HttpHost;
  private tokenTimer: NodeJS.Timeout | undefined;
  private hasOpenRoutes = false;

  constructor(host: HttpHost) {
    this.host = host;
    this.app = Fastify({
      bodyLimit: MAX_BODY_BYTES,
      requestTimeout: REQUEST_WITHIN_MS,
      connectionTimeout: SILENCE_MS,
      http: { headersTimeout: HEADERS_WITHIN_MS, connectionsCheckingInterval: 1000 },
      routerOptions: { maxParamLength: 3 * LIMITS.keyBytes },
      // What a request says is taken as it is, or refused. It is never trimmed or converted to fit.
      ajv: {
        customOptions: {
          removeAdditional: false,
          coerceTypes: false,
          useDefaults: false,
          allowUnionTypes: true,
        },
      },
      frameworkErrors: errorHandler(host.log, failureByUrl),
    });
    this.app.server.maxConnections = MAX_CONNECTIONS;
  }

  /** Resolves to the URL that it listens on. */
  async listen(): Promise<string> {
    const { app } = this;
    const { services, settings } = this.host;
    await this.addRoutes();
    const refresh = (): Promise<void> => services.tokens.refresh().catch(() => {});
    await refresh();
    const url = await app
      .listen({ host: settings.host, port: settings.port })
      .catch((cause: NodeJS.ErrnoException) => {
        const message = `Cannot listen on ${settings.host}:${settings.port} (${cause.code}). Give --http another address or port.`;
        throw new KeyfallError(
          cause.code === 'EADDRINUSE' ? 'ALREADY_RUNNING' : 'INVALID_ARGUMENT',
          message,
          { cause },
        );
      });
    this.hasOpenRoutes =
      !settings.requireToken &&
      app.addresses().every((each) => typeof each !== 'string' && isLoopback(each.address));
    this.tokenTimer = setInterval(refresh, TOKENS_EVERY_MS);
    return url;
  }

  async close(graceMs: number): Promise<void> {
    clearInterval(this.tokenTimer);
    const { server } = this.app;
    const idleTimer = setInterval(() => server.closeIdleConnections(), 50);
    const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
    await this.app.close();
    clearInterval(idleTimer);
    clearTimeout(deadline);
  }

  private async addRoutes(): Promise<void> {
    const { app, host } = this;
    await app.register(swagger, {
      // The copy is for the members that are undefined, which it trips over.
      transform: ({ schema = {}, url, route }) => ({
        schema: JSON.parse(JSON.stringify({ ...schema, body: route.config?.documentedBody ?? schema.body })),
        url,
      }),
      openapi: {
        openapi: '3.1.0',
        info: { title: 'Keyfall', version: manifest.version },
        components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
        security: [{ token: [] }],
      },
    });
    // The schemas of answers document them. Serializing by them could drop parts of a stored value.
    app.setSerializerCompiler(() => (data) => JSON.stringify(data));
    app.setErrorHandler(errorHandler(host.log, v1Failure));
    app.addHook('onRequest', (request, reply, done) => {
      // Answered here, so that no body is read for a caller who has shown no token.
      if (request.is404) {
        const error = new KeyfallError('NOT_FOUND', 'There is no such route. /openapi.json lists them.');
        void reply.code(404).send(failureByUrl(error, request, 404));
        return;
      }
      // Fastify would refuse a type that is malformed, and the claimed type counts for nothing here.
      if (request.headers['content-type'] !== undefined)
        request.headers['content-type'] = 'application/octet-stream';
      done();
    });
    guardRoutes(app, host.services.tokens, () => this.hasOpenRoutes);
    readBodiesAs(app, readJsonBody);
    const answers = new Answers(new LargeAnswers(app));
    addMonitoringRoutes(app, host);
    app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
    addConsoleRoutes(app);

    addTokenRoute(app);
    addNamespaceRoutes(app, host);
    addLookupRoutes(app, host, answers);
    addEntryRoutes(app, host);
    addBatchRoute(app, host);
    addBrowsingRoutes(app, host);
    addChangeSetRoutes(app, host, answers);
    addHistoryRoutes(app, host);
    addEventRoute(app, host);
    await app.register(async (scope) => addOfrepRoutes(scope, host, answers));
    await app.register(async (scope) => addNodeRoutes(scope, host));
  }
}

async function addNodeRoutes(app: FastifyInstance, host: HttpHost): Promise<void> {
  app.setErrorHandler(errorHandler(host.log, nodeFailure));
  app.addHook('onSend', (_request, reply, payload, done) => {
    // Stored bytes are never a page or a script, and a secret is never cached.
    reply.headers({
      'cache-control': 'no-store',
      'content-security-policy': "sandbox; default-src 'none'",
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    });
    done(null, payload);
  });
  addWatchRoutes(app, host);
  addLabelRoutes(app, host);
  for (const addRoutes of [addEphemeralRoutes, addConfigurationRoutes]) {
    await app.register(async (scope) => {
      readBodiesAs(scope, (bytes) => bytes);
      addRoutes(scope, host);
    });
  }
}
