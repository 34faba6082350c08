import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { KeyfallError } from '@keyfall/sdk/internal';
import type { Delivery, LeasedWatch } from '../store/watches.ts';

export const WEBHOOK_TIMEOUT_MS = 10_000;
const MAX_ENDPOINT_LENGTH = 2048;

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
  stopped: AbortSignal,
): Promise<string | undefined> {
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
  const now = new Date();
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, WEBHOOK_TIMEOUT_MS);
  // Not `AbortSignal.any`, which in Node 20 leaves a trace on the long-lived signal for each call.
  stopped.addEventListener('abort', abort);
  if (stopped.aborted) abort();
  try {
    const response = await fetch(watch.endpoint, {
      method: 'POST',
      redirect: 'manual',
      signal: attempt.signal,
      headers: {
        'content-type': 'application/json',
        'user-agent': 'keyfall',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': new Webhook(watch.secret).sign(id, now, body),
      },
      body,
    });
    await response.body?.cancel();
    return response.ok ? undefined : `The endpoint answered ${response.status}.`;
  } catch (error) {
    if (attempt.signal.aborted)
      return `The endpoint did not answer within ${WEBHOOK_TIMEOUT_MS / 1000} seconds.`;
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    return `The endpoint could not be reached (${code ?? message}).`;
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', abort);
  }
}
