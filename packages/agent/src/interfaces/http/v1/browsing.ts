import {
  baseLocaleOf,
  DEFAULT_TRANSLATIONS,
  domainNamed,
  type Replica,
  runInSlices,
  type Steps,
  type Translations,
} from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import { keysMissingIn, measureCoverage, readHoldings } from '../../../catalogs/coverage.ts';
import type { Namespace } from '../../../feed/namespace.ts';
import { firstKeys, matcherOf, searchKeys, summarizeKeys } from '../../../operations/search.ts';
import { stringifyInSteps } from '../../../parsing/json-text.ts';
import { JSON_TYPE } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import { digits, integer, listOf, responses, shape, text } from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest, withNamespace } from './context.ts';

const PAGE_KEYS = 100;
const MAX_PAGE_KEYS = 1000;
const MAX_SEARCH_CHARACTERS = 2048;
const KEPT_SCANS = 8;
const KEEP_SCAN_MS = 60_000;

interface KeysQuery {
  search?: string;
  missing?: string;
  offset?: string;
  limit?: string;
}

/** Keeps what a scan found until its namespace changes, so that only the first page of a search costs one. */
class Scans<Result> {
  private readonly known = new LRUCache<string, Promise<Result>>({
    max: KEPT_SCANS,
    ttl: KEEP_SCAN_MS,
    ttlAutopurge: true,
  });

  of({ state }: Namespace, question: string, steps: Steps<Result>): Promise<Result> {
    const id = `${state} ${question}`;
    const result = this.known.get(id) ?? runInSlices(steps);
    this.known.set(id, result);
    return result;
  }
}

export function addBrowsingRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['Entries'];
  const searches = new Scans<string[]>();
  const reports = new Scans<string>();

  const sample = shape({ pattern: text(), text: text() }, { changeSet: text() });
  const summary = shape({ key: text(), entries: integer(), samples: listOf(sample) }, { default: text() });
  const searching = {
    tags,
    summary: 'Search keys and values',
    querystring: shape(
      {},
      {
        search: { ...text('Text in the key or in a value, in any case.'), maxLength: MAX_SEARCH_CHARACTERS },
        missing: { ...text('Only messages that this locale lacks.'), minLength: 1 },
        offset: { ...text('The default is 0.'), pattern: '^[0-9]{1,10}$' },
        limit: digits('The default is 100, and the most is 1,000.'),
      },
    ),
    response: responses(shape({ total: integer(), keys: listOf(summary) })),
  };
  app.get(`${NAMESPACE_URL}/keys`, { schema: searching }, (request: NamespaceRequest<KeysQuery>, reply) =>
    withNamespace(services, request.params.namespace, reply, async (namespace) => {
      const { replica } = namespace;
      const { search = '', missing, offset = 0, limit = PAGE_KEYS } = request.query;
      const matcher = matcherOf(search);
      const question = JSON.stringify([search, missing]);
      const end = Number(offset) + Math.min(Number(limit), MAX_PAGE_KEYS);
      // The console asks for its first page again after each change, which must not cost a scan.
      const isPlainStart = !matcher && missing === undefined && end <= MAX_PAGE_KEYS;
      const keys = isPlainStart
        ? firstKeys(replica, end)
        : await searches.of(namespace, question, findKeys(namespace, matcher, missing));
      const total = isPlainStart ? replica.keys.count : keys.length;
      return {
        total,
        keys: await runInSlices(summarizeKeys(namespace, keys.slice(Number(offset), end), matcher)),
      };
    }),
  );

  const row = shape({
    locale: text(),
    translated: integer(),
    missing: integer(),
    percent: { type: 'number' },
  });
  const measuring = {
    tags,
    summary: 'How much of the source language each locale has',
    querystring: shape({}),
    response: responses(shape({ sourceLanguage: text(), messages: integer(), coverage: listOf(row) })),
  };
  app.get(`${NAMESPACE_URL}/coverage`, { schema: measuring }, (request: NamespaceRequest, reply) =>
    withNamespace(services, request.params.namespace, reply, (namespace) =>
      reports.of(namespace, '', reportCoverage(namespace)).then((json) => reply.type(JSON_TYPE).send(json)),
    ),
  );
}

function* findKeys(
  namespace: Namespace,
  matcher: RegExp | undefined,
  missing: string | undefined,
): Steps<string[]> {
  if (missing === undefined) return yield* searchKeys(namespace, matcher);
  const { sourceLanguage } = translationsOf(namespace.replica);
  const locale = baseLocaleOf({ language: missing })!;
  const gaps = new Set<string>();
  for (const key of yield* keysMissingIn(locale, yield* readHoldings(namespace), sourceLanguage))
    yield void gaps.add(key);
  return yield* searchKeys(namespace, matcher, gaps);
}

function* reportCoverage(namespace: Namespace): Steps<string> {
  const translations = translationsOf(namespace.replica);
  return yield* stringifyInSteps(yield* measureCoverage(yield* readHoldings(namespace), translations), 2);
}

/** Refuses a namespace that has no language domain. */
function translationsOf({ domains, translations }: Replica): Translations {
  domainNamed(domains, 'language');
  return translations ?? DEFAULT_TRANSLATIONS;
}
