import { MemoryBackend } from '../backends/memory.ts';
import { toErrorListener } from '../live/hooks.ts';
import { checkOptions, kindOf } from '../model/checks.ts';
import { type DomainDefinition, parseDomains } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { DEFAULT_TIMEOUT_MS } from '../model/limits.ts';
import {
  baseLocaleOf,
  splitTag,
  TRANSLATION_OPTIONS,
  type TranslationOptions,
  withOptions,
} from '../model/translations.ts';
import { checkEdit, type Edit, type EntryOptions } from '../write/operations.ts';
import { KeyValueResolver } from './resolver.ts';
import type { AnyResolver, NamespaceTypes, TypedResolver } from './typed.ts';

/** For `@keyfall/sdk/i18n`, the entries count as an import. */
export interface InMemoryOptions extends TranslationOptions {
  domains: readonly DomainDefinition[];
  /** What `fetch` returns is accepted too, and gets new versions. */
  entries?: readonly ({ key: string; value: unknown; expiresAt?: Date } & EntryOptions)[] | undefined;
  /** Gets the failures of hooks, which otherwise become process warnings. */
  onError?: ((error: KeyfallError) => void) | undefined;
}

const ENTRY_FIELDS = ['key', 'pattern', 'value', 'changeSet', 'version', 'expiresAt'];

/** A resolver with no agent behind it: for tests, and for programs that need no storage. */
export function inMemory(options: InMemoryOptions): KeyValueResolver;
export function inMemory<Types extends NamespaceTypes>(options: InMemoryOptions): TypedResolver<Types>;
export function inMemory(options: InMemoryOptions): AnyResolver {
  const {
    domains: definitions,
    entries = [],
    onError,
    ...told
  } = checkOptions('inMemory', options, ['domains', 'entries', 'onError', ...TRANSLATION_OPTIONS]);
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
  const translations = withOptions(undefined, { locales: baseLocalesOf(edits), ...told });
  const report = toErrorListener(onError);
  return new KeyValueResolver(
    new MemoryBackend(domains, edits, translations, report),
    DEFAULT_TIMEOUT_MS,
    report,
  );
}

/** The locales of the entries that are neither staged nor an override, if there are any. */
function baseLocalesOf(edits: readonly Edit[]): string[] | undefined {
  const tags = new Set(
    edits.map(({ slots, changeSet }) => (changeSet === undefined ? baseLocaleOf(slots) : undefined)),
  );
  const locales = [...tags].filter((tag): tag is string => splitTag(tag ?? '')?.rest === '');
  return locales.length > 0 ? locales : undefined;
}
