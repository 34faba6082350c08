import { hash } from 'node:crypto';
import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Conditions } from '../../store/nodes.ts';

/** Tags count with or without their quotes, which a shell easily eats. */
function tagsIn(name: string, header: string | undefined): string[] | undefined {
  const tags = header?.split(',').map((tag) => tag.trim().replace(/^(?:W\/)?"(.*)"$/, '$1'));
  if (!tags?.includes('')) return tags;
  throw new KeyfallError('INVALID_ARGUMENT', `${name} is empty. Give an ETag, or leave the header out.`);
}

export function conditionsOf({ headers }: FastifyRequest): Conditions {
  return {
    ifMatch: tagsIn('If-Match', headers['if-match']),
    ifNoneMatch: tagsIn('If-None-Match', headers['if-none-match']),
  };
}

/** Answers 304 to a caller that has this version. */
export function sendVersioned(
  request: FastifyRequest,
  reply: FastifyReply,
  version: string,
  type: string,
  body: string | Buffer,
): void {
  const known = request.headers['if-none-match'];
  const isKnown = known !== undefined && (known === '*' || known.includes(version));
  reply.header('etag', `"${version}"`);
  void (isKnown ? reply.code(304).send() : reply.type(type).send(body));
}

export const JSON_TYPE = 'application/json; charset=utf-8';

/** Its tag depends on the answer alone, so it is the same from every agent, and outlasts unrelated changes. */
export interface Answer {
  json: string;
  tag: string;
}

export function answerOf(json: string): Answer {
  return { json, tag: hash('sha256', json, 'base64url').slice(0, 22) };
}

export function sendAnswer(request: FastifyRequest, reply: FastifyReply, { json, tag }: Answer): void {
  sendVersioned(request, reply, tag, JSON_TYPE, json);
}
