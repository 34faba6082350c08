import {
  type Change,
  checkKey,
  type Domain,
  encodeValue,
  formatPattern,
  invalidArgument,
  isPlainObject,
  type Json,
  type KeyfallError,
  type Position,
  parseDomainsInSteps,
  parsePattern,
  parseTranslations,
  quote,
  runInSlices,
  type Slots,
  type Steps,
  sameDomains,
  type WriteResult,
  withDomainsAdded,
} from '@keyfall/sdk/internal';
import { schemasOf } from '../schemas/value-schemas.ts';
import { readOnly } from '../store/current.ts';
import { listPages, type PageAddress, type Provenance } from '../store/manifests.ts';
import { discardUpload, stagePart } from '../store/uploads.ts';
import type { WriteRequest } from './committer.ts';
import type { Services } from './services.ts';

export interface Upload {
  namespace: string;
  /** Those that the namespace will have once the import is in. */
  domains: unknown;
  uploadId: string;
}

/** What an import does to one key. Patterns are in the one spelling that `formatPattern` gives. */
export interface KeyUpload {
  key: string;
  set: Record<string, Json>;
  delete: string[];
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
  keys: unknown[],
): Promise<void> {
  // Another agent may have changed the schemas a moment ago.
  await follower.syncWithRetry();
  checkWritable(follower);
  const entry = follower.catalog.get(upload.namespace);
  const schemas = schemasOf(entry);
  const changes = await runInSlices(changesIn(keys, upload.domains));
  await schemas.check(changes);
  await stagePart(database, upload.uploadId, part, { changes, schemas: entry?.schemas ?? {} });
}

function* changesIn(keys: readonly unknown[], definitions: unknown): Steps<Change[]> {
  const domains = yield* parseDomainsInSteps(definitions);
  const slotsByPattern = new Map<unknown, Slots>();
  const slotsOf = (pattern: unknown): Slots => {
    const known = slotsByPattern.get(pattern);
    if (known) return known;
    const slots = parsePattern(pattern, domains);
    const spelling = formatPattern(slots, domains);
    if (pattern !== spelling) throw invalidUpload(`spell the pattern as ${quote(spelling)}`);
    slotsByPattern.set(pattern, slots);
    return slots;
  };
  const seen = new Set<string>();
  const changes: Change[] = [];
  for (const each of keys) {
    const { key: given, set, delete: deleted } = isPlainObject(each) ? each : {};
    const key = checkKey(given);
    if (!isPlainObject(set) || !Array.isArray(deleted) || seen.has(key))
      throw invalidUpload('list each key once, as { key, set, delete }');
    seen.add(key);
    for (const pattern of deleted) yield void changes.push({ key, slots: slotsOf(pattern) });
    for (const pattern in set)
      yield void changes.push({ key, slots: slotsOf(pattern), json: encodeValue(key, set[pattern]) });
  }
  return changes;
}

function invalidUpload(rule: string): KeyfallError {
  return invalidArgument(`A part of an import must ${rule}.`);
}

export function uploadPage(
  { database, follower }: Services,
  { uploadId, part, content }: { uploadId: string; part: number; content: string },
): Promise<void> {
  checkWritable(follower);
  return stagePart(database, uploadId, part, { content });
}

/** Whatever the caller reads after this is at least as new as `position`. */
export async function importBasis({ database, follower }: Services, namespace: string): Promise<ImportBasis> {
  await follower.syncWithRetry();
  const { revision, revisionId } = follower.position;
  return { position: { revision, revisionId }, pages: await listPages(database, namespace) };
}

/** Fails with `VERSION_CONFLICT` if the store has changed in a way that the import did not see. */
export function mergeUpload(
  { committer, database }: Services,
  request: WriteRequest,
  merge: Merge,
): Promise<WriteResult> {
  const translations = merge.translations === undefined ? undefined : parseTranslations(merge.translations);
  const merged = committer.submit(request, async (found) => {
    const wanted = await runInSlices(parseDomainsInSteps(merge.domains));
    const existing: readonly Domain[] | undefined = found?.replica.domains;
    const domains = await runInSlices(withDomainsAdded(existing ?? [], wanted));
    return {
      domains: existing && sameDomains(existing, domains) ? undefined : domains,
      translations,
      upload: { id: merge.uploadId, parts: merge.parts },
      provenance: merge.provenance,
    };
  });
  merged.catch(({ code }: KeyfallError) => {
    // After a refusal the import starts over. Pruning removes what this leaves.
    if (code === 'OUTCOME_UNKNOWN' || code === 'DATABASE_UNAVAILABLE' || code === 'WRITE_BLOCKED') return;
    for (const id of [merge.uploadId, merge.provenance?.uploadId])
      if (id) discardUpload(database, id).catch(() => {});
  });
  return merged;
}

function checkWritable({ problem, canWrite }: Services['follower']): void {
  if (problem) throw problem;
  if (!canWrite) throw readOnly();
}
