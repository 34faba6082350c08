import {
  domainNamed,
  KeyfallError,
  parseQuery,
  type Replica,
  runInSlices,
  type Steps,
} from '@keyfall/sdk/internal';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Namespace } from '../../../feed/namespace.ts';
import { isLive, readable } from '../../../operations/reads.ts';
import type { Services } from '../../../operations/services.ts';
import { JSON_TYPE } from '../conditions.ts';
import { listOf, mapOf, type Schema, text } from '../schemas.ts';

export const NAMESPACE_URL = '/v1/namespaces/:namespace';
/** For the body of a look-up, which is checked and bound in one step. */
export const MAX_QUESTION_BYTES: number = 2 ** 20;

export type NamespaceRequest<Query = unknown, Body = unknown> = FastifyRequest<{
  Params: { namespace: string; name: string };
  Querystring: Query;
  Body: Body;
}>;

/** Runs a read on the agent's copy, and says in the headers how current that is. No promise is made when it is at hand. */
export function withNamespace(
  services: Services,
  name: string,
  reply: FastifyReply,
  read: (namespace: Namespace) => unknown,
): unknown {
  const run = (namespace: Namespace): unknown => {
    reply
      .header('keyfall-revision', namespace.position.revision)
      .header('keyfall-status', isLive(services, namespace) ? 'live' : 'stale');
    return read(namespace);
  };
  const found = readable(services, name);
  return found instanceof Promise ? found.then(run).then((result) => result ?? reply) : run(found);
}

/** Sends the JSON that some steps write. Given the namespace, it reports the revision that their last step saw. */
export function sendInSlices(
  reply: FastifyReply,
  json: Steps<string>,
  namespace?: Namespace,
): Promise<unknown> {
  function* send(): Steps<void> {
    const body = yield* json;
    if (namespace) reply.header('keyfall-revision', namespace.position.revision);
    void reply.type(JSON_TYPE).send(body);
  }
  return runInSlices(send()).then(() => reply);
}

/** What a look-up asks, from a query string or from a JSON body. */
export interface Question {
  key: string;
  glob?: string;
  resolver: unknown;
  changeSets: string[] | undefined;
}

export const CONTEXT_PARAMETERS: Record<string, Schema> = {
  changeSet: { anyOf: [text(), listOf(text())], description: 'Change sets to preview.' },
};
export const CONTEXT_NOTE =
  'Every other query parameter is the value of a domain. Write context.key for a domain named like a parameter.';

export const CONTEXT_MEMBERS: Record<string, Schema> = {
  context: {
    anyOf: [mapOf({ type: ['string', 'number', 'boolean', 'null'] }), text()],
    description: 'Values by domain, or text such as en|UK||7, where an empty slot ignores its domain.',
  },
  changeSets: listOf(text(), 'Change sets to preview.'),
};

const CONTEXT_PREFIX = 'context.';

/** `own` are the route's parameters, which are no domains. A misspelt domain is refused, since it would get the defaults. */
export function questionOf(request: FastifyRequest, replica: Replica, own: readonly string[]): Question {
  if (request.method === 'POST') {
    const {
      context = {},
      changeSets,
      ...rest
    } = (request.body ?? {}) as Question & { context?: string | object };
    if (typeof context === 'string')
      return { ...rest, changeSets, resolver: parseQuery(context, replica.domains) };
    for (const name of Object.keys(context)) domainNamed(replica.domains, name);
    return { ...rest, changeSets, resolver: context };
  }
  const query = request.query as Record<string, string | string[]>;
  const resolver: Record<string, unknown> = {};
  for (const parameter in query) {
    if (own.includes(parameter) || parameter === 'changeSet') continue;
    const { name } = domainNamed(
      replica.domains,
      parameter.startsWith(CONTEXT_PREFIX) ? parameter.slice(CONTEXT_PREFIX.length) : parameter,
    );
    if (typeof query[parameter] !== 'string' || Object.hasOwn(resolver, name)) {
      throw new KeyfallError('INVALID_ARGUMENT', `The domain ${name} is given twice. Keep one.`);
    }
    resolver[name] = query[parameter];
  }
  const { key, glob, changeSet } = query as Record<string, string>;
  const changeSets = changeSet === undefined ? undefined : [changeSet].flat();
  return { key: key!, glob, resolver, changeSets };
}
