import { randomUUID } from 'node:crypto';
import {
  checkActor,
  checkChangeSet,
  checkKey,
  checkNamespace,
  checkNote,
  DEFAULT_TIMEOUT_MS,
  exactly,
  KeyfallError,
  outcomeUnknown,
  parseGlob,
  protocolError,
  quote,
  type Write,
} from '@keyfall/sdk/internal';
import { z } from 'zod';
import { checkSourceName } from '../../catalogs/source.ts';
import type { WriteRequest } from '../../operations/committer.ts';
import { SpooledDump } from '../../operations/dump.ts';
import { takeExcerpt } from '../../operations/excerpt.ts';
import { health } from '../../operations/health.ts';
import { history } from '../../operations/history.ts';
import { importBasis, mergeUpload, uploadPage, uploadPart } from '../../operations/import.ts';
import { createNamespace, dropNamespace, listNamespaces, setSchema } from '../../operations/namespaces.ts';
import { Restore } from '../../operations/restore.ts';
import { previewRollback, rollback } from '../../operations/rollback.ts';
import type { Services } from '../../operations/services.ts';
import { write } from '../../operations/writes.ts';
import type { JsonText } from '../../parsing/json-text.ts';
import { readOnly } from '../../store/current.ts';
import { readDescriptions } from '../../store/descriptions.ts';
import { readPage } from '../../store/manifests.ts';
import { ROLES } from '../../store/tokens.ts';
import { pruneHistory, updateRetention } from '../../store/upkeep.ts';
import type { Outbox } from '../outbox.ts';
import type { Reader, Subscription } from '../subscription.ts';
import type { AgentMethods, AgentStatus } from './methods.ts';

/** The client that made a call. */
export interface Caller {
  readonly services: Services;
  readonly actor: string;
  readonly subscription: Subscription | undefined;
  readonly outbox: Outbox;
  readonly closed: AbortSignal;
  isTakingExcerpt?: boolean;
  /** A connection carries at most one of each, and its end releases them. */
  dump?: Promise<SpooledDump>;
  restore?: Restore;
  subscribe(reader: Reader): Promise<void>;
  listClients(): AgentStatus['clients'];
}

type Handler<Result> = (caller: Caller, params: unknown) => Promise<Result>;

function handler<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (caller: Caller, params: z.output<z.ZodObject<Shape>>) => Promise<Result>,
): Handler<Result> {
  const schema = z.strictObject(shape);
  return async (caller, params) => {
    const { data, error } = schema.safeParse(params);
    if (data) return run(caller, data);
    const { path, message } = error!.issues[0]!;
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `The call's ${path.join('.') || 'params'} cannot be used. ${message}.`,
    );
  };
}

/** A timer cannot wait much longer, and the database keeps each request until its deadline. */
const MAX_DEADLINE_MS = 7 * 86_400_000;

const namespace = z.unknown().transform(checkNamespace);
const key = z.unknown().transform(checkKey).optional();
const count = z.int().nonnegative();
const message = z
  .unknown()
  .transform((text) => checkNote('The message', text) || undefined)
  .optional();
const envelope = {
  namespace,
  requestId: z.guid(),
  deadline: z
    .number()
    .min(0)
    .refine((deadline) => deadline <= Date.now() + MAX_DEADLINE_MS, 'It may be at most a week away')
    // From here on it is on the monotonic clock, which no step of the host's clock moves.
    .transform((deadline) => performance.now() + deadline - Date.now()),
  message,
  unchangedSince: count.optional(),
};
const upload = { namespace, domains: z.unknown(), uploadId: z.guid() };
const parts = z.int32().min(0);
const digest = z.hex().max(64);
const manifest = { source: z.unknown().transform(checkSourceName), scope: digest };
const provenance = z.strictObject({
  ...manifest,
  since: z.strictObject({ revision: count, revisionId: count }),
  pages: z.array(digest),
  droppedPages: z.array(digest),
  uploadId: z.guid(),
  parts,
});

function requestOf(
  caller: Caller,
  { namespace, requestId, deadline, message, unchangedSince }: Omit<WriteRequest, 'actor'>,
): WriteRequest {
  return { namespace, requestId, deadline, message, unchangedSince, actor: caller.actor, writer: caller };
}

