import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Conditions } from '../../store/nodes.ts';

type Comparison = 'strong' | 'weak';

/** What lies between commas that are outside quotes. */
const LIST_MEMBER = /(?:"[^"]*"|[^,])+/g;
/** A tag counts with or without its quotes, which a shell easily eats. */
const ENTITY_TAG = /^(W\/)?("?)(.*)\2$/s;

/**
 * The versions that a header names, by RFC 9110's strong or weak comparison, with `*` for any. A tag that
 * can match nothing stays as it was written, so it equals no version and the condition is not lost.
 */
function versionsIn(header: string, comparison: Comparison): string[] {
  return (header.match(LIST_MEMBER) ?? [])
    .map((member) => {
      const tag = member.trim();
      const [, weakMark, , version] = ENTITY_TAG.exec(tag)!;
      return version === '*' || (weakMark && comparison === 'strong') ? tag : version!;
    })
    .filter((version) => version !== '');
}

/** The conditions of a write. An empty one is most likely an unset variable, so it is refused. */
export function conditionsOf({ headers }: FastifyRequest): Conditions {
  const read = (name: string, header: string | undefined, comparison: Comparison): string[] | undefined => {
    const versions = header === undefined ? undefined : versionsIn(header, comparison);
    if (versions?.length !== 0) return versions;
    throw new KeyfallError('INVALID_ARGUMENT', `${name} is empty. Give an ETag, or leave the header out.`);
  };
  return {
    ifMatch: read('If-Match', headers['if-match'], 'strong'),
    ifNoneMatch: read('If-None-Match', headers['if-none-match'], 'weak'),
  };
}

function names(header: string, version: string, comparison: Comparison): boolean {
  // Nearly every caller sends back the one tag that it got, which needs no parsing.
  if (header === `"${version}"`) return true;
  return versionsIn(header, comparison).some((each) => each === version || each === '*');
}

/** Tests a read's conditions. Returns whether the answer is 304, and throws what becomes 412 if `If-Match` fails. */
export function isNotModified({ headers }: FastifyRequest, version: string): boolean {
  const wanted = headers['if-match'];
  if (wanted !== undefined && !names(wanted, version, 'strong')) {
    throw new KeyfallError('VERSION_CONFLICT', 'If-Match does not name the current ETag. Read it again.');
  }
  const known = headers['if-none-match'];
  return known !== undefined && names(known, version, 'weak');
}

/** Sends the body with its ETag, as far as the request's conditions allow. */
export function sendVersioned(
  request: FastifyRequest,
  reply: FastifyReply,
  version: string,
  type: string,
  body: string | Buffer,
): void {
  reply.header('etag', `"${version}"`);
  void (isNotModified(request, version) ? reply.code(304).send() : reply.type(type).send(body));
}

export const JSON_TYPE = 'application/json; charset=utf-8';
