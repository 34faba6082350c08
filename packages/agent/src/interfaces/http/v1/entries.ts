import {
  checkEdit,
  covers,
  EVERY_KEY,
  KeyfallError,
  parseGlob,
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
  listOf,
  responses,
  type Schema,
  shape,
  text,
} from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest, sendInSlices, withNamespace } from './context.ts';
import { limitOf, PAGE_PARAMETERS, type PageQuery, pageEndOf, pageJson } from './pages.ts';
import { commit, IDEMPOTENCY, MESSAGE, WRITTEN } from './writing.ts';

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

  const paging = shape({}, { glob: text('The default is *.'), ...PAGE_PARAMETERS });
  const listing = {
    tags,
    summary: 'List stored entries',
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
        const page = pageOfEntries(namespace, covered, limitOf(limit), start);
        return sendInSlices(reply, pageJson('entries', page), namespace);
      }),
  );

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
    const operation = { op: 'set', ...request.query, ...request.body, ...conditionOf(request) } as const;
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
    // A pattern in the body would go unread, and the default would be deleted in its place.
    if (request.body !== undefined)
      throw new KeyfallError('INVALID_ARGUMENT', 'DELETE takes no body. Name the entry in the query.');
    return commit(services, request, {
      op: 'batch',
      operations: [{ op: 'delete', ...request.query, ...conditionOf(request) }],
    });
  });
}

function findEntry(replica: Replica, address: Address): number {
  const entry = replica.find(checkEdit({ op: 'delete', ...address }, replica.domains));
  if (entry !== 0) return entry;
  throw new KeyfallError('NOT_FOUND', 'There is no entry with exactly this key and pattern.');
}

function conditionOf(request: NamespaceRequest): { ifVersion?: string; ifAbsent?: true } {
  const { ifMatch, ifNoneMatch } = conditionsOf(request);
  if (
    (ifMatch && (ifMatch.length > 1 || ifMatch[0] === '*')) ||
    (ifNoneMatch && ifNoneMatch.join() !== '*')
  ) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      'An entry takes If-Match with one version, or If-None-Match: *.',
    );
  }
  return { ...(ifMatch && { ifVersion: ifMatch[0]! }), ...(ifNoneMatch && { ifAbsent: true }) };
}
