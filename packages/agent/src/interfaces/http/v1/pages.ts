import { KeyfallError, type Steps } from '@keyfall/sdk/internal';
import type { FastifyReply } from 'fastify';
import type { Page, PageEnd } from '../../../operations/listed.ts';
import { digits, type Schema, text } from '../schemas.ts';
import { sendInSlices } from './context.ts';

const PAGE_ENTRIES = 1000;
const MAX_PAGE_ENTRIES = 10_000;

export interface PageQuery {
  limit?: string;
  after?: string;
}

export const PAGE_PARAMETERS: Record<string, Schema> = {
  limit: digits('The default is 1,000, and the most is 10,000.'),
  after: text("A page's next."),
};

export function limitOf(given: string | number = PAGE_ENTRIES): number {
  return Math.min(Number(given), MAX_PAGE_ENTRIES);
}

/** `isListed` says whether a page of this listing can have ended at that key. */
export function pageEndOf({ after }: PageQuery, isListed: (key: string) => boolean): PageEnd | undefined {
  if (after === undefined) return undefined;
  const [, key, place] = /^([^\0]+)\0(.+)$/s.exec(Buffer.from(after, 'base64url').toString()) ?? [];
  if (key !== undefined && isListed(key)) return { key, place: place! };
  throw new KeyfallError('INVALID_ARGUMENT', 'after must be the next of an earlier page.');
}

/** `name` is that of the list in the answer. */
export function sendPage(reply: FastifyReply, name: string, reading: Steps<Page>): Promise<unknown> {
  function* write(): Steps<string> {
    const { members, next, revision } = yield* reading;
    reply.header('keyfall-revision', revision);
    yield;
    const token = next && Buffer.from(`${next.key}\0${next.place}`).toString('base64url');
    return `{"${name}":[${members.join()}]${token ? `,"next":"${token}"` : ''}}`;
  }
  return sendInSlices(reply, write());
}
