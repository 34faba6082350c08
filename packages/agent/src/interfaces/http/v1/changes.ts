import {
  checkChangeSet,
  checkKey,
  checkNamespace,
  diffChangeSet,
  toHistoryRecord,
} from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { history } from '../../../operations/history.ts';
import { previewRollback, rollback } from '../../../operations/rollback.ts';
import { lacksRole } from '../access.ts';
import type { HttpHost } from '../host.ts';
import { digits, ENTRY, flag, integer, listOf, openShape, responses, shape, text } from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest, withNamespace } from './context.ts';
import { commit, MESSAGE, requestOf, WRITE_HEADERS, WRITTEN, whenServed } from './writing.ts';

const HISTORY_RECORDS = 100;
const PREVIEWED_CHANGES = 1000;

export function addChangeSetRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['Change sets'];
  const url = `${NAMESPACE_URL}/change-sets`;
  const sizeOf = ({ params }: NamespaceRequest): number | undefined =>
    services.follower.namespaces
      .get(params.namespace)
      ?.replica.changeSetSizes()
      .find(({ name }) => name === params.name)?.entries;

  const listing = responses(shape({ changeSets: listOf(shape({ name: text(), entries: integer() })) }));
  app.get(
    url,
    { schema: { tags, summary: 'List the change sets', response: listing } },
    (request: NamespaceRequest, reply) =>
      withNamespace(services, request.params.namespace, reply, ({ replica }) => ({
        changeSets: replica.changeSetSizes(),
      })),
  );

  const change = shape(
    { staged: ENTRY, isInConflict: flag('The live entry has changed since this was staged.') },
    { live: ENTRY },
  );
  const comparing = {
    tags,
    summary: 'Compare the staged entries with the live ones',
    response: responses(shape({ changes: listOf(change) })),
  };
  app.get(`${url}/:name`, { schema: comparing }, (request: NamespaceRequest, reply) =>
    withNamespace(services, request.params.namespace, reply, ({ replica }) => ({
      changes: diffChangeSet(replica, checkChangeSet(request.params.name)),
    })),
  );

  const body = {
    ...shape({}, { force: flag('Also over live entries that have changed.'), ...MESSAGE }),
    type: ['object', 'null'],
  };
  const publishing = {
    tags,
    summary: 'Publish a change set',
    headers: WRITE_HEADERS,
    querystring: shape({}),
    body,
    response: WRITTEN,
  };
  app.post(
    `${url}/:name/publish`,
    { schema: publishing },
    (request: NamespaceRequest<unknown, { force?: boolean; message?: string } | undefined>) =>
      commit(
        services,
        request,
        { op: 'publishChangeSet', name: request.params.name, ...request.body },
        sizeOf(request),
      ),
  );

  const discarding = {
    tags,
    summary: 'Discard a change set',
    headers: WRITE_HEADERS,
    querystring: shape({}, MESSAGE),
    response: WRITTEN,
  };
  app.delete(`${url}/:name`, { schema: discarding }, (request: NamespaceRequest<{ message?: string }>) =>
    commit(
      services,
      request,
      { op: 'deleteChangeSet', name: request.params.name, ...request.query },
      sizeOf(request),
    ),
  );
}

export function addHistoryRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['History'];
  const keyOf = (key: string | undefined): string | undefined => (key === undefined ? key : checkKey(key));

  const querystring = shape(
    {},
    {
      key: text('The default is every key.'),
      limit: digits('The default is 100.'),
      before: text("A page's next."),
    },
  );
  const record = openShape({
    revision: integer(),
    time: { type: 'string', format: 'date-time' },
    actor: text(),
    action: text(),
    key: text(),
    pattern: text(),
  });
  const listing = {
    tags,
    summary: 'List changes, newest first',
    querystring,
    response: responses(shape({ records: listOf(record) }, { next: text() })),
  };
  app.get(
    `${NAMESPACE_URL}/history`,
    { schema: listing },
    async ({ params, query }: NamespaceRequest<{ key?: string; limit?: string; before?: string }>) => {
      const asked = {
        namespace: checkNamespace(params.namespace),
        key: keyOf(query.key),
        limit: Number(query.limit ?? HISTORY_RECORDS),
        before: query.before,
      };
      const { records, next } = await history(services, asked);
      return { records: records.map(toHistoryRecord), next };
    },
  );

  const body = shape(
    { revision: { ...integer(), maximum: Number.MAX_SAFE_INTEGER } },
    { key: text('Without it, the whole namespace, which needs the role admin.'), dryRun: flag(), ...MESSAGE },
  );
  const undoing = {
    tags,
    summary: 'Return a key or the namespace to a revision',
    headers: WRITE_HEADERS,
    querystring: shape({}),
    body,
    response: responses(openShape({})),
  };
  type Rollback = { revision: number; key?: string; dryRun?: boolean; message?: string };
  app.post(
    `${NAMESPACE_URL}/rollback`,
    { schema: undoing },
    async (request: NamespaceRequest<unknown, Rollback>) => {
      const { revision, key, dryRun, message } = request.body;
      const target = { namespace: checkNamespace(request.params.namespace), key: keyOf(key), revision };
      if (key === undefined && request.grant!.role !== 'admin') throw lacksRole('admin');
      const preview = await previewRollback(services, target, dryRun ? PREVIEWED_CHANGES : 0);
      if (dryRun) return preview;
      const entries = Object.values(preview.counts).reduce((sum, count) => sum + count);
      return whenServed(services, request, rollback(services, requestOf(request, entries, message), target));
    },
  );
}
