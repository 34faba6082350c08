import {
  checkEdit,
  covers,
  EVERY_KEY,
  KeyfallError,
  parseGlob,
  parseWhere,
  type Replica,
  versionAt,
} from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { entryJson, pageOfEntries } from '../../../operations/listed.ts';
import { conditionsOf, JSON_TYPE, sendVersioned } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import {
  anyJson,
  CONDITION_HEADERS,
  ENTRY,
  flag,
  listOf,
  responses,
  type Schema,
  shape,
  text,
} from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest, withNamespace } from './context.ts';
import { limitOf, PAGE_PARAMETERS, type PageQuery, pageEndOf, sendPage } from './pages.ts';
import { queryWithWhere, WHERE_NOTE, whereOf } from './where.ts';
import {
  commit,
  IDEMPOTENCY,
  MESSAGE,
  UNCHANGED_IN_QUERY,
  WRITE_HEADERS,
  WRITTEN,
  type WriteOptions,
} from './writing.ts';

interface Address {
  key: string;
  pattern?: string;
  changeSet?: string;
}

export const PLACE: Record<string, Schema> = {
  pattern: text('Such as de|DE. The default is *.'),
  changeSet: text(),
};
export const DETAILS: Record<string, Schema> = {
  ttlSeconds: { type: 'number' },
  description: text(),
  rebase: flag('For a staged entry: accepts what has happened to the live one since it was first staged.'),
  ...MESSAGE,
};

export function addEntryRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['Entries'];
  const url = `${NAMESPACE_URL}/entry`;
  const querystring = shape({ key: text() }, PLACE);
  const headers = {
    ...CONDITION_HEADERS,
    properties: { ...(CONDITION_HEADERS.properties as object), ...IDEMPOTENCY },
  };

  const paging = queryWithWhere({ glob: text('The default is *.'), ...PAGE_PARAMETERS });
  const listing = {
    tags,
    summary: 'List stored entries',
    description: WHERE_NOTE,
    querystring: paging,
    response: responses(shape({ entries: listOf(ENTRY) }, { next: text() })),
  };
  app.get(
    `${NAMESPACE_URL}/entries`,
    { schema: listing },
    (request: NamespaceRequest<PageQuery & { glob?: string }>, reply) =>
      withNamespace(services, request.params.namespace, reply, (namespace) => {
        const { glob, limit } = request.query;
        const covered = glob === undefined ? EVERY_KEY : parseGlob(glob);
        const start = pageEndOf(request.query, (key) => covers(covered, key));
        const given = whereOf(request.query);
        const where = given && parseWhere(given, namespace.replica.domains);
        const page = pageOfEntries(namespace, { glob: covered, where }, limitOf(limit), start);
        return sendPage(reply, 'entries', page);
      }),
  );

  const deletingMany = {
    tags,
    summary: 'Delete the entries under a glob, or only those with a pattern or a domain value',
    description: WHERE_NOTE,
    querystring: queryWithWhere({
      glob: text('With where or pattern, the default is *.'),
      pattern: text('Only entries with exactly this pattern.'),
      ...MESSAGE,
      ...UNCHANGED_IN_QUERY,
    }),
    headers: WRITE_HEADERS,
    response: WRITTEN,
  };
  type Selection = WriteOptions & { glob?: string; pattern?: string };
  app.delete(`${NAMESPACE_URL}/entries`, { schema: deletingMany }, (request: NamespaceRequest<Selection>) => {
    refuseBody(request);
    const { glob, pattern, message, unchangedSince } = request.query;
    const where = whereOf(request.query);
    if (glob === undefined && pattern === undefined && !where)
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        'Give glob, where or pattern. To delete everything, give glob=*.',
      );
    const selection = {
      glob: glob ?? '*',
      ...(where && { where }),
      ...(pattern !== undefined && { pattern }),
    };
    return commit(services, request, { op: 'deleteAll', ...selection, message }, unchangedSince);
  });

  const reading = {
    tags,
    summary: 'Read one exact entry. Its ETag is its version',
    querystring,
    response: responses(ENTRY),
  };
  app.get(url, { schema: reading }, (request: NamespaceRequest<Address>, reply) =>
    withNamespace(services, request.params.namespace, reply, ({ replica }) => {
      const entry = findEntry(replica, request.query);
      const version = versionAt(replica.records.positionOf(entry));
      sendVersioned(request, reply, version, JSON_TYPE, entryJson(replica, entry));
    }),
  );

  const storing = {
    tags,
    summary: 'Set one entry',
    querystring,
    headers,
    body: shape({ value: anyJson() }, DETAILS),
    response: WRITTEN,
  };
  app.put(url, { schema: storing }, async (request: NamespaceRequest<Address, { value: unknown }>, reply) => {
    const operation = { op: 'set', ...request.query, ...request.body, ...conditionsOf(request) } as const;
    const result = await commit(services, request, { op: 'batch', operations: [operation] });
    return reply.header('etag', `"${result.version}"`).send(result);
  });

  const deleting = {
    tags,
    summary: 'Delete one entry',
    querystring: shape({ key: text() }, { ...PLACE, ...MESSAGE }),
    headers,
    response: WRITTEN,
  };
  app.delete(url, { schema: deleting }, (request: NamespaceRequest<Address>) => {
    refuseBody(request);
    return commit(services, request, {
      op: 'batch',
      operations: [{ op: 'delete', ...request.query, ...conditionsOf(request) }],
    });
  });
}

function findEntry(replica: Replica, address: Address): number {
  const entry = replica.find(checkEdit({ op: 'delete', ...address }, replica.domains));
  if (entry !== 0) return entry;
  throw new KeyfallError('NOT_FOUND', 'There is no entry with exactly this key and pattern.');
}

/** A pattern in the body would go unread, and other entries would be deleted in its place. */
function refuseBody({ body }: NamespaceRequest): void {
  if (body !== undefined)
    throw new KeyfallError('INVALID_ARGUMENT', 'DELETE takes no body. Say in the query what to delete.');
}
