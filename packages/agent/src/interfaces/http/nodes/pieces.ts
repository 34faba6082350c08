import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { JSON_TYPE } from '../conditions.ts';

/** An answer up to this length is sent whole, so that a failure in making it still gets its status. */
const WHOLE_LENGTH = 64 * 1024;

/** Sends JSON of any length, and makes each further piece only once the caller has taken the last. */
export async function sendPieces(reply: FastifyReply, pieces: AsyncGenerator<string>): Promise<FastifyReply> {
  let start = '';
  while (start.length < WHOLE_LENGTH) {
    const { done, value } = await pieces.next();
    if (done) return reply.type(JSON_TYPE).send(start);
    start += value;
  }
  const body = Readable.from(pieces, { objectMode: false });
  body.unshift(start);
  return reply.type(JSON_TYPE).send(body);
}
