import { hash, randomUUID } from 'node:crypto';
import {
  bulkTimeMs,
  checkNamespace,
  checkNote,
  DEFAULT_TIMEOUT_MS,
  extraTimeMs,
  type Write,
  type WriteResult,
} from '@keyfall/sdk/internal';
import type { WriteRequest } from '../../../operations/committer.ts';
import { settled } from '../../../operations/reads.ts';
import type { Services } from '../../../operations/services.ts';
import { write } from '../../../operations/writes.ts';
import { bodyDigestOf } from '../bodies.ts';
import { integer, openShape, responses, type Schema, shape, text } from '../schemas.ts';
import type { NamespaceRequest } from './context.ts';

export const MESSAGE: Record<string, Schema> = { message: text('Shown in history.') };
const UNCHANGED = 'Refuses the write if it would replace anything that changed after this revision.';
export const UNCHANGED_IN_BODY: Record<string, Schema> = {
  unchangedSince: { ...integer(UNCHANGED), maximum: Number.MAX_SAFE_INTEGER },
};
export const UNCHANGED_IN_QUERY: Record<string, Schema> = {
  unchangedSince: { ...text(UNCHANGED), pattern: '^[0-9]{1,15}$' },
};
export const IDEMPOTENCY: Record<string, Schema> = {
  'idempotency-key': text('Sending the same request with the same key within a minute applies it once.'),
};
/** For a write that has no ETag. It refuses a condition, which it could only ignore. */
export const WRITE_HEADERS: Schema = {
  ...openShape({}, IDEMPOTENCY),
  patternProperties: { '^if-(none-)?match$': false },
};
export const WRITTEN: Schema = responses(
  shape({ revision: integer(), changed: integer() }, { version: text() }),
);

export interface WriteOptions {
  message?: string | undefined;
  unchangedSince?: string | number | undefined;
}

/** `extraMs` is what a write that touches many entries gets on top of the usual time. */
export function requestOf(
  request: NamespaceRequest,
  extraMs = 0,
  { message, unchangedSince }: WriteOptions = {},
): WriteRequest {
  const { grant, headers, params, method, url } = request;
  const key = headers['idempotency-key'];
  // A key that is reused for another request must not return that one's outcome.
  const asked = [
    grant!.name,
    key,
    method,
    url,
    headers['if-match'],
    headers['if-none-match'],
    bodyDigestOf(request),
  ];
  return {
    namespace: checkNamespace(params.namespace),
    requestId: key ? hash('sha256', JSON.stringify(asked)).slice(0, 32) : randomUUID(),
    deadline: performance.now() + DEFAULT_TIMEOUT_MS + extraMs,
    actor: grant!.name,
    message: checkNote('The message', message) || undefined,
    unchangedSince: unchangedSince === undefined ? undefined : Number(unchangedSince),
  };
}

/** Resolves once this agent's own answers show the write. */
export async function whenServed(
  services: Services,
  request: NamespaceRequest,
  committed: Promise<WriteResult>,
): Promise<WriteResult> {
  const result = await committed;
  await settled(services, request.params.namespace);
  return result;
}

export function commit(
  services: Services,
  request: NamespaceRequest,
  asked: Write,
  unchangedSince?: WriteOptions['unchangedSince'],
): Promise<WriteResult> {
  const replica = services.follower.namespaces.get(request.params.namespace)?.replica;
  const extraMs =
    asked.op === 'batch' ? bulkTimeMs(asked.operations.length) : replica && extraTimeMs(asked, replica);
  return whenServed(
    services,
    request,
    write(services, requestOf(request, extraMs, { unchangedSince }), asked),
  );
}
