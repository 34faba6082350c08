import { MemoryBackend } from '../backends/memory.ts';
import { toErrorListener } from '../live/hooks.ts';
import { checkOptions, kindOf } from '../model/checks.ts';
import { type DomainDefinition, parseDomains } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { DEFAULT_TIMEOUT_MS } from '../model/limits.ts';
import { checkEdit, type EntryOptions } from '../write/operations.ts';
import { KeyValueResolver } from './resolver.ts';

export interface InMemoryOptions {
  domains: readonly DomainDefinition[];
  /** What `fetch` returns is accepted too, and gets new versions. */
  entries?: readonly ({ key: string; value: unknown; expiresAt?: Date } & EntryOptions)[] | undefined;
  /** Gets the failures of hooks, which otherwise become process warnings. */
  onError?: ((error: KeyfallError) => void) | undefined;
}

const ENTRY_FIELDS = ['key', 'pattern', 'value', 'changeSet', 'version', 'expiresAt'];

/** A resolver with no agent behind it: for tests, and for programs that need no storage. */
export function inMemory(options: InMemoryOptions): KeyValueResolver {
  const {
    domains: definitions,
    entries = [],
    onError,
  } = checkOptions('inMemory', options, ['domains', 'entries', 'onError']);
  const domains = parseDomains(definitions);
  if (!Array.isArray(entries)) {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `entries must be a list of { key, pattern, value }, not ${kindOf(entries)}.`,
    );
  }
  const edits = entries.map((entry) => {
    const { version: _version, expiresAt, ...fields } = checkOptions('An entry', entry, ENTRY_FIELDS);
    const time = expiresAt === undefined ? undefined : new Date(expiresAt as Date).getTime();
    if (time !== undefined && !(time > 0 && time < 2 ** 48)) {
      throw new KeyfallError('INVALID_ARGUMENT', 'expiresAt must be a date after 1970.');
    }
    return Object.assign(checkEdit(Object.assign(fields, { op: 'set' }), domains), { expiresAt: time });
  });
  const report = toErrorListener(onError);
  return new KeyValueResolver(new MemoryBackend(domains, edits, report), DEFAULT_TIMEOUT_MS, report);
}
