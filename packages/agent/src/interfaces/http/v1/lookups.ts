import { EVERY_KEY, explain, KeyfallError, parseGlob, quote, resolve } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Namespace } from '../../../feed/namespace.ts';
import { forEachAnswer, queryOf } from '../../../operations/reads.ts';
import { sendAnswer } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import { anyJson, ENTRY, listOf, mapOf, openShape, responses, type Schema, shape, text } from '../schemas.ts';
import type { Answers } from './answers.ts';
import {
  CONTEXT_MEMBERS,
  CONTEXT_NOTE,
  CONTEXT_PARAMETERS,
  NAMESPACE_URL,
  type NamespaceRequest,
  type Question,
  questionOf,
  withNamespace,
} from './context.ts';

interface Lookup {
  name: string;
  summary: string;
  subject: 'key' | 'glob';
  success: Schema;
  answer(namespace: Namespace, question: Question, request: NamespaceRequest, reply: FastifyReply): unknown;
}

/** Each look-up is a GET with the context in its query, and a POST with the context as JSON. */
export function addLookupRoutes(app: FastifyInstance, { services }: HttpHost, answers: Answers): void {
  const lookups: Lookup[] = [
    {
      name: 'resolve',
      summary: 'The entry that applies',
      subject: 'key',
      success: ENTRY,
      answer(namespace, { key, resolver, changeSets }, request, reply) {
        const { replica } = namespace;
        const entry = resolve(replica, replica.keys.find(key), queryOf(replica, resolver, changeSets));
        if (entry === 0)
          throw new KeyfallError('NOT_FOUND', `No entry of ${quote(key)} matches this context.`);
        sendAnswer(
          request,
          reply,
          answers.of(namespace, `${entry}`, () => JSON.stringify(replica.publicEntry(entry, key))),
        );
      },
    },
    {
      name: 'bundle',
      summary: 'The value that applies for every key under a glob',
      subject: 'glob',
      success: shape({ values: mapOf(anyJson(), 'By key.') }),
      answer(namespace, { glob, resolver, changeSets }, request, reply) {
        const query = queryOf(namespace.replica, resolver, changeSets);
        const covered = glob === undefined ? EVERY_KEY : parseGlob(glob);
        const build = (): string => {
          const members: string[] = [];
          forEachAnswer(namespace.replica, covered, query, (key, json) =>
            members.push(`${JSON.stringify(key)}:${json}`),
          );
          return `{"values":{${members.join(',')}}}`;
        };
        sendAnswer(request, reply, answers.forQuery(namespace, `bundle ${glob ?? '*'}`, query, build));
      },
    },
    {
      name: 'explain',
      summary: 'The winner, and why each other entry lost',
      subject: 'key',
      success: openShape({ key: text(), losers: listOf(ENTRY) }, { winner: ENTRY }),
      answer: ({ replica }, { key, resolver, changeSets }) => explain(replica, key, resolver, changeSets),
    },
  ];

  for (const { name, summary, subject, success, answer } of lookups) {
    const [required, optional] =
      subject === 'key' ? [{ key: text() }, {}] : [{}, { glob: text('The default is *.') }];
    const schema = { tags: ['Look-ups'], summary, response: responses(success) };
    const handler = (request: NamespaceRequest, reply: FastifyReply): unknown =>
      withNamespace(services, request.params.namespace, reply, (namespace) =>
        answer(namespace, questionOf(request, namespace.replica, subject), request, reply),
      );
    const url = `${NAMESPACE_URL}/${name}`;
    const querystring = openShape(required, { ...optional, ...CONTEXT_PARAMETERS });
    app.get(url, { schema: { ...schema, description: CONTEXT_NOTE, querystring } }, handler);
    const body = shape(required, { ...optional, ...CONTEXT_MEMBERS });
    app.post(
      url,
      { config: { access: 'read' }, schema: { ...schema, body, querystring: shape({}) } },
      handler,
    );
  }
}
