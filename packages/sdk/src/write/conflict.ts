import { quote } from '../model/checks.ts';
import type { Domain } from '../model/domains.ts';
import { type EntryAddress, type Position, versionAt } from '../model/entries.ts';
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

export type CurrentEntry = Position & { json: string };

export function versionConflict(
  address: EntryAddress,
  current: CurrentEntry | undefined,
  domains: readonly Domain[],
  problem: string,
): KeyfallError {
  const { key, changeSet } = address;
  const pattern = formatPattern(address.slots, domains);
  const staged = changeSet === undefined ? '' : ` in the change set ${quote(changeSet)}`;
  const error = new KeyfallError(
    'VERSION_CONFLICT',
    `${quote(key)} under ${quote(pattern)}${staged} ${problem}`,
  );
  return Object.assign(
    error,
    { key, pattern },
    current && { version: versionAt(current), value: JSON.parse(current.json) },
  );
}

/** A live entry has changed since its replacement was staged. */
export function overtaken(
  { key, slots, changeSet }: EntryAddress,
  live: CurrentEntry | undefined,
  domains: readonly Domain[],
): KeyfallError {
  const problem = `was ${live ? 'changed' : 'deleted'} after it was staged in ${quote(changeSet!)}. To replace it all the same, stage it again with rebase, or publish with force.`;
  return versionConflict({ key, slots }, live, domains, problem);
}

/** A misspelt name must not look like a successful release. */
export function unknownChangeSet(name: string): KeyfallError {
  return new KeyfallError(
    'NOT_FOUND',
    `There is no change set ${quote(name)}. Check its name, and whether it has been published or discarded already.`,
  );
}
