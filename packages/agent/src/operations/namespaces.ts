import {
  type Domain,
  encodeValue,
  type Json,
  KeyfallError,
  parseDomains,
  parseGlob,
  quote,
  sameDomains,
  type Translations,
  toKeyfallError,
  type WriteResult,
} from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import type { WriteRequest } from './committer.ts';
import { ValueSchemas } from './schemas.ts';
import type { Services } from './services.ts';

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
  return [...follower.namespaces.values()]
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, replica }) => ({
      name,
      domains: replica.domains,
      translations: replica.translations,
      keys: replica.keys.count,
      entries: replica.entryCount,
      changeSets: replica.changeSetSizes(),
      schemas: Object.fromEntries(
        Object.entries(follower.catalog.get(name)?.schemas ?? {}).map(([glob, json]) => [
          glob,
          JSON.parse(json),
        ]),
      ),
    }));
}

export function createNamespace(
  { committer }: Services,
  request: WriteRequest,
  definitions: unknown,
  ifExists: 'must match' | 'keep',
): Promise<WriteResult> {
  const domains = parseDomains(definitions);
  const withoutParents = (list: readonly Domain[]): Domain[] =>
    list.map((domain) => ({ ...domain, parents: {} }));
  return committer.submit(request, (found) => {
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

export async function setSchema(
  { committer, follower, loader }: Services,
  request: WriteRequest,
  { glob, schema, force }: { glob: string; schema?: unknown; force?: boolean | undefined },
): Promise<WriteResult> {
  parseGlob(glob);
  const added = schema === undefined ? {} : { [glob]: encodeValue(glob, schema) };
  const rule = new ValueSchemas(added);
  // The stored values are judged from this agent's copy, which must hold what others have written.
  await follower.sync();
  return committer.submit(request, (found) => {
    const namespace = found ?? loader.require(request.namespace);
    const { schemas } = follower.catalog.get(namespace.name)!;
    if (schema === undefined && !Object.hasOwn(schemas, glob)) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `There is no schema for ${quote(glob)}. "keyfall schema list" shows those that there are.`,
      );
    }
    if (schema !== undefined && !force) checkStoredValues(namespace, glob, rule);
    return {
      schemas: { ...Object.fromEntries(Object.entries(schemas).filter(([each]) => each !== glob)), ...added },
    };
  });
}

function checkStoredValues({ replica }: Namespace, glob: string, rule: ValueSchemas): void {
  try {
    replica.scanKeys(parseGlob(glob), (key, keyId) => {
      for (const entry of replica.entriesOf(keyId)) rule.check(key, replica.records.jsonOf(entry));
      return true;
    });
  } catch (error) {
    throw new KeyfallError(
      'SCHEMA_VIOLATION',
      `A stored value stands in the way. ${toKeyfallError(error).message} --force sets the schema anyway.`,
    );
  }
}
