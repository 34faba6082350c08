import type { Domain } from './domains.ts';
import { formatPattern, type Slots } from './patterns.ts';
import type { Json } from './values.ts';

/** An entry as programs see it. */
export interface Entry<Value = Json> {
  key: string;
  pattern: string;
  value: Value;
  version: string;
  changeSet?: string;
  expiresAt?: Date;
}

/** What tells one entry from another. A live entry has no change set. */
export interface EntryAddress {
  key: string;
  slots: Slots;
  changeSet?: string | undefined;
}

/** A point in a store's history. The random id tells apart two histories that reuse a number. */
export interface Position {
  revision: number;
  revisionId: number;
}

/** An entry's new state. Without `json`, the entry is deleted. */
export interface Change extends EntryAddress {
  json?: string | undefined;
  /** Milliseconds since the epoch. */
  expiresAt?: number | undefined;
  /** For a staged entry, the revision of the live entry that it replaces, if there was one. */
  basedOn?: number | undefined;
}

/** One transaction's changes to one namespace, in order. */
export interface Delta extends Position {
  changes: Change[];
}

export interface StoredEntry extends Change, Position {
  json: string;
}

export function versionAt({ revision, revisionId }: Position): string {
  return `${revision}-${revisionId.toString(16).padStart(8, '0')}`;
}

export function samePosition(a: Position, b: Position): boolean {
  return a.revision === b.revision && a.revisionId === b.revisionId;
}

/** Text that is equal exactly when the addresses are. */
export function identityOf({ key, slots, changeSet = '' }: EntryAddress, domains: readonly Domain[]): string {
  return `${key}\0${changeSet}\0${formatPattern(slots, domains)}`;
}
