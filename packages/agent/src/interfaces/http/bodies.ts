import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { parseJson, startOf } from '../../parsing/json.ts';

const UTF8 = new TextDecoder('utf-8', { fatal: true });
/** A number that JavaScript might round. */
const LONG_NUMBER = /\d{16}|\d[eE][+-]?\d{2}/;

/** Hands every body over as `convert` makes it. `curl -d` claims to send a form, so the claimed type counts for nothing. */
export function readBodiesAs(app: FastifyInstance, convert: (bytes: Buffer) => unknown): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) =>
    request.is404 ? undefined : convert(bytes),
  );
}

export function parseJsonBody(bytes: Buffer | undefined): unknown {
  if (!bytes?.length) return undefined;
  let text: string;
  try {
    text = UTF8.decode(bytes);
  } catch {
    throw new KeyfallError('INVALID_ARGUMENT', 'The body is not valid UTF-8.');
  }
  try {
    if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  } catch {
    // The careful parser says where the fault is.
  }
  try {
    return parseJson(text, startOf('The body'));
  } catch (error) {
    throw error instanceof KeyfallError ? new KeyfallError('INVALID_ARGUMENT', error.message) : error;
  }
}
