import { domainNamed, KeyfallError, parseQuery, type Replica } from '@keyfall/sdk/internal';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Namespace } from '../../../feed/namespace.ts';
import { isLive, readable } from '../../../operations/reads.ts';
import type { Services } from '../../../operations/services.ts';
import { listOf, mapOf, type Schema, text } from '../schemas.ts';

export const NAMESPACE_URL = '/v1/namespaces/:namespace';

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

/** `subject` is the parameter that says what is looked up. A misspelt domain is refused, since it would get the defaults. */
export function questionOf(request: FastifyRequest, replica: Replica, subject: 'key' | 'glob'): Question {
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
    if (parameter === subject || parameter === 'changeSet') continue;
    const { name } = domainNamed(
      replica.domains,
      parameter.startsWith(CONTEXT_PREFIX) ? parameter.slice(CONTEXT_PREFIX.length) : parameter,
    );
    if (typeof query[parameter] !== 'string' || Object.hasOwn(resolver, name)) {
      throw new KeyfallError('INVALID_ARGUMENT', `The domain ${name} is given twice. Keep one.`);
    }
    resolver[name] = query[parameter];
  }
  const { key, glob, changeSet } = query as { key: string; glob?: string; changeSet?: string | string[] };
  return { key, glob, resolver, changeSets: changeSet === undefined ? undefined : [changeSet].flat() };
}
