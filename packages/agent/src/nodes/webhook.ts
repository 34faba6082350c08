import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { finished } from 'node:stream/promises';
import { KeyfallError } from '@keyfall/sdk/internal';
import type { Delivery, DeliveryFailure, LeasedWatch } from '../store/watches.ts';

export const WEBHOOK_TIMEOUT_MS = 10_000;
const MAX_ENDPOINT_LENGTH = 2048;
/** An answer's body means nothing, and is read only so that its connection can be used again. */
const DRAIN_WITHIN_MS = 50;

function parseHttpUrl(text: string): URL | undefined {
  const url = URL.parse(text);
  const isUsable =
    url &&
    /^https?:$/.test(url.protocol) &&
    !url.username &&
    !url.password &&
    url.href.length <= MAX_ENDPOINT_LENGTH;
  return isUsable ? url : undefined;
}

/** For `--webhook-allow`. A path would look like a limit and be none. */
export function parseOrigin(text: string): string {
  const url = parseHttpUrl(text);
  if (url && url.href === `${url.origin}/` && !url.hostname.includes('*')) return url.origin;
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    '--webhook-allow takes an origin such as https://hooks.example.com, with no path, user or wildcard.',
  );
}

/** The one spelling of an endpoint. */
export function parseEndpoint(text: string): URL {
  const url = parseHttpUrl(text);
  if (!url)
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      'An endpoint is an http or https URL of at most 2,048 characters, without a user or password.',
    );
  url.hash = '';
  return url;
}

export function newSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

/** A node's bytes for JSON: as text where they are text. */
export function showData(data: Buffer): { data: string; encoding?: 'base64' } {
  return isUtf8(data) ? { data: data.toString() } : { data: data.toString('base64'), encoding: 'base64' };
}

/** Posts one event, signed as Standard Webhooks specifies. Resolves to why it failed, if it did. */
export async function post(
  watch: LeasedWatch,
  { id, sequence, event }: Delivery,
  now: Date,
  stopped: AbortSignal,
): Promise<DeliveryFailure | undefined> {
  const { Webhook } = await import('standardwebhooks');
  const { time, hex, json, ...facts } = event;
  const content =
    hex !== undefined ? showData(Buffer.from(hex, 'hex')) : json !== undefined && { value: JSON.parse(json) };
  const body = JSON.stringify({
    id,
    sequence,
    watch: watch.id,
    timestamp: new Date(time),
    ...facts,
    ...content,
  });
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'keyfall',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(watch.secret).sign(id, now, body),
  };
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, WEBHOOK_TIMEOUT_MS);
  // Not `AbortSignal.any`, which in Node 20 leaves a trace on the long-lived signal for each call.
  stopped.addEventListener('abort', abort);
  if (stopped.aborted) abort();
  try {
    return failureOf(await exchange(watch.endpoint, headers, body, attempt.signal));
  } catch (error) {
    if (attempt.signal.aborted)
      return { reason: `The endpoint did not answer within ${WEBHOOK_TIMEOUT_MS / 1000} seconds.` };
    const { code, message } = error as NodeJS.ErrnoException;
    return { reason: `The endpoint could not be reached (${code ?? message}).` };
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', abort);
  }
}

/** Not `fetch`, which refuses ports such as 10080. Node's default agents keep connections alive. */
async function exchange(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const request = (url.startsWith('https:') ? requestHttps : requestHttp)(url, {
    method: 'POST',
    headers,
    signal,
  });
  // A connection may still fail once the status is known.
  request.on('error', () => {}).end(body);
  const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
  await finished(response.resume(), { signal: AbortSignal.timeout(DRAIN_WITHIN_MS) }).catch(() =>
    response.destroy(),
  );
  return response;
}

function failureOf({ statusCode = 0, headers }: IncomingMessage): DeliveryFailure | undefined {
  if (statusCode >= 200 && statusCode < 300) return undefined;
  const reason = `The endpoint answered ${statusCode}.`;
  if (statusCode === 410) return { reason, isGone: true };
  const asked = headers['retry-after'] ?? '';
  if (/^\d+$/.test(asked)) return { reason, pauseMs: Number(asked) * 1000 };
  const [retryAt, answeredAt] = [parseHttpDate(asked), parseHttpDate(headers.date ?? '')];
  if (Number.isNaN(retryAt)) return { reason };
  // The date is on the endpoint's clock, which may differ from the database's.
  return Number.isNaN(answeredAt) ? { reason, retryAt } : { reason, pauseMs: retryAt - answeredAt };
}

/** One of HTTP's three forms names no zone, and would be read as local time. */
function parseHttpDate(text: string): number {
  return Date.parse(text.replace(/(?<=:\d\d \d{4})$/, ' GMT'));
}
