import { createHash } from 'node:crypto';
import { KeyfallError, runInSlices, type Steps } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { parseJsonBytes } from '../../parsing/json-bytes.ts';

const HASHED_BYTES_PER_STEP = 2 ** 18;

const digests = new WeakMap<FastifyRequest, string>();

/** Hands every body over as `convert` makes it. `curl -d` claims to send a form, so the claimed type counts for nothing. */
export function readBodiesAs(app: FastifyInstance, convert: (bytes: Buffer) => unknown): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) => {
    if (request.is404) return undefined;
    if (request.headers['idempotency-key'] && bytes.length > 0)
      digests.set(request, await runInSlices(hashInSteps(bytes)));
    return convert(bytes);
  });
}

/** The hash of the body of a request that has an `Idempotency-Key`. */
export function bodyDigestOf(request: FastifyRequest): string | undefined {
  return digests.get(request);
}

export function readJsonBody(bytes: Buffer | undefined): Promise<unknown> {
  return runInSlices(parseBody(bytes));
}

function* parseBody(bytes: Buffer | undefined): Steps<unknown> {
  if (!bytes?.length) return undefined;
  try {
    return yield* parseJsonBytes(bytes, 'The body', 'refuse');
  } catch (error) {
    const isMalformed = error instanceof KeyfallError && error.code === 'INVALID_FILE';
    throw isMalformed ? new KeyfallError('INVALID_ARGUMENT', error.message) : error;
  }
}

/** SHA-256, in base64url. */
export function* hashInSteps(bytes: Buffer): Steps<string> {
  const hash = createHash('sha256');
  for (let at = 0; at < bytes.length; at += HASHED_BYTES_PER_STEP) {
    hash.update(bytes.subarray(at, at + HASHED_BYTES_PER_STEP));
    yield;
  }
  return hash.digest('base64url');
}
