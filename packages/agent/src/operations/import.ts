import {
  type Change,
  checkEdit,
  type Domain,
  identityOf,
  KeyfallError,
  type Position,
  parseDomains,
  parseTranslations,
  sameDomains,
  type WriteResult,
  withDomainsAdded,
} from '@keyfall/sdk/internal';
import { DatabaseError } from '../database/errors.ts';
import { storeUpload } from '../store/commit.ts';
import { readOnly } from '../store/current.ts';
import { listPages, type PageAddress, type Provenance, stagePage } from '../store/manifests.ts';
import type { WriteRequest } from './committer.ts';
import { schemasOf } from './schemas.ts';
import type { Services } from './services.ts';

const OUTDATED_STATE = 'KF003';

export interface Upload {
  namespace: string;
  /** Those that the namespace will have once the import is in. */
  domains: unknown;
  uploadId: string;
}

export interface Merge extends Upload {
  parts: number;
  translations?: unknown;
  provenance?: Provenance | undefined;
}

export interface ImportBasis {
  position: Position;
  /** Of all the namespace's manifests. */
  pages: PageAddress[];
}

/** Checks one part of an import and stages it. Nothing is locked, and nothing is visible, until the merge. */
export async function uploadPart(
  { database, follower }: Services,
  upload: Upload,
  part: number,
  operations: unknown[],
): Promise<void> {
  // Another agent may have changed the schemas a moment ago.
  await syncPatiently(follower);
  checkWritable(follower);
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

export function uploadPage(
  { database, follower }: Services,
  { uploadId, part, content }: { uploadId: string; part: number; content: string },
): Promise<void> {
  checkWritable(follower);
  return stagePage(database, uploadId, part, content);
}

/** Whatever the caller reads after this is at least as new as `position`. */
export async function importBasis({ database, follower }: Services, namespace: string): Promise<ImportBasis> {
  await syncPatiently(follower);
  const { revision, revisionId } = follower.position;
  return { position: { revision, revisionId }, pages: await listPages(database, namespace) };
}

/** Fails with `VERSION_CONFLICT` if the store has changed in a way that the import did not see. */
export function mergeUpload(
  { committer }: Services,
  request: WriteRequest,
  merge: Merge,
): Promise<WriteResult> {
  const wanted = parseDomains(merge.domains);
  const translations = merge.translations === undefined ? undefined : parseTranslations(merge.translations);
  const merged = committer.submit(request, (found) => {
    const existing: readonly Domain[] | undefined = found?.replica.domains;
    const domains = withDomainsAdded(existing ?? [], wanted);
    return {
      domains: existing && sameDomains(existing, domains) ? undefined : domains,
      translations,
      upload: { id: merge.uploadId, parts: merge.parts },
      provenance: merge.provenance,
    };
  });
  return merged.catch((error: unknown) => {
    const isOutdated = error instanceof DatabaseError && error.sqlState === OUTDATED_STATE;
    throw isOutdated ? new KeyfallError('VERSION_CONFLICT', error.message) : error;
  });
}

/** One retry gets past a connection that broke while it was idle. */
function syncPatiently(follower: Services['follower']): Promise<void> {
  return follower.sync().catch(() => follower.sync());
}

function checkWritable({ problem, canWrite }: Services['follower']): void {
  if (problem) throw problem;
  if (!canWrite) throw readOnly();
}
