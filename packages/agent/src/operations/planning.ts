// Turns a write into what `keyfall.commit_writes` takes. The feed goes on meanwhile, so the database checks what the plan read.
import { randomUUID } from 'node:crypto';
import { domainsToJson, errorToData, type KeyfallError } from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';
import { DatabaseError } from '../database/errors.ts';
import type { Follower } from '../feed/follower.ts';
import type { Namespace } from '../feed/namespace.ts';
import type { Obstacle, StorePlan, StoreWrite } from '../store/commit.ts';
import { discardUpload, stagePart, type UploadedPart } from '../store/uploads.ts';

/** Encoding more than this in one piece would hold the agent's thread up. */
const MAX_PART_CHARACTERS = 2 ** 20;
const CHARACTERS_PER_ITEM = 100;

export interface WriteRequest {
  namespace: string;
  requestId: string;
  /** On the clock of `performance.now()`. No write begins after it. */
  deadline: number;
  actor: string;
  message?: string | undefined;
  /** Writes with the same one apply in the order of their arrival. */
  writer?: object | undefined;
  /** Refuses the write if it would replace anything that has changed after this revision. */
  unchangedSince?: number | undefined;
  /** For a plan that leaves a check to the database. */
  describeObstacle?(obstacle: Obstacle): KeyfallError;
}

/** Gets the namespace, if it exists, and may be called again when that changes. What it throws is the refusal. */
export type Planner = (namespace: Namespace | undefined) => StorePlan | Promise<StorePlan>;

export interface PreparedWrite {
  /** A `StoreWrite`. */
  json: string;
  /** Its time in the database does not follow from its length. */
  isBulk: boolean;
  isUploaded: boolean;
  /** The feed's count of gaps. After another, the revision that it was planned at may be of a lost history. */
  gapCount: number;
  /** Removes what was uploaded for it, if the commit has not. */
  discard(): void;
}

/**
 * Rejects only if the database fails. `hasSeenAll` says that the feed has been read since the call arrived and has
 * all earlier writes of its writer. A refusal is then true of some moment during the call, and stands even if the
 * data changes again. Otherwise a write that keeps losing a race would be planned again for ever.
 */
export async function prepareWrite(
  database: Database,
  follower: Follower,
  { namespace: name, requestId, actor, message, unchangedSince }: WriteRequest,
  planner: Planner,
  hasSeenAll: boolean,
): Promise<PreparedWrite> {
  const { position, gapCount } = follower;
  const namespaceRevision = follower.catalog.get(name)?.revision;
  const namespace = follower.namespaces.get(name);
  const startedAt = Math.floor(follower.now());
  let plan: StorePlan;
  try {
    plan = await planner(namespace);
  } catch (error) {
    if (error instanceof DatabaseError) throw error;
    plan = { refusal: errorToData(error) };
  }
  const clock = { from: startedAt, to: Math.ceil(Math.max(follower.now(), namespace?.expiredThrough ?? 0)) };

  let uploadId: string | undefined;
  // Pruning removes whatever this cannot.
  const discard = (): void => void (uploadId && discardUpload(database, uploadId).catch(() => {}));
  if (isLarge(plan)) {
    uploadId = randomUUID();
    plan = await upload(database, uploadId, plan).catch((error: unknown) => {
      discard();
      throw error;
    });
  }
  const write: StoreWrite = {
    namespace: name,
    namespaceRevision,
    requestId,
    actor,
    message,
    unchangedSince,
    since: position.revision,
    clock: plan.reads || plan.upload ? clock : undefined,
    isFinal: (hasSeenAll && plan.refusal && true) || undefined,
    ...plan,
    // Their JSON is known already, and may be long.
    domains: undefined,
    refusal: plan.refusal && JSON.stringify(plan.refusal),
  };
  const json = JSON.stringify(write);
  const { domains } = plan;
  return {
    json: domains ? `{"domains":${domainsToJson(domains)},${json.slice(1)}` : json,
    isBulk: Boolean(
      write.upload || write.rollback || write.removal || write.publish || write.drop || domains,
    ),
    isUploaded: write.upload !== undefined,
    gapCount,
    discard,
  };
}

type Item = NonNullable<StorePlan['changes' | 'reads' | 'descriptions']>[number];

function charactersOf(item: Item): number {
  if (Array.isArray(item)) return CHARACTERS_PER_ITEM + item[0].length + item[1].length;
  const { key = '', json = '' } = item as { key?: string; json?: string };
  return CHARACTERS_PER_ITEM + key.length + json.length;
}

function isLarge({ changes = [], reads = [], descriptions = [] }: StorePlan): boolean {
  let room = 2 * MAX_PART_CHARACTERS;
  return [changes, reads, descriptions].some((items: Item[]) =>
    items.some((item) => {
      room -= charactersOf(item);
      return room < 0;
    }),
  );
}

/** Sends the plan's lists ahead in parts, as an import does, and returns the plan that refers to them. */
async function upload(database: Database, id: string, plan: StorePlan): Promise<StorePlan> {
  const { changes = [], reads = [], descriptions = [], ...rest } = plan;
  let parts = 0;
  const send = (part: UploadedPart): Promise<void> => stagePart(database, id, ++parts, part);
  // The database reports a version only from a change that comes with the write itself.
  const kept = plan.reportsVersion ? changes : undefined;
  // A staged entry is based on the live one as the write leaves it, so it comes last.
  for (const isStaged of kept ? [] : [false, true]) {
    const chosen = changes.filter(({ changeSet }) => (changeSet !== undefined) === isStaged);
    for (const part of partsOf(chosen)) await send({ changes: part });
  }
  for (const part of partsOf(reads)) await send({ reads: part });
  for (const part of partsOf(descriptions)) await send({ descriptions: part });
  return { ...rest, changes: kept, upload: { id, parts } };
}

function* partsOf<Each extends Item>(items: readonly Each[]): Generator<Each[]> {
  for (let start = 0, end = 0; start < items.length; start = end) {
    for (let room = MAX_PART_CHARACTERS; room > 0 && end < items.length; )
      room -= charactersOf(items[end++]!);
    yield items.slice(start, end);
  }
}
