import { isDeepStrictEqual } from 'node:util';
import {
  type Domain,
  encodeValue,
  type Json,
  KeyfallError,
  parseDomainsInSteps,
  parseGlob,
  quote,
  runInSlices,
  type Steps,
  sameDomains,
  type Translations,
  type WriteResult,
} from '@keyfall/sdk/internal';
import type { Follower } from '../feed/follower.ts';
import { ValueSchemas } from '../schemas/value-schemas.ts';
import type { WriteRequest } from './committer.ts';
import type { Services } from './services.ts';
import { StoredValueCheck } from './stored-values.ts';

export interface NamespaceSummary {
  name: string;
  domains: readonly Domain[];
  translations?: Translations | undefined;
  keys: number;
  entries: number;
  changeSets: { name: string; entries: number }[];
  /** By glob. */
  schemas: Record<string, Json>;
}

/** From the last known data if the database cannot be reached. */
export async function listNamespaces({ follower, loader }: Services): Promise<NamespaceSummary[]> {
  await follower.syncIfPrompt();
  while (!follower.problem && !loader.isSettled) await follower.changed.next();
  if (follower.problem && follower.namespaces.size === 0) throw follower.problem;
  return runInSlices(summariesOf(follower));
}

function* summariesOf({ namespaces, catalog }: Follower): Steps<NamespaceSummary[]> {
  const summaries: NamespaceSummary[] = [];
  for (const { name, replica } of [...namespaces.values()].sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const schemas: [string, Json][] = [];
    for (const [glob, json] of Object.entries(catalog.get(name)?.schemas ?? {}))
      yield void schemas.push([glob, JSON.parse(json)]);
    summaries.push({
      name,
      domains: replica.domains,
      translations: replica.translations,
      keys: replica.keys.count,
      entries: replica.entryCount,
      changeSets: replica.changeSetSizes(),
      schemas: Object.fromEntries(schemas),
    });
  }
  return summaries;
}

export function createNamespace(
  { committer }: Services,
  request: WriteRequest,
  definitions: unknown,
  ifExists: 'must match' | 'keep',
): Promise<WriteResult> {
  const withoutParents = (list: readonly Domain[]): Domain[] =>
    list.map((domain) => ({ ...domain, parents: {} }));
  return committer.submit(request, async (found) => {
    const domains = await runInSlices(parseDomainsInSteps(definitions));
    if (!found) return { domains };
    if (ifExists === 'keep' || sameDomains(withoutParents(found.replica.domains), withoutParents(domains)))
      return {};
    const existing = found.replica.domains.map(({ name, ignoreCase }) =>
      ignoreCase ? `${name}:ignoreCase` : name,
    );
    throw new KeyfallError(
      'NAMESPACE_EXISTS',
      `The namespace ${quote(found.name)} exists with other domains (${existing.join(' ') || 'none'}). Use "keyfall namespace add-domains", or another name.`,
    );
  });
}

export function dropNamespace({ committer, loader }: Services, request: WriteRequest): Promise<WriteResult> {
  return committer.submit(request, (found) => (found ?? loader.require(request.namespace)) && { drop: true });
}

export interface SchemaEdit {
  glob: string;
  /** Without it, the glob's schema is removed. */
  schema?: unknown;
  force?: boolean | undefined;
  /** Refuses unless the glob's schema is still this one. */
  replacing?: unknown;
}

export async function setSchema(
  services: Services,
  request: WriteRequest,
  { glob, schema, force, replacing }: SchemaEdit,
): Promise<WriteResult> {
  const { committer, follower, loader } = services;
  const storedValues = new StoredValueCheck(services, request.namespace, { glob: parseGlob(glob) });
  const added = schema === undefined ? {} : { [glob]: encodeValue(glob, schema) };
  const rule = new ValueSchemas(added);
  await rule.compile();
  return committer.submit(request, async (found) => {
    const { name } = found ?? loader.require(request.namespace);
    const schemas = new Map(Object.entries(follower.catalog.get(name)!.schemas));
    const present = schemas.get(glob);
    if (schema === undefined && present === undefined) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `There is no schema for ${quote(glob)}. "keyfall schema list" shows those that there are.`,
      );
    }
    if (replacing !== undefined && !isDeepStrictEqual(replacing, present && JSON.parse(present))) {
      throw new KeyfallError(
        'VERSION_CONFLICT',
        `The schema for ${quote(glob)} has changed since it was shown. Run it again.`,
      );
    }
    const { reads, refusal } = force ? {} : await storedValues.plan(rule);
    if (refusal) {
      const message = `A stored value stands in the way. ${refusal.message} --force sets the schema anyway.`;
      return { reads, refusal: { ...refusal, message } };
    }
    schemas.delete(glob);
    return { reads, schemas: { ...Object.fromEntries(schemas), ...added } };
  });
}
