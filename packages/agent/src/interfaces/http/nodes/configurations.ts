import type { FastifyInstance } from 'fastify';
import { nodeScopeOf } from '../../../nodes/grants.ts';
import { CONFIGURATIONS, isUnder, withoutSlash } from '../../../nodes/paths.ts';
import type { CurrentStore } from '../../../store/current.ts';
import { listNodes } from '../../../store/nodes.ts';
import type { Grant } from '../../../store/tokens.ts';
import { sendVersioned } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import {
  CONDITION_HEADERS,
  mapOf,
  NODE_FAILURE,
  nodeResponses,
  oneOfTexts,
  responses,
  shape,
  text,
} from '../schemas.ts';
import { fetchNode, type NodeRequest, nodeOf, runVerb, storeNode } from './common.ts';
import { FORMATS, MEDIA_TYPES, USAGE } from './configuration-body.ts';
import { ConfigurationChecker } from './configuration-checker.ts';
import { sendPieces } from './pieces.ts';

export function addConfigurationRoutes(app: FastifyInstance, host: HttpHost): void {
  const { store } = host.services;
  const checker = new ConfigurationChecker();
  app.addHook('onClose', () => checker.close());
  const url = `${CONFIGURATIONS}*`;
  const tags = ['Configurations'];
  const common = { tags, headers: CONDITION_HEADERS };
  const written = nodeResponses({ id: text(), name: text() });

  const listing = responses(
    mapOf(shape({ id: text(), format: oneOfTexts(...FORMATS) }), 'By name.'),
    NODE_FAILURE,
  );
  for (const path of ['/configurations', CONFIGURATIONS]) {
    const schema = {
      tags,
      hide: path === CONFIGURATIONS,
      summary: 'List the configurations',
      response: listing,
    };
    app.get(path, { schema }, (request, reply) =>
      sendPieces(reply, listConfigurations(store, request.grant!)),
    );
  }

  const reading = {
    ...common,
    summary: 'Read a body',
    produces: Object.values(MEDIA_TYPES),
    response: responses(text(), NODE_FAILURE),
  };
  app.get(url, { schema: reading }, async (request: NodeRequest, reply) => {
    const node = await fetchNode(host, request, CONFIGURATIONS);
    sendVersioned(request, reply, node.version, `${MEDIA_TYPES[node.format!]}; charset=utf-8`, node.data);
    return reply;
  });

  const storing = {
    ...common,
    summary: 'Store a configuration',
    description: `The body is ${USAGE}.`,
    querystring: shape({}),
    response: written,
  };
  app.put(url, { schema: storing }, async (request: NodeRequest, reply) => {
    const node = nodeOf(CONFIGURATIONS, request);
    if (node.verb) return runVerb(host, request, node);
    const { format, source } = await checker.check(request.body);
    const { path, ...outcome } = await storeNode(host, request, reply, node, {
      format,
      data: Buffer.from(source),
    });
    return { result: 'success', ...outcome, name: nameOf(path), format };
  });

  app.delete(
    url,
    { schema: { ...common, summary: 'Delete a configuration', response: written } },
    async (request: NodeRequest, reply) => {
      const node = nodeOf(CONFIGURATIONS, request);
      if (node.verb) return runVerb(host, request, node);
      const { path, ...outcome } = await storeNode(host, request, reply, node);
      return { result: 'success', ...outcome, name: nameOf(path) };
    },
  );
}

export function nameOf(path: string): string {
  return path.slice(CONFIGURATIONS.length);
}

async function* listConfigurations(store: CurrentStore, grant: Grant): AsyncGenerator<string> {
  const root = withoutSlash(CONFIGURATIONS);
  const reach = nodeScopeOf(grant);
  const scope = reach === '' ? root : reach;
  let separator = '';
  yield '{';
  for await (const page of scope !== undefined && isUnder(root, scope) ? listNodes(store, scope) : []) {
    const members = page.map(
      ([path, id, format]) => `${JSON.stringify(nameOf(path))}:${JSON.stringify({ id, format })}`,
    );
    yield separator + members.join();
    separator = ',';
  }
  yield '}';
}
