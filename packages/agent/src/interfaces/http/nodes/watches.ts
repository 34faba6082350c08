import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { coversTarget } from '../../../nodes/grants.ts';
import { parseWatchPath, parseWatchPattern, targetOf } from '../../../nodes/paths.ts';
import { newSecret, parseEndpoint } from '../../../nodes/webhook.ts';
import type { Grant, StoredToken } from '../../../store/tokens.ts';
import {
  deleteWatch,
  insertWatch,
  listWatches,
  type WatchAddress,
  type WatchStatus,
} from '../../../store/watches.ts';
import { outOfScope } from '../access.ts';
import type { HttpHost } from '../host.ts';
import { flag, integer, listOf, NODE_FAILURE, nodeResponses, responses, shape, text } from '../schemas.ts';

/** For the body of a watch, of tags or of a link. */
export const MAX_VERB_BODY_BYTES: number = 128 * 1024;

const WATCH = shape(
  {
    id: text(),
    name: text("The id again, under Noah's word for it."),
    path: text(),
    endpoint: text(),
    token: text(),
    backlog: integer(),
    delivered: integer(),
    failures: integer(),
    isServed: flag(),
    isGone: flag('The endpoint answered 410. Add the watch again to go on.'),
  },
  {
    pattern: text('If it also covers all below its path.'),
    lastError: text(),
    retryAt: text('The end of a pause that the endpoint asked for with Retry-After.'),
  },
);

const WATCH_BODY = shape(
  { endpoint: text('Where to POST each change.') },
  {
    path: text('/ephemerals/PATH, /configurations/NAME or /namespaces/NAME/GLOB.'),
    pattern: text(
      'In place of path: //noah/ephemerals/PATH or //noah/configurations/NAME, with all below it.',
    ),
  },
);

interface WatchBody {
  endpoint: string;
  path?: string;
  pattern?: string;
}

export function addWatchRoutes(app: FastifyInstance, host: HttpHost): void {
  // A list shows the paths of nodes and the addresses of endpoints, which a reader has no need of.
  const config = { access: 'write' } as const;
  const added = nodeResponses({ id: text(), secret: text('For checking signatures.') });

  for (const slash of ['', '/']) {
    const common = { tags: ['Watchers'], hide: slash !== '' };
    const url = `/watches${slash}`;
    const listing = {
      ...common,
      summary: 'List the watches, with their backlogs',
      response: responses(listOf(WATCH), NODE_FAILURE),
    };
    app.get(url, { config, schema: listing }, async (request) =>
      (await visibleWatches(host, request.grant!)).map(show),
    );

    for (const [method, summary, response, act] of [
      ['POST', 'Add a watch', added, addWatch],
      ['PUT', 'Add a watch', added, addWatch],
      ['DELETE', 'Remove a watch, by the body that added it', nodeResponses(), removeWatchAt],
    ] as const) {
      app.route<{ Body: WatchBody }>({
        method,
        url,
        bodyLimit: MAX_VERB_BODY_BYTES,
        schema: { ...common, summary, body: WATCH_BODY, response },
        // Noah answers with the pattern as it was sent.
        handler: async ({ grant, body }) => ({
          ...(await act(host, grant!, addressOf(body))),
          pattern: body.pattern,
        }),
      });
    }

    type ById = { Params: { id: string } };
    app.get<ById>(
      `/watches/:id${slash}`,
      { config, schema: { ...common, summary: 'Show a watch', response: responses(WATCH, NODE_FAILURE) } },
      async (request) => show(await findWatch(host, request.grant!, ({ id }) => id === request.params.id)),
    );
    app.delete<ById>(
      `/watches/:id${slash}`,
      { schema: { ...common, summary: 'Remove a watch', response: nodeResponses() } },
      (request) => removeWatch(host, request.grant!, ({ id }) => id === request.params.id),
    );
  }
}

function addressOf({ path, pattern, endpoint }: WatchBody): WatchAddress {
  if (path !== undefined && pattern === undefined)
    return { path: parseWatchPath(path), coversBelow: false, endpoint };
  if (pattern !== undefined && path === undefined)
    return { path: parseWatchPattern(pattern), coversBelow: true, endpoint };
  throw new KeyfallError('INVALID_ARGUMENT', 'A watch takes either "path" or "pattern", beside "endpoint".');
}

function show({ coversBelow, ...watch }: WatchAddress & { id: string }): object {
  const { path } = targetOf(watch.path);
  return { ...watch, name: watch.id, path, ...(coversBelow && { pattern: `//noah${path}` }) };
}

export async function addWatch(
  { services, webhookOrigins }: HttpHost,
  token: StoredToken,
  given: WatchAddress,
): Promise<object> {
  const target = targetOf(given.path);
  if (!coversTarget(token, target)) throw outOfScope();
  const { href, origin } = parseEndpoint(given.endpoint);
  if (!webhookOrigins.includes(origin)) {
    throw new KeyfallError(
      'FORBIDDEN',
      `The agent may not call ${origin}. Its operator can allow that with --webhook-allow.`,
    );
  }
  if (target.namespace !== undefined) await services.loader.current(target.namespace);
  const address = { ...given, endpoint: href };
  const { id, secret, isNew } = await insertWatch(services.store, address, newSecret(), token);
  return { result: 'success', action: isNew ? 'create' : 'update', ...show({ id, ...address }), secret };
}

export function removeWatchAt(host: HttpHost, grant: Grant, given: WatchAddress): Promise<object> {
  const { href } = parseEndpoint(given.endpoint);
  const wanted = targetOf(given.path).path;
  return removeWatch(
    host,
    grant,
    ({ path, coversBelow, endpoint }) =>
      endpoint === href && coversBelow === given.coversBelow && targetOf(path).path === wanted,
  );
}

async function removeWatch(
  host: HttpHost,
  grant: Grant,
  isWanted: (watch: WatchStatus) => boolean,
): Promise<object> {
  const { id, path, coversBelow, endpoint } = await findWatch(host, grant, isWanted);
  if (!(await deleteWatch(host.services.store, id))) throw noSuchWatch();
  return { result: 'success', action: 'delete', ...show({ id, path, coversBelow, endpoint }) };
}

async function findWatch(
  host: HttpHost,
  grant: Grant,
  isWanted: (watch: WatchStatus) => boolean,
): Promise<WatchStatus> {
  const watch = (await visibleWatches(host, grant)).find(isWanted);
  if (watch) return watch;
  throw noSuchWatch();
}

function noSuchWatch(): KeyfallError {
  return new KeyfallError('NOT_FOUND', 'There is no such watch. GET /watches lists them.');
}

async function visibleWatches({ services }: HttpHost, grant: Grant): Promise<WatchStatus[]> {
  return (await listWatches(services.store)).filter(({ path }) => coversTarget(grant, targetOf(path)));
}