/** A client hears of a write, or of a conflict, only after it has the data that goes with it. */
async function whenVisible<Result extends { revision: number }>(
  subscription: Subscription | undefined,
  outcome: Promise<Result>,
): Promise<Result> {
  const { revision } = await outcome.catch((refusal: { revision?: number }) => refusal);
  if (revision === undefined || (await subscription?.reach(revision)) !== false) return outcome;
  await outcome;
  throw outcomeUnknown(
    new KeyfallError('DATABASE_UNAVAILABLE', "The database's history changed just after the commit."),
  );
}

function restoreOf(caller: Caller): Restore {
  caller.closed.throwIfAborted();
  caller.restore ??= new Restore(caller.services, caller.closed);
  return caller.restore;
}

const HANDLERS: { [Name in keyof AgentMethods]: Handler<AgentMethods[Name]['result'] | JsonText> } = {
  subscribe: handler(
    {
      namespace,
      create: z.unknown().optional(),
      from: z.strictObject({ origin: z.string().max(200), revision: count, revisionId: count }).optional(),
      confirmedAt: z.number().optional(),
      adopt: z.boolean().optional(),
    },
    async (caller, { create, ...reader }) => {
      const { follower } = caller.services;
      await follower.syncIfPrompt();
      if (!follower.problem && !follower.catalog.has(reader.namespace)) {
        if (create !== undefined) {
          const request = {
            namespace: reader.namespace,
            requestId: randomUUID(),
            deadline: performance.now() + DEFAULT_TIMEOUT_MS,
          };
          await createNamespace(caller.services, requestOf(caller, request), create, 'keep');
        }
        // Only a read that succeeds can show that a namespace is missing.
        await follower.sync();
      }
      await caller.subscribe(reader);
      return null;
    },
  ),
  write: handler({ ...envelope, write: z.unknown() }, (caller, params) => {
    const subscription = caller.subscription?.name === params.namespace ? caller.subscription : undefined;
    return whenVisible(
      subscription,
      write(caller.services, requestOf(caller, params), params.write as Write, subscription?.origin),
    );
  }),
  sync: handler({}, async ({ services: { follower }, subscription }) => {
    await follower.syncWithRetry();
    while ((await subscription?.reach(follower.position.revision)) === false);
    return null;
  }),
  history: handler(
    { namespace, key, limit: count.min(1), before: z.string().optional(), where: z.unknown().optional() },
    ({ services }, params) => history(services, params),
  ),
  descriptions: handler(
    {
      namespace,
      glob: z.string(),
      exact: z.boolean().optional(),
      after: key,
      limit: count.min(1).optional(),
    },
    async ({ services }, params) => {
      const glob = params.exact ? exactly(params.glob) : parseGlob(params.glob);
      if (services.follower.problem) throw services.follower.problem;
      return readDescriptions(services.database, params.namespace, glob, params);
    },
  ),
  excerpt: handler(
    {
      namespace,
      glob: z.strictObject({ text: z.string(), isPrefix: z.boolean() }).optional(),
      changeSet: z.unknown().transform(checkChangeSet).optional(),
      mustBeCurrent: z.boolean(),
    },
    async (caller, { namespace: name, mustBeCurrent, ...scope }) => {
      // One at a time, or a client that does not read could pile up snapshots.
      if (caller.isTakingExcerpt || caller.subscription) throw protocolError('a call for a second snapshot');
      caller.isTakingExcerpt = true;
      try {
        const { frames, ...freshness } = await takeExcerpt(caller.services, name, scope, mustBeCurrent);
        caller.outbox.sendSnapshot(frames);
        await caller.outbox.drained();
        return freshness;
      } finally {
        caller.isTakingExcerpt = false;
      }
    },
  ),
  status: handler({}, async (caller) => ({ ...health(caller.services), clients: caller.listClients() })),
  namespaces: handler({}, ({ services }) => listNamespaces(services)),
  createNamespace: handler({ ...envelope, domains: z.unknown() }, (caller, params) =>
    createNamespace(caller.services, requestOf(caller, params), params.domains, 'must match'),
  ),
  dropNamespace: handler(envelope, (caller, params) =>
    dropNamespace(caller.services, requestOf(caller, params)),
  ),
  setSchema: handler(
    {
      ...envelope,
      glob: z.string(),
      schema: z.unknown().optional(),
      force: z.boolean().optional(),
      replacing: z.unknown().optional(),
    },
    (caller, params) => setSchema(caller.services, requestOf(caller, params), params),
  ),
  upload: handler(
    { ...upload, part: z.int32().min(1), keys: z.custom<unknown[]>(Array.isArray) },
    async ({ services }, params) => {
      await uploadPart(services, params, params.part, params.keys);
      return null;
    },
  ),
  importBasis: handler({ namespace }, ({ services }, params) => importBasis(services, params.namespace)),
  readManifest: handler({ namespace, ...manifest, id: digest }, ({ services }, params) =>
    readPage(services.database, params.namespace, params),
  ),
  uploadManifest: handler(
    { uploadId: z.guid(), part: z.int32().min(1), content: z.string() },
    async ({ services }, params) => {
      await uploadPage(services, params);
      return null;
    },
  ),
  import: handler(
    {
      ...envelope,
      ...upload,
      parts,
      translations: z.unknown().optional(),
      provenance: provenance.optional(),
    },
    (caller, params) => mergeUpload(caller.services, requestOf(caller, params), params),
  ),
  previewRollback: handler({ namespace, key, revision: count, limit: count }, ({ services }, params) =>
    previewRollback(services, params, params.limit),
  ),
  rollback: handler({ ...envelope, key, revision: count }, (caller, params) =>
    rollback(caller.services, requestOf(caller, params), params),
  ),
  createToken: handler(
    {
      name: z.string(),
      role: z.enum(ROLES),
      namespace: namespace.optional(),
      nodePrefix: z.string().optional(),
    },
    ({ services }, grant) => services.tokens.create(grant),
  ),
  tokens: handler({}, ({ services }) => services.tokens.list()),
  revokeToken: handler({ name: z.unknown().transform(checkActor) }, async ({ services }, { name }) => {
    await services.tokens.revoke(name);
    return null;
  }),
  dump: handler({ history: z.boolean(), ephemerals: z.boolean().default(false) }, async (caller, params) => {
    if (caller.dump) throw protocolError('a second dump on one connection');
    caller.dump = SpooledDump.take(caller.services, params, caller.closed);
    return (await caller.dump).summary;
  }),
  readDump: handler({}, async ({ dump }) => {
    if (!dump) throw protocolError('a read before any dump');
    return (await (await dump).read()).toString('base64');
  }),
  stageRestore: handler({ base64: z.string() }, async (caller, { base64 }) => {
    await restoreOf(caller).stage(Buffer.from(base64, 'base64'));
    return null;
  }),
  previewRestore: handler({}, (caller) => restoreOf(caller).preview()),
  restore: handler({ replacing: z.array(namespace), message }, (caller, params) =>
    restoreOf(caller).merge({ ...params, actor: caller.actor }),
  ),
  cancel: handler({}, async (caller) => {
    caller.services.committer.cancel(caller);
    caller.restore?.cancel();
    return null;
  }),
  retention: handler(
    {
      days: count.min(1).max(36_500).optional(),
      changes: count.min(1).optional(),
      bytes: count.min(1).optional(),
    },
    async ({ services }, limits) => {
      const { database, follower } = services;
      const isChange = Object.keys(limits).length > 0;
      await follower.sync();
      if (isChange && !follower.canWrite) throw readOnly();
      const retention = await updateRetention(database, limits);
      while (isChange && (await pruneHistory(database)));
      return retention;
    },
  ),
};

export function handle(caller: Caller, method: string, params: unknown): Promise<unknown> {
  if (Object.hasOwn(HANDLERS, method)) return HANDLERS[method as keyof AgentMethods](caller, params);
  return Promise.reject(
    new KeyfallError('PROTOCOL_ERROR', `The agent has no method ${quote(method)}. Upgrade it.`),
  );
}
