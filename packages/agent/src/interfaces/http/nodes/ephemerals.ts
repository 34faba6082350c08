import { KeyfallError, LIMITS } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { EPHEMERALS } from '../../../nodes/paths.ts';
import { showData } from '../../../nodes/webhook.ts';
import { sendVersioned } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import {
  CONDITION_HEADERS,
  digits,
  NODE_FAILURE,
  nodeResponses,
  responses,
  shape,
  text,
} from '../schemas.ts';
import { fetchNode, type NodeRequest, nodeOf, runVerb, splitVerb, storeNode } from './common.ts';
import { MAX_VERB_BODY_BYTES } from './watches.ts';

const MAX_DATA_BYTES = 512;
const VERBS_NOTE =
  'A path that ends in /watch, /tag or /link takes {endpoint}, {tags} or {link_name} as JSON, and needs a token.';

function isOpen(request: FastifyRequest): boolean {
  return splitVerb(request as NodeRequest).verb === undefined;
}

export function addEphemeralRoutes(app: FastifyInstance, host: HttpHost): void {
  for (const root of [EPHEMERALS, '/e/']) {
    const url = `${root}*`;
    const common = { tags: ['Ephemeral nodes'], hide: root !== EPHEMERALS, headers: CONDITION_HEADERS };
    const options = { config: { isOpen }, bodyLimit: MAX_VERB_BODY_BYTES };
    const written = nodeResponses({ id: text(), path: text() });

    const bytes = { type: 'string', format: 'binary', description: "The node's bytes." };
    const reading = {
      ...common,
      summary: 'Read a node',
      produces: ['application/octet-stream'],
      response: responses(bytes, NODE_FAILURE),
    };
    app.get(url, { config: { isOpen }, schema: reading }, async (request: NodeRequest, reply) => {
      const node = await fetchNode(host, request, EPHEMERALS);
      sendVersioned(request, reply, node.version, 'application/octet-stream', node.data);
      return reply;
    });

    const querystring = shape({}, { ttl: digits('Seconds until the node expires.') });
    const storing = {
      ...common,
      summary: "Store the body's bytes",
      description: VERBS_NOTE,
      querystring,
      response: written,
    };
    app.put(url, { ...options, schema: storing }, async (request: NodeRequest, reply) => {
      const node = nodeOf(EPHEMERALS, request);
      if (node.verb) return runVerb(host, request, node);
      const data = request.body ?? Buffer.alloc(0);
      if (data.length > MAX_DATA_BYTES) throw tooLarge();
      const ttlSeconds = request.query.ttl === undefined ? undefined : Number(request.query.ttl);
      if (ttlSeconds && ttlSeconds > LIMITS.ttlSeconds)
        throw new KeyfallError('INVALID_ARGUMENT', `ttl is at most ${LIMITS.ttlSeconds}.`);
      const outcome = await storeNode(host, request, reply, node, { data, ttlSeconds });
      return { result: 'success', ...outcome, path: shownPath(outcome.path), ...showData(data) };
    });

    const deleting = { ...common, summary: 'Delete a node', description: VERBS_NOTE, response: written };
    app.delete(url, { ...options, schema: deleting }, async (request: NodeRequest, reply) => {
      const node = nodeOf(EPHEMERALS, request);
      if (node.verb) return runVerb(host, request, node);
      const outcome = await storeNode(host, request, reply, node);
      return { result: 'success', ...outcome, path: shownPath(outcome.path) };
    });
  }
  app.addHook('preParsing', (request, _reply, _payload, done) => {
    done(isOpen(request) && Number(request.headers['content-length']) > MAX_DATA_BYTES ? tooLarge() : null);
  });
}

function tooLarge(): KeyfallError {
  return new KeyfallError(
    'LIMIT_EXCEEDED',
    `A node holds at most ${MAX_DATA_BYTES} bytes. Use a configuration for more.`,
  );
}

export function shownPath(path: string): string {
  return path.slice(EPHEMERALS.length - 1);
}
