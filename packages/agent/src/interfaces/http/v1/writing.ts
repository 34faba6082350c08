import { hash, randomUUID } from 'node:crypto';
import {
  bulkTimeMs,
  checkNamespace,
  checkNote,
  DEFAULT_TIMEOUT_MS,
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
export const IDEMPOTENCY: Record<string, Schema> = {
  'idempotency-key': text('Sending the same request with the same key within a minute applies it once.'),
};
export const WRITE_HEADERS: Schema = openShape({}, IDEMPOTENCY);
export const WRITTEN: Schema = responses(
  shape({ revision: integer(), changed: integer() }, { version: text() }),
);

/** `entries` is about how many the write touches, each of which adds to its time. */
export function requestOf(request: NamespaceRequest, entries = 0, message?: string): WriteRequest {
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
    deadline: performance.now() + DEFAULT_TIMEOUT_MS + bulkTimeMs(entries),
    actor: grant!.name,
    message: checkNote('The message', message) || undefined,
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
  entries?: number,
): Promise<WriteResult> {
  return whenServed(services, request, write(services, requestOf(request, entries), asked));
}
