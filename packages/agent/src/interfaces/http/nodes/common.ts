// What ephemeral nodes and configurations share: their paths, conditions, labels and watches.
import { checkText, isPlainObject, KeyfallError, LIMITS } from '@keyfall/sdk/internal';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { coversNode } from '../../../nodes/grants.ts';
import { parseNodePath, type Verb } from '../../../nodes/paths.ts';
import { labelNode, type NodeOutcome, type NodeWrite, writeNode } from '../../../store/nodes.ts';
import { outOfScope } from '../access.ts';
import { conditionsOf } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import { listOf, type Schema, shape, text } from '../schemas.ts';
import { addWatch, removeWatchOf } from './watches.ts';

export type NodeRequest = FastifyRequest<{
  Params: { '*': string };
  Querystring: { ttl?: string };
  Body: Buffer | undefined;
}>;

export const VERB_BODIES: Record<Verb, Schema> = {
  watch: shape({ endpoint: text('Where to POST each change.') }),
  tag: shape({ tags: { anyOf: [text(), listOf(text())] } }),
  link: shape({ link_name: text() }),
};

export function nodeOf(root: string, request: NodeRequest): { path: string; verb: Verb | undefined } {
  if (request.params['*'] === '') throw noSuchNode();
  const node = parseNodePath(root, request.params['*']);
  if (request.grant && !coversNode(request.grant, node.path)) throw outOfScope();
  if (node.verb && request.method !== 'PUT' && request.method !== 'DELETE') {
    throw new KeyfallError('INVALID_KEY', `A path that ends in ${node.verb} takes PUT or DELETE.`);
  }
  return node;
}

export function noSuchNode(): KeyfallError {
  return new KeyfallError('NOT_FOUND', 'There is nothing at this path.');
}

export async function storeNode(
  { services, settings }: HttpHost,
  request: NodeRequest,
  reply: FastifyReply,
  write: NodeWrite,
): Promise<Pick<NodeOutcome, 'action' | 'id'>> {
  const { action, id, version } = await writeNode(
    services.store,
    { ...write, ...conditionsOf(request) },
    settings.maxNodes,
  );
  if (version && action !== 'delete') reply.header('etag', `"${version}"`);
  if (action === 'missing') throw noSuchNode();
  if (action === 'conflict')
    throw new KeyfallError('VERSION_CONFLICT', 'The condition does not hold. Read the node and try again.');
  if (action === 'full') {
    throw new KeyfallError(
      'CAPACITY_EXCEEDED',
      `The store holds its limit of ${settings.maxNodes} nodes. Delete some, or raise --max-nodes.`,
    );
  }
  return { action, id };
}

/** `PUT` adds a watch, tags or a link, and `DELETE` with the same body undoes that. */
export async function runVerb(
  host: HttpHost,
  request: NodeRequest,
  path: string,
  verb: Verb,
  body: unknown,
): Promise<object> {
  const isAdding = request.method === 'PUT';
  const member = Object.keys(VERB_BODIES[verb].properties as object)[0]!;
  const given = isPlainObject(body) && Object.keys(body).length === 1 ? body[member] : undefined;
  const values = verb === 'tag' && Array.isArray(given) ? given : [given];
  if (values.length === 0 || !values.every((value) => typeof value === 'string')) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `The body must be a JSON object with "${member}" and nothing else.`,
    );
  }
  if (verb === 'watch') return (isAdding ? addWatch : removeWatchOf)(host, request.grant!, path, values[0]!);

  const names = values.map((name) => checkText(`The ${verb}`, name, LIMITS.nameBytes, 'INVALID_ARGUMENT'));
  const kept = await labelNode(host.services.store, path, verb, names, isAdding);
  if (!kept) throw noSuchNode();
  return { result: 'success', action: isAdding ? 'create' : 'delete', [`${verb}s`]: kept };
}
