// The OpenFeature Remote Evaluation Protocol.
import {
  EVERY_KEY,
  formatPattern,
  hasLiveEntry,
  KeyfallError,
  type Replica,
  resolve,
  runInSlices,
} from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Namespace } from '../../feed/namespace.ts';
import { queryOf } from '../../operations/reads.ts';
import { parseJsonBytes } from '../../parsing/json-bytes.ts';
import { readBodiesAs } from './bodies.ts';
import { JSON_TYPE } from './conditions.ts';
import { errorHandler, type FailureBody } from './errors.ts';
import type { HttpHost } from './host.ts';
import { anyJson, listOf, mapOf, oneOfTexts, openShape, responses, shape, text } from './schemas.ts';
import type { Answers } from './v1/answers.ts';
import { type BundleFormat, bundleQuestion } from './v1/bundles.ts';
import { MAX_QUESTION_BYTES, NAMESPACE_URL, withNamespace } from './v1/context.ts';

type Evaluation = FastifyRequest<{
  Params: { namespace?: string; '*'?: string };
  Body: { context?: object } | undefined;
}>;

const RESULT = shape(
  { key: text(), reason: oneOfTexts('STATIC', 'TARGETING_MATCH', 'DEFAULT') },
  { value: anyJson("Absent if the caller's default applies."), variant: text('The winning pattern.') },
);
const FAILURE = openShape({ errorCode: text(), errorDetails: text() }, { key: text() });
const BODY = {
  ...openShape({}, { context: mapOf(anyJson(), 'Attributes that are not domains have no effect.') }),
  type: ['object', 'null'],
};
const EVERY_FLAG: BundleFormat = {
  name: 'ofrep',
  member: resultOf,
  envelope: ['{"flags":[', ']}'],
  hint: 'Evaluate the flags one at a time.',
};

const flagOf = (request: FastifyRequest): string | undefined => (request as Evaluation).params?.['*'];

/** The protocol has 404 only for a single flag, and 400 for any other fault of a request but its token's. */
function statusOf(status: number, request: FastifyRequest): number {
  const isOwn = status === 401 || status === 403 || (status === 404 && flagOf(request) !== undefined);
  return isOwn || status >= 500 ? status : 400;
}

export const ofrepFailure: FailureBody = ({ code, message, cause }, request, status) => {
  let errorCode = 'GENERAL';
  if (status === 404) errorCode = 'FLAG_NOT_FOUND';
  else if (code === 'INVALID_FILE') errorCode = 'PARSE_ERROR';
  else if (code === 'INVALID_RESOLVER' || (cause as { validation?: unknown })?.validation)
    errorCode = 'INVALID_CONTEXT';
  return { key: flagOf(request), errorCode, errorDetails: message };
};

export function addOfrepRoutes(app: FastifyInstance, { services, log }: HttpHost, answers: Answers): void {
  app.setErrorHandler(errorHandler(log, ofrepFailure, statusOf));
  // A context often carries a 64-bit id. As text it selects exactly its own entries, and never a neighbour's.
  readBodiesAs(app, (bytes) =>
    bytes.length === 0 ? undefined : runInSlices(parseJsonBytes(bytes, 'The body', 'as text')),
  );
  const route = (
    url: string,
    summary: string,
    success: Record<string, unknown>,
    answer: (namespace: Namespace, request: Evaluation, reply: FastifyReply) => unknown,
  ): void => {
    const schema = { tags: ['OpenFeature'], summary, body: BODY, response: responses(success, FAILURE) };
    const options = { config: { access: 'read' }, bodyLimit: MAX_QUESTION_BYTES, schema } as const;
    app.post(url, options, (request: Evaluation, reply) =>
      withNamespace(services, namespaceOf(request), reply, (namespace) => answer(namespace, request, reply)),
    );
  };

  for (const base of [NAMESPACE_URL, '']) {
    const url = `${base}/ofrep/v1/evaluate/flags`;
    route(`${url}/*`, 'Evaluate one flag', RESULT, ({ replica }, { params, body }, reply) => {
      const key = params['*']!;
      const entry = resolve(replica, replica.keys.find(key), queryOf(replica, body?.context));
      const result = resultOf(replica, key, entry);
      if (result === undefined) throw new KeyfallError('NOT_FOUND', 'The namespace has no such key.');
      void reply.type(JSON_TYPE).send(result);
    });
    route(url, 'Evaluate every flag', shape({ flags: listOf(RESULT) }), (namespace, { body }, reply) =>
      answers.sendWide(reply, namespace, bundleQuestion(namespace, EVERY_FLAG, EVERY_KEY, body?.context)),
    );
  }
}

/** At the root, the token says which. */
function namespaceOf({ params, grant }: Evaluation): string {
  const name = params.namespace ?? grant!.namespace;
  if (name !== undefined) return name;
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    'Use a token for one namespace, or give the provider /v1/namespaces/NAME as its base URL.',
  );
}

/** Nothing if the key is no flag. A result without a value tells the provider to use the caller's default. */
function resultOf(replica: Replica, key: string, entry: number): string | undefined {
  const start = `{"key":${JSON.stringify(key)}`;
  if (entry === 0) return hasLiveEntry(replica, key) ? `${start},"reason":"DEFAULT"}` : undefined;
  const variant = formatPattern(replica.addressOf(entry, key).slots, replica.domains);
  const reason = variant === '*' ? 'STATIC' : 'TARGETING_MATCH';
  return `${start},"value":${replica.records.jsonOf(entry)},"reason":"${reason}","variant":${JSON.stringify(variant)}}`;
}
