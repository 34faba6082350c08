import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { coversTarget } from '../../../nodes/grants.ts';
import { parseTarget } from '../../../nodes/paths.ts';
import { newSecret, parseEndpoint } from '../../../nodes/webhook.ts';
import type { Grant } from '../../../store/tokens.ts';
import { deleteWatch, insertWatch, listWatches, type WatchStatus } from '../../../store/watches.ts';
import { outOfScope } from '../access.ts';
import type { HttpHost } from '../host.ts';
import { flag, integer, listOf, NODE_FAILURE, nodeResponses, responses, shape, text } from '../schemas.ts';

const WATCH = shape(
  {
    id: text(),
    path: text(),
    endpoint: text(),
    token: text(),
    backlog: integer(),
    delivered: integer(),
    failures: integer(),
    isServed: flag(),
  },
  { lastError: text() },
);

export function addWatchRoutes(app: FastifyInstance, host: HttpHost): void {
  const tags = ['Watchers'];
  // A list shows the paths of nodes and the addresses of endpoints, which a reader has no need of.
  const config = { access: 'write' } as const;

  const listing = {
    tags,
    summary: 'List the watches, with their backlogs',
    response: responses(listOf(WATCH), NODE_FAILURE),
  };
  app.get('/watches', { config, schema: listing }, (request) => visibleWatches(host, request.grant!));

  const body = shape({
    path: text('/ephemerals/PATH, /configurations/NAME or /namespaces/NAME/GLOB.'),
    endpoint: text(),
  });
  app.route<{ Body: { path: string; endpoint: string } }>({
    method: ['POST', 'PUT'],
    url: '/watches',
    schema: {
      tags,
      summary: 'Add a watch',
      body,
      response: nodeResponses({ id: text(), secret: text('For checking signatures.') }),
    },
    handler: (request) => addWatch(host, request.grant!, request.body.path, request.body.endpoint),
  });

  type ById = { Params: { id: string } };
  app.get<ById>(
    '/watches/:id',
    { config, schema: { tags, summary: 'Show a watch', response: responses(WATCH, NODE_FAILURE) } },
    (request) => findWatch(host, request.grant!, ({ id }) => id === request.params.id),
  );
  app.delete<ById>(
    '/watches/:id',
    { schema: { tags, summary: 'Remove a watch', response: nodeResponses() } },
    (request) => removeWatch(host, request.grant!, ({ id }) => id === request.params.id),
  );
}

export async function addWatch(
  { services, webhookOrigins }: HttpHost,
  grant: Grant,
  path: string,
  endpoint: string,
): Promise<object> {
  const target = parseTarget(path);
  if (!coversTarget(grant, target)) throw outOfScope();
  const { href, origin } = parseEndpoint(endpoint);
  if (!webhookOrigins.includes(origin)) {
    throw new KeyfallError(
      'FORBIDDEN',
      `The agent may not call ${origin}. Its operator can allow that with --webhook-allow.`,
    );
  }
  if (target.namespace !== undefined) await services.loader.current(target.namespace);
  const { id, secret, isNew } = await insertWatch(services.store, target.path, href, newSecret(), grant.name);
  return {
    result: 'success',
    action: isNew ? 'create' : 'update',
    id,
    path: target.path,
    endpoint: href,
    secret,
  };
}

export function removeWatchOf(host: HttpHost, grant: Grant, path: string, endpoint: string): Promise<object> {
  const { href } = parseEndpoint(endpoint);
  return removeWatch(host, grant, (watch) => watch.path === path && watch.endpoint === href);
}

async function removeWatch(
  host: HttpHost,
  grant: Grant,
  isWanted: (watch: WatchStatus) => boolean,
): Promise<object> {
  const { id, path, endpoint } = await findWatch(host, grant, isWanted);
  await deleteWatch(host.services.store, id);
  return { result: 'success', action: 'delete', id, path, endpoint };
}

async function findWatch(
  host: HttpHost,
  grant: Grant,
  isWanted: (watch: WatchStatus) => boolean,
): Promise<WatchStatus> {
  const watch = (await visibleWatches(host, grant)).find(isWanted);
  if (watch) return watch;
  throw new KeyfallError('NOT_FOUND', 'There is no such watch. GET /watches lists them.');
}

async function visibleWatches({ services }: HttpHost, grant: Grant): Promise<WatchStatus[]> {
  return (await listWatches(services.store)).filter(({ path }) => coversTarget(grant, parseTarget(path)));
}
