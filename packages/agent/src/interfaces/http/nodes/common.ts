// What ephemeral nodes and configurations share: their paths, conditions, labels and watches.
import { checkText, isPlainObject, KeyfallError, LIMITS } from '@keyfall/sdk/internal';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { coversNode } from '../../../nodes/grants.ts';
import { checkNodeName, parseNodePath, type Verb, verbOf, withoutSlash } from '../../../nodes/paths.ts';
import {
  type LabelKind,
  labelNode,
  type NodeContent,
  type NodeOutcome,
  readNode,
  type StoredNode,
  writeNode,
} from '../../../store/nodes.ts';
import { outOfScope, unauthorized } from '../access.ts';
import { readJsonBody } from '../bodies.ts';
import { conditionsOf } from '../conditions.ts';
import type { HttpHost } from '../host.ts';
import { addWatch, MAX_VERB_BODY_BYTES, removeWatchAt } from './watches.ts';

export type NodeRequest = FastifyRequest<{
  Params: { '*': string };
  Querystring: { ttl?: string };
  Body: Buffer | undefined;
}>;

/** The one member of each verb's body. */
const VERB_MEMBERS: Record<Verb, string> = { watch: 'endpoint', tag: 'tags', link: 'link_name' };

/** A node as a request names it, which may be with a trailing slash. */
export interface NamedNode {
  root: string;
  name: string;
  verb: Verb | undefined;
}

/** Splits a reserved last segment from the decoded path. */
export function splitVerb({ params, headers }: NodeRequest): Omit<NamedNode, 'root'> {
  // Every verb takes a body. Without one, `a/tag/` can only mean a node that was stored under that name.
  const hasBody = Number(headers['content-length']) > 0 || headers['transfer-encoding'] !== undefined;
  const rest = hasBody ? withoutSlash(params['*']) : params['*'];
  const verb = verbOf(rest);
  return { name: verb ? rest.slice(0, -verb.length - 1) : params['*'], verb };
}

export function nodeOf(root: string, request: NodeRequest): NamedNode {
  if (request.params['*'] === '') throw noSuchNode();
  const { name, verb } = splitVerb(request);
  checkNodeName(name);
  if (request.grant && !coversNode(request.grant, root + name)) throw outOfScope();
  if (verb && request.method !== 'PUT' && request.method !== 'DELETE')
    throw new KeyfallError('INVALID_KEY', `A path that ends in ${verb} takes PUT or DELETE.`);
  return { root, name, verb };
}

function noSuchNode(): KeyfallError {
  return new KeyfallError('NOT_FOUND', 'There is nothing at this path.');
}

/** Not 404, which would tell a script that a lock is free. A write would give the node away in any case. */
function closedNode(): KeyfallError {
  return unauthorized('This node was written with a token, so it needs one.');
}

/**
 * Schema 1 stored nodes under names with a trailing slash. While such a node lasts, its name leads to it, and
 * otherwise to the name without the slash. `act` resolves to nothing where it finds no node.
 */
async function atNode<Result>(
  { root, name }: NamedNode,
  act: (path: string, mustExist: boolean) => Promise<Result | undefined>,
): Promise<Result> {
  const withSlash = name.endsWith('/') ? await act(root + name, true) : undefined;
  const result = withSlash ?? (await act(parseNodePath(root, name), false));
  if (result === undefined) throw noSuchNode();
  return result;
}

export async function fetchNode(
  { services }: HttpHost,
  request: NodeRequest,
  root: string,
): Promise<StoredNode> {
  const hasToken = request.grant !== undefined;
  const node = await atNode(nodeOf(root, request), (path) => readNode(services.store, path, hasToken));
  if (node === 'closed') throw closedNode();
  return node;
}

export async function storeNode(
  { services, settings }: HttpHost,
  request: NodeRequest,
  reply: FastifyReply,
  node: NamedNode,
  content: NodeContent = {},
): Promise<Pick<NodeOutcome, 'action' | 'id'> & { path: string }> {
  const write = { ...content, ...conditionsOf(request), hasToken: request.grant !== undefined };
  const { action, id, version, path } = await atNode(node, async (path, mustExist) => {
    const outcome = await writeNode(services.store, { ...write, path, mustExist }, settings.maxNodes);
    return outcome.action === 'missing' ? undefined : { ...outcome, path };
  });
  if (action === 'closed') throw closedNode();
  if (version && action !== 'delete') reply.header('etag', `"${version}"`);
  if (action === 'conflict')
    throw new KeyfallError('VERSION_CONFLICT', 'The condition does not hold. Read the node and try again.');
  if (action === 'full') {
    throw new KeyfallError(
      'CAPACITY_EXCEEDED',
      `The store holds its limit of ${settings.maxNodes} nodes. Delete some, or raise --max-nodes.`,
    );
  }
  return { action, id, path };
}

/** `PUT` adds a watch, tags or a link, and `DELETE` with the same body undoes that. */
export async function runVerb(host: HttpHost, request: NodeRequest, node: NamedNode): Promise<object> {
  const verb = node.verb!;
  const isAdding = request.method === 'PUT';
  if (request.body && request.body.length > MAX_VERB_BODY_BYTES)
    throw new KeyfallError(
      'LIMIT_EXCEEDED',
      `The body of a ${verb} is at most ${MAX_VERB_BODY_BYTES} bytes.`,
    );
  const body = await readJsonBody(request.body);
  const member = VERB_MEMBERS[verb];
  const given = isPlainObject(body) && Object.keys(body).length === 1 ? body[member] : undefined;
  const values = verb === 'tag' && Array.isArray(given) ? given : [given];
  if (values.length === 0 || !values.every((value) => typeof value === 'string')) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `The body must be a JSON object with "${member}" and nothing else.`,
    );
  }
  if (verb === 'watch') {
    const address = { path: parseNodePath(node.root, node.name), coversBelow: false, endpoint: values[0]! };
    return (isAdding ? addWatch : removeWatchAt)(host, request.grant!, address);
  }

  const names = values.map((name) => parseLabel(verb, name));
  if (isAdding && names.includes(''))
    throw new KeyfallError('INVALID_ARGUMENT', `A ${verb} needs a name besides its trailing slash.`);
  const kept = await atNode(node, (path) => labelNode(host.services.store, path, verb, names, isAdding));
  return { result: 'success', action: isAdding ? 'create' : 'delete', [`${verb}s`]: kept };
}

export function parseLabel(kind: LabelKind, given: string): string {
  return withoutSlash(checkText(`The ${kind}`, given, LIMITS.nameBytes, 'INVALID_ARGUMENT'));
}
