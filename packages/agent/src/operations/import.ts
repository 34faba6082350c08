import {
  type Change,
  checkEdit,
  type Domain,
  identityOf,
  KeyfallError,
  parseDomains,
  sameDomains,
  type WriteResult,
  withDomainsAdded,
} from '@keyfall/sdk/internal';
import { storeUpload } from '../store/commit.ts';
import { readOnly, type WriteRequest } from './committer.ts';
import { schemasOf } from './schemas.ts';
import type { Services } from './services.ts';

export interface Upload {
  namespace: string;
  /** Those that the namespace will have once the import is in. */
  domains: unknown;
  uploadId: string;
}

/** Checks one part of an import and stages it. Nothing is locked, and nothing is visible, until the merge. */
export async function uploadPart(
  { database, follower }: Services,
  upload: Upload,
  part: number,
  operations: unknown[],
): Promise<void> {
  if (follower.problem) throw follower.problem;
  if (!follower.canWrite) throw readOnly();
  const domains = parseDomains(upload.domains);
  const entry = follower.catalog.get(upload.namespace);
  const schemas = schemasOf(entry);
  const changes = new Map<string, Change>();
  for (const operation of operations) {
    const { key, slots, changeSet, json, ttlSeconds, ifVersion, ifAbsent, description } = checkEdit(
      operation,
      domains,
    );
    if (ttlSeconds || ifVersion || ifAbsent || description) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        'An import takes no conditions, descriptions or expiry. Use a batch for those.',
      );
    }
    schemas.check(key, json);
    const change = { key, slots, changeSet, json };
    changes.set(identityOf(change, domains), change);
  }
  await storeUpload(database, {
    id: upload.uploadId,
    part,
    changes: [...changes.values()],
    schemas: entry?.schemas ?? {},
  });
}

export function mergeUpload(
  { committer }: Services,
  request: WriteRequest,
  upload: Upload,
  parts: number,
): Promise<WriteResult> {
  const wanted = parseDomains(upload.domains);
  return committer.submit(request, (found) => {
    const existing: readonly Domain[] | undefined = found?.replica.domains;
    const domains = withDomainsAdded(existing ?? [], wanted);
    return {
      domains: existing && sameDomains(existing, domains) ? undefined : domains,
      upload: { id: upload.uploadId, parts },
    };
  });
}
