import { EVERY_KEY, KeyfallError, parseGlob, quote, resolve } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Namespace } from '../../../feed/namespace.ts';
import { entryJson, explanationJson } from '../../../operations/listed.ts';
import { queryOf } from '../../../operations/reads.ts';
import type { HttpHost } from '../host.ts';
import {
  anyJson,
  ENTRY,
  integer,
  listOf,
  mapOf,
  openShape,
  responses,
  type Schema,
  shape,
  text,
} from '../schemas.ts';
import type { Answers } from './answers.ts';
import { type BundleFormat, bundleQuestion } from './bundles.ts';
import {
  CONTEXT_MEMBERS,
  CONTEXT_NOTE,
  CONTEXT_PARAMETERS,
  MAX_QUESTION_BYTES,
  NAMESPACE_URL,
  type NamespaceRequest,
  type Question,
  questionOf,
  sendInSlices,
  withNamespace,
} from './context.ts';

interface Lookup {
  name: string;
  summary: string;
  required: Record<string, Schema>;
  optional: Record<string, Schema>;
  success: Schema;
  answer(namespace: Namespace, question: Question, reply: FastifyReply): unknown;
}

const BUNDLE: BundleFormat = {
  name: 'bundle',
  member: ({ records }, key, entry) =>
    entry === 0 ? undefined : `${JSON.stringify(key)}:${records.jsonOf(entry)}`,
  envelope: ['{"values":{', '}}'],
  hint: 'Ask for a narrower glob.',
};

/** Each look-up is a GET with the context in its query, and a POST with the context as JSON. */
export function addLookupRoutes(app: FastifyInstance, { services }: HttpHost, answers: Answers): void {
  const lookups: Lookup[] = [
    {
      name: 'resolve',
      summary: 'The entry that applies',
      required: { key: text() },
      optional: {},
      success: ENTRY,
      answer(namespace, { key, resolver, changeSets }, reply) {
        const { replica } = namespace;
        const entry = resolve(replica, replica.keys.find(key), queryOf(replica, resolver, changeSets));
        if (entry === 0)
          throw new KeyfallError('NOT_FOUND', `No entry of ${quote(key)} matches this context.`);
        answers.sendEntry(reply, namespace, entry, () => entryJson(replica, entry, key));
      },
    },
    {
      name: 'bundle',
      summary: 'The value that applies for every key under a glob',
      required: {},
      optional: { glob: text('The default is *.') },
      success: shape({ values: mapOf(anyJson(), 'By key.') }),
      answer(namespace, { glob, resolver, changeSets }, reply) {
        const covered = glob === undefined ? EVERY_KEY : parseGlob(glob);
        return answers.sendWide(
          reply,
          namespace,
          bundleQuestion(namespace, BUNDLE, covered, resolver, changeSets),
        );
      },
    },
    {
      name: 'explain',
      summary: 'The winner, and why the nearest 1,000 other entries lost',
      required: { key: text() },
      optional: {},
      success: openShape(
        { key: text(), losers: listOf(ENTRY), loserCount: integer('Those that are not shown included.') },
        { winner: ENTRY },
      ),
      answer: (namespace, question, reply) =>
        sendInSlices(reply, explanationJson(namespace, question), namespace),
    },
  ];

  for (const { name, summary, required, optional, success, answer } of lookups) {
    const own = Object.keys({ ...required, ...optional });
    const schema = { tags: ['Look-ups'], summary, response: responses(success) };
    const handler = (request: NamespaceRequest, reply: FastifyReply): unknown =>
      withNamespace(services, request.params.namespace, reply, (namespace) =>
        answer(namespace, questionOf(request, namespace.replica, own), reply),
      );
    const url = `${NAMESPACE_URL}/${name}`;
    const querystring = openShape(required, { ...optional, ...CONTEXT_PARAMETERS });
    app.get(url, { schema: { ...schema, description: CONTEXT_NOTE, querystring } }, handler);
    const body = shape(required, { ...optional, ...CONTEXT_MEMBERS });
    app.post(
      url,
      {
        config: { access: 'read' },
        bodyLimit: MAX_QUESTION_BYTES,
        schema: { ...schema, body, querystring: shape({}) },
      },
      handler,
    );
  }
}
