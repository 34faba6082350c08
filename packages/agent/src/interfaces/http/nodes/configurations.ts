import { checkSize, isPlainObject, KeyfallError, LIMITS } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { coversNode } from '../../../nodes/grants.ts';
import { CONFIGURATIONS } from '../../../nodes/paths.ts';
import { type ConfigurationFormat, listNodesUnder, readNode } from '../../../store/nodes.ts';
import { parseJsonBody } from '../bodies.ts';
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
import { type NodeRequest, nodeOf, noSuchNode, runVerb, storeNode } from './common.ts';

const MEDIA_TYPES: Record<ConfigurationFormat, string> = {
  json: 'application/json',
  yaml: 'application/yaml',
  xml: 'application/xml',
  string: 'text/plain',
};
const FORMATS = Object.keys(MEDIA_TYPES);
/** YAML takes seconds for each MiB, during which the agent would answer nobody. */
const MAX_CHECKED_YAML_BYTES = 64 * 1024;
const USAGE = `{format, body}, where format is one of ${FORMATS.join(', ')}`;

export function addConfigurationRoutes(app: FastifyInstance, host: HttpHost): void {
  const { store } = host.services;
  const url = `${CONFIGURATIONS}*`;
  const tags = ['Configurations'];
  const common = { tags, headers: CONDITION_HEADERS };
  const written = nodeResponses({ id: text(), name: text() });

  const listing = responses(
    mapOf(shape({ id: text(), format: oneOfTexts(...FORMATS) }), 'By name.'),
    NODE_FAILURE,
  );
  app.get(
    '/configurations',
    { schema: { tags, summary: 'List the configurations', response: listing } },
    async (request) => {
      const visible = (await listNodesUnder(store, CONFIGURATIONS)).filter(({ path }) =>
        coversNode(request.grant!, path),
      );
      return Object.fromEntries(visible.map(({ path, id, format }) => [nameOf(path), { id, format }]));
    },
  );

  const reading = {
    ...common,
    summary: 'Read a body',
    produces: Object.values(MEDIA_TYPES),
    response: responses(text(), NODE_FAILURE),
  };
  app.get(url, { schema: reading }, async (request: NodeRequest, reply) => {
    const node = await readNode(store, nodeOf(CONFIGURATIONS, request).path);
    if (!node) throw noSuchNode();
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
    const { path, verb } = nodeOf(CONFIGURATIONS, request);
    const body = parseJsonBody(request.body);
    if (verb) return runVerb(host, request, path, verb, body);
    const { format, data } = await parseConfiguration(body);
    return {
      result: 'success',
      ...(await storeNode(host, request, reply, { path, format, data })),
      name: nameOf(path),
      format,
    };
  });

  app.delete(
    url,
    { schema: { ...common, summary: 'Delete a configuration', response: written } },
    async (request: NodeRequest, reply) => {
      const { path, verb } = nodeOf(CONFIGURATIONS, request);
      if (verb) return runVerb(host, request, path, verb, parseJsonBody(request.body));
      return { result: 'success', ...(await storeNode(host, request, reply, { path })), name: nameOf(path) };
    },
  );
}

export function nameOf(path: string): string {
  return path.slice(CONFIGURATIONS.length);
}

/** A body is text, and is kept as it is. For `json` it may also be the value itself. */
async function parseConfiguration(given: unknown): Promise<{ format: ConfigurationFormat; data: Buffer }> {
  const { format, body, ...others } = isPlainObject(given) ? given : ({} as Record<string, unknown>);
  const source = format === 'json' && typeof body !== 'string' ? JSON.stringify(body) : body;
  if (
    !FORMATS.includes(format as string) ||
    typeof source !== 'string' ||
    !source.isWellFormed() ||
    Object.keys(others).length > 0
  ) {
    throw new KeyfallError('INVALID_ARGUMENT', `A configuration is ${USAGE} and body is text.`);
  }
  checkSize('The body', source, LIMITS.valueBytes, 'Split it.');
  const fault = await faultIn(format as ConfigurationFormat, source);
  if (fault) throw new KeyfallError('INVALID_VALUE', `The body is not valid ${format}: ${fault}`);
  return { format: format as ConfigurationFormat, data: Buffer.from(source) };
}

async function faultIn(format: ConfigurationFormat, source: string): Promise<string | undefined> {
  try {
    if (format === 'json') JSON.parse(source);
    if (format !== 'yaml' || Buffer.byteLength(source) > MAX_CHECKED_YAML_BYTES) return undefined;
    const { LineCounter, parseAllDocuments } = await import('yaml');
    const lineCounter = new LineCounter();
    // A pretty error scans its whole line, and one line may have thousands of errors.
    const documents = parseAllDocuments(source, { lineCounter, prettyErrors: false, uniqueKeys: false });
    const error = documents.find(({ errors }) => errors.length > 0)?.errors[0];
    return error && `${error.message} at line ${lineCounter.linePos(error.pos[0]).line}.`;
  } catch (error) {
    return (error as Error).message;
  }
}
