import { KeyfallError } from './errors.ts';

/** The database's constraints repeat these numbers, because plain SQL writes bypass this code. */
export const LIMITS = {
  keyBytes: 2048,
  valueBytes: 2 ** 20,
  valueDepth: 64,
  domains: 16,
  /** One level for each domain, and one more for each generation of parents. */
  domainLevels: 255,
  /** A domain value, a change set's name or an actor. */
  nameBytes: 256,
  /** A description or a write's message. */
  noteBytes: 4096,
  batchBytes: 64 * 2 ** 20,
  ttlSeconds: 100 * 365 * 86_400,
} as const;

export function checkSize(what: string, text: string, maxBytes: number, cure = 'Shorten it.'): void {
  // A UTF-16 unit takes at most three bytes, so short text needs no count.
  if (text.length * 3 <= maxBytes) return;
  const bytes = Buffer.byteLength(text);
  if (bytes <= maxBytes) return;
  const sizes = `${bytes.toLocaleString('en')} bytes long, and the limit is ${maxBytes.toLocaleString('en')}`;
  throw new KeyfallError('LIMIT_EXCEEDED', `${what} is ${sizes}. ${cure}`);
}

export const DEFAULT_TIMEOUT_MS = 10_000;

/** What a write that touches this many stored entries gets on top of its timeout. */
export function bulkTimeMs(entries: number): number {
  return Math.floor(entries * 0.2);
}
