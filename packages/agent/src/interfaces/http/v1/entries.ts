import type { BatchOperation } from '@keyfall/sdk';
import {
  checkEdit,
  covers,
  EVERY_KEY,
  KeyfallError,
  LIMITS,
  parseGlob,
  type Replica,
} from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { type PageEnd, pageOfEntries } from '../../../operations/reads.ts';
import { conditionsOf, JSON_TYPE, sendVersioned } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import {
  anyJson,
  CONDITION_HEADERS,
  digits,
  ENTRY,
  flag,
  listOf,
  mapOf,
  oneOfTexts,
  responses,
  shape,
  text,
} from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest, withNamespace } from './context.ts';
import { commit, IDEMPOTENCY, MESSAGE, WRITE_HEADERS, WRITTEN } from './writing.ts';

const PAGE_ENTRIES = 1000;
const MAX_PAGE_ENTRIES = 10_000;
/** Each may hold 64 MiB, and several times that while it is parsed. */
const MAX_LARGE_BATCHES = 2;

interface Address {
  key: string;
  pattern?: string;
  changeSet?: string;
}

const PLACE = { pattern: text('Such as de|DE. The default is *.'), changeSet: text() };
const DETAILS = { ttlSeconds: { type: 'number' }, description: text(), ...MESSAGE };
const OPERATION = shape(
  { op: oneOfTexts('set', 'delete'), key: text() },
  {
    ...PLACE,
    ...DETAILS,
    pattern: { anyOf: [text(), mapOf({ type: ['string', 'number', 'boolean'] })] },
    value: anyJson(),
    ifVersion: text(),
    ifAbsent: flag(),
  },
);

export function addEntryRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['Entries'];
  const url = `${NAMESPACE_URL}/entry`;
  const querystring = shape({ key: text() }, PLACE);
  const headers = {
    ...CONDITION_HEADERS,
    properties: { ...(CONDITION_HEADERS.properties as object), ...IDEMPOTENCY },
  };

  const paging = shape(
    {},
    {
      glob: text('The default is *.'),
      limit: digits('The default is 1,000.'),
      after: text("A page's next."),
    },
  );
  const listing = {
    tags,
    summary: 'List stored entries',
    querystring: paging,
    response: responses(shape({ entries: listOf(ENTRY) }, { next: text() })),
  };
  app.get(
    `${NAMESPACE_URL}/entries`,
    { schema: listing },
    (request: NamespaceRequest<{ glob?: string; limit?: string; after?: string }>, reply) =>
      withNamespace(services, request.params.namespace, reply, ({ replica }) => {
        const { glob, limit = PAGE_ENTRIES, after } = request.query;
        const covered = glob === undefined ? EVERY_KEY : parseGlob(glob);
        const start = after === undefined ? undefined : decodePageEnd(after);
        if (start && !covers(covered, start.key))
          throw new KeyfallError('INVALID_ARGUMENT', 'after must be the next of an earlier page.');
        const { entries, next } = pageOfEntries(
          replica,
          covered,
          Math.min(Number(limit), MAX_PAGE_ENTRIES),
          start,
        );
        return { entries, next: next && Buffer.from(`${next.skip} ${next.key}`).toString('base64url') };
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
      const entry = replica.publicEntry(findEntry(replica, request.query));
      sendVersioned(request, reply, entry.version, JSON_TYPE, JSON.stringify(entry));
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

  let largeBatches = 0;
  app.post(
    `${NAMESPACE_URL}/batch`,
    {
      bodyLimit: LIMITS.batchBytes,
      schema: {
        tags,
        summary: 'Set and delete entries, atomically',
        querystring: shape({}),
        headers: WRITE_HEADERS,
        body: shape({ operations: listOf(OPERATION) }, MESSAGE),
        response: WRITTEN,
      },
      async preParsing(request, reply) {
        if (Number(request.headers['content-length']) <= LIMITS.valueBytes) return;
        if (largeBatches >= MAX_LARGE_BATCHES)
          throw new KeyfallError(
            'AGENT_UNAVAILABLE',
            'The agent is busy with other large batches. Try again.',
          );
        largeBatches++;
        reply.raw.once('close', () => largeBatches--);
      },
    },
    (request) => {
      const asked = request as NamespaceRequest<unknown, { operations: BatchOperation[]; message?: string }>;
      return commit(services, asked, { op: 'batch', ...asked.body }, asked.body.operations.length);
    },
  );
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

function decodePageEnd(token: string): PageEnd {
  const [, skip = '0', key = '\0'] = /^(\d+) (.+)$/s.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  return { key, skip: Number(skip) };
}
