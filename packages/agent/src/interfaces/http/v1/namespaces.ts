import { domainsToJson, type Steps } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { coversNamespace } from '../../../nodes/grants.ts';
import { createNamespace, listNamespaces, type NamespaceSummary } from '../../../operations/namespaces.ts';
import { stringifyInSteps } from '../../../parsing/json-text.ts';
import type { HttpHost } from '../host.ts';
import { flag, integer, listOf, mapOf, openShape, responses, shape, text } from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest, sendInSlices } from './context.ts';
import { requestOf, WRITTEN, whenServed } from './writing.ts';

const DOMAIN = shape({ name: text() }, { ignoreCase: flag(), parents: mapOf(text(), 'By child.') });

export function addNamespaceRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['Namespaces'];
  const summary = openShape({ name: text(), domains: listOf(DOMAIN), keys: integer(), entries: integer() });
  const listing = {
    tags,
    summary: 'List the namespaces that the token may see',
    response: responses(shape({ namespaces: listOf(summary) })),
  };
  app.get('/v1/namespaces', { schema: listing }, async ({ grant }, reply) => {
    const namespaces = (await listNamespaces(services)).filter(({ name }) => coversNamespace(grant!, name));
    return sendInSlices(reply, listingJson(namespaces));
  });

  const creating = {
    tags,
    summary: 'Create a namespace',
    body: shape({ domains: listOf({ anyOf: [text(), DOMAIN] }) }),
    response: WRITTEN,
  };
  app.put(
    NAMESPACE_URL,
    { config: { access: 'admin' }, schema: creating },
    (request: NamespaceRequest<unknown, { domains: unknown }>) =>
      whenServed(
        services,
        request,
        createNamespace(services, requestOf(request), request.body.domains, 'must match'),
      ),
  );
}

function* listingJson(namespaces: readonly NamespaceSummary[]): Steps<string> {
  const members: string[] = [];
  for (const { domains, ...rest } of namespaces)
    members.push(`${(yield* stringifyInSteps(rest, 2)).slice(0, -1)},"domains":${domainsToJson(domains)}}`);
  return `{"namespaces":[${members.join()}]}`;
}
