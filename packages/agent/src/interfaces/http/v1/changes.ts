import { bulkTimeMs, checkChangeSet, checkKey, checkNamespace, toHistoryRecord } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { history } from '../../../operations/history.ts';
import { pageOfStaged, stagedMembers } from '../../../operations/listed.ts';
import { previewRollback, rollback } from '../../../operations/rollback.ts';
import { lacksRole } from '../access.ts';
import { JSON_TYPE } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import { digits, ENTRY, flag, integer, listOf, openShape, responses, shape, text } from '../schemas.ts';
import type { Answers } from './answers.ts';
import { NAMESPACE_URL, type NamespaceRequest, withNamespace } from './context.ts';
import { limitOf, PAGE_PARAMETERS, type PageQuery, pageEndOf, sendPage } from './pages.ts';
import { queryWithWhere, WHERE_NOTE, whereOf } from './where.ts';
import {
  commit,
  MESSAGE,
  requestOf,
  UNCHANGED_IN_BODY,
  UNCHANGED_IN_QUERY,
  WRITE_HEADERS,
  WRITTEN,
  type WriteOptions,
  whenServed,
} from './writing.ts';

const HISTORY_RECORDS = 100;
const PREVIEWED_CHANGES = 1000;

export function addChangeSetRoutes(app: FastifyInstance, { services }: HttpHost, answers: Answers): void {
  const tags = ['Change sets'];
  const url = `${NAMESPACE_URL}/change-sets`;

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
    description: 'The whole change set, unless limit or after asks for a page.',
    querystring: shape({}, PAGE_PARAMETERS),
    response: responses(shape({ changes: listOf(change) }, { next: text() })),
  };
  app.get(`${url}/:name`, { schema: comparing }, ({ params, query }: NamespaceRequest<PageQuery>, reply) =>
    withNamespace(services, params.namespace, reply, (namespace) => {
      const name = checkChangeSet(params.name);
      if (query.limit !== undefined || query.after !== undefined) {
        const start = pageEndOf(query, (listed) => listed === name);
        const page = pageOfStaged(namespace, name, limitOf(query.limit), start);
        return sendPage(reply, 'changes', page);
      }
      const id = `change set ${name}`;
      return answers.sendWide(reply, namespace, {
        id,
        idNow: () => id,
        members: stagedMembers(namespace, name),
        envelope: ['{"changes":[', ']}'],
        hint: 'Read it in pages, with limit and after.',
      });
    }),
  );

  const body = {
    ...shape(
      {},
      { force: flag('Also over live entries that have changed.'), ...MESSAGE, ...UNCHANGED_IN_BODY },
    ),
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
    (request: NamespaceRequest<unknown, (WriteOptions & { force?: boolean }) | undefined>) => {
      const { unchangedSince, ...options } = request.body ?? {};
      return commit(
        services,
        request,
        { op: 'publishChangeSet', name: request.params.name, ...options },
        unchangedSince,
      );
    },
  );

  const discarding = {
    tags,
    summary: 'Discard a change set',
    headers: WRITE_HEADERS,
    querystring: shape({}, { ...MESSAGE, ...UNCHANGED_IN_QUERY }),
    response: WRITTEN,
  };
  app.delete(`${url}/:name`, { schema: discarding }, (request: NamespaceRequest<WriteOptions>) => {
    const { unchangedSince, message } = request.query;
    return commit(
      services,
      request,
      { op: 'deleteChangeSet', name: request.params.name, message },
      unchangedSince,
    );
  });
}

export function addHistoryRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['History'];
  const keyOf = (key: string | undefined): string | undefined => (key === undefined ? key : checkKey(key));

  const querystring = queryWithWhere({
    key: text('The default is every key.'),
    limit: digits('The default is 100.'),
    before: text("A page's next."),
  });
  const record = openShape(
    {
      revision: integer(),
      time: { type: 'string', format: 'date-time' },
      actor: text(),
      action: text(),
      key: text(),
      pattern: text(),
    },
    {
      setting: text("For a change to one of the namespace's settings, whose key and pattern are empty."),
      domain: text('For a change of parents.'),
      child: text('The value whose parent changed.'),
    },
  );
  const listing = {
    tags,
    summary: 'List changes, newest first',
    description: WHERE_NOTE,
    querystring,
    response: responses(shape({ records: listOf(record) }, { next: text() })),
  };
  app.get(
    `${NAMESPACE_URL}/history`,
    { schema: listing },
    async ({ params, query }: NamespaceRequest<{ key?: string; limit?: string; before?: string }>, reply) => {
      const asked = {
        namespace: checkNamespace(params.namespace),
        key: keyOf(query.key),
        limit: Number(query.limit ?? HISTORY_RECORDS),
        before: query.before,
        where: whereOf(query),
      };
      const page = await history(services, asked, toHistoryRecord);
      return reply.type(JSON_TYPE).send(page.text);
    },
  );

  const body = shape(
    { revision: { ...integer(), maximum: Number.MAX_SAFE_INTEGER } },
    {
      key: text('Without it, the whole namespace, which needs the role admin.'),
      dryRun: flag(),
      ...MESSAGE,
      ...UNCHANGED_IN_BODY,
    },
  );
  const undoing = {
    tags,
    summary: 'Return a key or the namespace to a revision',
    headers: WRITE_HEADERS,
    querystring: shape({}),
    body,
    response: responses(openShape({})),
  };
  type Rollback = WriteOptions & { revision: number; key?: string; dryRun?: boolean };
  app.post(
    `${NAMESPACE_URL}/rollback`,
    { schema: undoing },
    async (request: NamespaceRequest<unknown, Rollback>) => {
      const { revision, key, dryRun } = request.body;
      const target = { namespace: checkNamespace(request.params.namespace), key: keyOf(key), revision };
      if (key === undefined && request.grant!.role !== 'admin') throw lacksRole('admin');
      const preview = await previewRollback(services, target, dryRun ? PREVIEWED_CHANGES : 0);
      if (dryRun) return preview;
      const entries = Object.values(preview.counts).reduce((sum, count) => sum + count);
      return whenServed(
        services,
        request,
        rollback(services, requestOf(request, bulkTimeMs(entries), request.body), target),
      );
    },
  );
}
