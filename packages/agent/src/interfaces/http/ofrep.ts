// The OpenFeature Remote Evaluation Protocol.
import { EVERY_KEY, formatPattern, KeyfallError, type Replica, resolve } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Namespace } from '../../feed/namespace.ts';
import { forEachAnswer, queryOf } from '../../operations/reads.ts';
import { JSON_TYPE, sendAnswer } from './conditions.ts';
import { errorHandler, type FailureBody } from './errors.ts';
import type { HttpHost } from './host.ts';
import { anyJson, listOf, mapOf, oneOfTexts, openShape, responses, shape, text } from './schemas.ts';
import type { Answers } from './v1/answers.ts';
import { NAMESPACE_URL, withNamespace } from './v1/context.ts';

type Evaluation = FastifyRequest<{
  Params: { namespace?: string; '*'?: string };
  Body: { context?: object } | undefined;
}>;

const RESULT = shape({
  key: text(),
  value: anyJson(),
  reason: oneOfTexts('STATIC', 'TARGETING_MATCH'),
  variant: text('The winning pattern.'),
});
const FAILURE = openShape({ errorCode: text(), errorDetails: text() });
const BODY = {
  ...openShape({}, { context: mapOf(anyJson(), 'Attributes that are not domains have no effect.') }),
  type: ['object', 'null'],
};

const ofrepFailure: FailureBody = ({ code, message }, request) => ({
  key: (request as Evaluation).params['*'],
  errorCode:
    code === 'NOT_FOUND' ? 'FLAG_NOT_FOUND' : code.startsWith('INVALID') ? 'INVALID_CONTEXT' : 'GENERAL',
  errorDetails: message,
});

export function addOfrepRoutes(app: FastifyInstance, { services, log }: HttpHost, answers: Answers): void {
  app.setErrorHandler(errorHandler(log, ofrepFailure));
  const route = (
    url: string,
    summary: string,
    success: Record<string, unknown>,
    answer: (namespace: Namespace, request: Evaluation, reply: FastifyReply) => void,
  ): void => {
    const schema = { tags: ['OpenFeature'], summary, body: BODY, response: responses(success, FAILURE) };
    app.post(url, { config: { access: 'read' }, schema }, (request: Evaluation, reply) =>
      withNamespace(services, namespaceOf(request), reply, (namespace) => answer(namespace, request, reply)),
    );
  };

  for (const base of [NAMESPACE_URL, '']) {
    const url = `${base}/ofrep/v1/evaluate/flags`;
    route(`${url}/*`, 'Evaluate one flag', RESULT, ({ replica }, { params, body }, reply) => {
      const key = params['*']!;
      const entry = resolve(replica, replica.keys.find(key), queryOf(replica, body?.context));
      if (entry === 0) throw new KeyfallError('NOT_FOUND', 'No entry of this flag matches the context.');
      void reply.type(JSON_TYPE).send(resultOf(replica, key, replica.records.jsonOf(entry), entry));
    });
    route(url, 'Evaluate every flag', shape({ flags: listOf(RESULT) }), (namespace, request, reply) => {
      const { replica } = namespace;
      const query = queryOf(replica, request.body?.context);
      const build = (): string => {
        const results: string[] = [];
        forEachAnswer(replica, EVERY_KEY, query, (key, json, entry) =>
          results.push(resultOf(replica, key, json, entry)),
        );
        return `{"flags":[${results.join(',')}]}`;
      };
      sendAnswer(request, reply, answers.forQuery(namespace, 'ofrep', query, build));
    });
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

function resultOf(replica: Replica, key: string, json: string, entry: number): string {
  const variant = formatPattern(replica.addressOf(entry, key).slots, replica.domains);
  const reason = variant === '*' ? 'STATIC' : 'TARGETING_MATCH';
  return `{"key":${JSON.stringify(key)},"value":${json},"reason":"${reason}","variant":${JSON.stringify(variant)}}`;
}
