import { quote } from '../model/checks.ts';
import type { Domain } from '../model/domains.ts';
import { type EntryAddress, type StoredEntry, versionAt } from '../model/entries.ts';
import { KeyfallError } from '../model/errors.ts';
import { formatPattern } from '../model/patterns.ts';
import type { Json } from '../model/values.ts';

/** A failed condition. `version` and `value` are the entry's current ones, and absent when it is. */
export interface VersionConflict extends KeyfallError {
  code: 'VERSION_CONFLICT';
  key: string;
  pattern: string;
  version?: string;
  value?: Json;
}

export function versionConflict(
  address: EntryAddress,
  current: StoredEntry | undefined,
  domains: readonly Domain[],
  problem: string,
): KeyfallError {
  const { key } = address;
  const pattern = formatPattern(address.slots, domains);
  const error = new KeyfallError('VERSION_CONFLICT', `${quote(key)} under ${quote(pattern)} ${problem}`);
  return Object.assign(
    error,
    { key, pattern },
    current && { version: versionAt(current), value: JSON.parse(current.json) },
  );
}
