import {
  checkChangeSet,
  checkCount,
  checkFlag,
  checkKey,
  checkNote,
  checkOptions,
  checkText,
  isPlainObject,
  kindOf,
} from '../model/checks.ts';
import { type Domain, type DomainDefinition, parseDomains } from '../model/domains.ts';
import type { EntryAddress } from '../model/entries.ts';
import { invalidArgument, KeyfallError } from '../model/errors.ts';
import { exactly, type Glob, parseGlob } from '../model/glob.ts';
import { LIMITS } from '../model/limits.ts';
import { DEFAULT_SLOTS, type Pattern, parsePattern, type Slots } from '../model/patterns.ts';
import { encodeValue } from '../model/values.ts';

export interface EntryOptions {
  /** Leave it out for the key's default, `*`. */
  pattern?: Pattern;
  changeSet?: string;
}

export interface MessageOption {
  /** Shown in history. */
  message?: string;
}

export interface DeleteOptions extends EntryOptions {
  ifVersion?: string;
}

export interface SetOptions extends DeleteOptions {
  /** Of the key, not of the entry. An empty one removes it. */
  description?: string;
  /** Without it the entry never expires, whatever the one it replaces did. */
  ttlSeconds?: number;
  ifAbsent?: boolean;
}

export type BatchOperation =
  | ({ op: 'set'; key: string; value: unknown } & SetOptions & MessageOption)
  | ({ op: 'delete'; key: string } & DeleteOptions & MessageOption);

/** A write as it is asked for, in a program and on the socket. */
export type Write = MessageOption &
  (
    | { op: 'batch'; operations: readonly (BatchOperation & { keepExpiry?: boolean })[] }
    | { op: 'define'; key: string; value: unknown; description?: string }
    | { op: 'deleteKey'; key: string }
    | { op: 'deleteAll'; glob: string; pattern?: Pattern }
    | { op: 'publishChangeSet'; name: string; force?: boolean }
    | { op: 'deleteChangeSet'; name: string }
    | { op: 'addDomains'; domains: readonly DomainDefinition[]; before?: string }
    | { op: 'setParents'; domain: string; parents: Readonly<Record<string, string>> }
  );

/** Sets one entry or, without `json`, deletes it. */
export interface Edit extends EntryAddress {
  json?: string | undefined;
  description?: string | undefined;
  ttlSeconds?: number | undefined;
  keepExpiry?: boolean;
  ifVersion?: string | undefined;
  ifAbsent?: boolean;
}

/** Deletes every entry that has all of the given parts. */
export interface Removal {
  glob?: Glob;
  slots?: Slots | undefined;
  changeSet?: string;
}

export type CheckedWrite = { message: string | undefined } & (
  | { op: 'batch'; edits: Edit[] }
  | { op: 'define'; edit: Edit }
  | { op: 'remove'; removal: Removal }
  | { op: 'publishChangeSet'; name: string; force: boolean }
  | { op: 'addDomains'; domains: readonly Domain[]; before: string | undefined }
  | { op: 'setParents'; domain: string; parents: unknown }
);

export const DELETE_OPTIONS: string[] = ['pattern', 'changeSet', 'ifVersion', 'message'];
export const SET_OPTIONS: string[] = [...DELETE_OPTIONS, 'description', 'ttlSeconds', 'ifAbsent'];
const EDIT_FIELDS = {
  set: ['op', 'key', 'value', 'keepExpiry', ...SET_OPTIONS],
  delete: ['op', 'key', ...DELETE_OPTIONS],
};

/** Checks everything that needs no stored data. The SDK calls it to fail early, and the agent to trust nobody. */
export function checkWrite(write: Write, domains: readonly Domain[]): CheckedWrite {
  const message = checkNote('The message', write?.message) || undefined;
  const fields = (...names: string[]): Record<string, unknown> =>
    checkOptions(write.op, write, ['op', 'message', ...names]);
  switch (write?.op) {
    case 'batch':
      fields('operations');
      return checkBatch(write.operations, message, domains);
    case 'define': {
      const { key, value, description } = fields('key', 'value', 'description');
      return { op: 'define', message, edit: checkEdit({ op: 'set', key, value, description }, domains) };
    }
    case 'deleteKey':
      return {
        op: 'remove',
        message,
        removal: { glob: exactly(fields('key').key) },
      };
    case 'deleteAll': {
      const given = fields('glob', 'pattern');
      const slots = isGiven(given, 'pattern') ? parsePattern(given.pattern, domains) : undefined;
      return { op: 'remove', message, removal: { glob: parseGlob(given.glob), slots } };
    }
    case 'deleteChangeSet':
      return { op: 'remove', message, removal: { changeSet: checkChangeSet(fields('name').name) } };
    case 'publishChangeSet': {
      const { name, force } = fields('name', 'force');
      return { op: write.op, message, name: checkChangeSet(name), force: checkFlag('force', force) };
    }
    case 'addDomains': {
      const { before } = fields('domains', 'before');
      const name =
        before === undefined ? before : checkText('before', before, LIMITS.nameBytes, 'INVALID_DOMAIN');
      return { op: write.op, message, domains: parseDomains(write.domains), before: name };
    }
    case 'setParents': {
      const { domain, parents } = fields('domain', 'parents');
      if (!isPlainObject(parents))
        throw invalidArgument(`parents must be an object such as { AT: 'DACH' }, not ${kindOf(parents)}.`);
      return {
        op: write.op,
        message,
        domain: checkText('The domain', domain, LIMITS.nameBytes, 'INVALID_DOMAIN'),
        parents,
      };
    }
    default:
      throw invalidArgument('This write has no known op.');
  }
}

function checkBatch(
  operations: unknown,
  given: string | undefined,
  domains: readonly Domain[],
): CheckedWrite {
  if (!Array.isArray(operations))
    throw invalidArgument(`batch takes a list of operations, not ${kindOf(operations)}.`);
  const messages = new Set([given]);
  const edits: Edit[] = [];
  let bytes = 0;
  for (const operation of operations) {
    const edit = checkEdit(operation, domains);
    edits.push(edit);
    messages.add(checkNote('The message', operation.message));
    bytes += Buffer.byteLength(edit.key) + Buffer.byteLength(edit.json ?? '');
    if (bytes > LIMITS.batchBytes) throw batchTooLarge();
  }
  const message = checkNote('The messages of a batch', [...messages].filter(Boolean).join('\n')) || undefined;
  return { op: 'batch', edits, message };
}

export function batchTooLarge(): KeyfallError {
  return new KeyfallError(
    'LIMIT_EXCEEDED',
    'One write may hold at most 64 MiB. Split it, or use keyfall import.',
  );
}

export function checkEdit(operation: unknown, domains: readonly Domain[]): Edit {
  const op = (operation as BatchOperation | undefined)?.op;
  if (op !== 'set' && op !== 'delete')
    throw invalidArgument("Each operation of a batch needs op: 'set' or op: 'delete'.");
  const given = checkOptions(op, operation, EDIT_FIELDS[op]);
  const key = checkKey(given.key);
  const edit: Edit = {
    key,
    ...checkEntryOptions(given, domains),
    json: op === 'set' ? encodeValue(key, given.value) : undefined,
    description: checkNote('The description', given.description),
    ttlSeconds:
      given.ttlSeconds === undefined
        ? undefined
        : checkCount('ttlSeconds', given.ttlSeconds, LIMITS.ttlSeconds),
    keepExpiry: checkFlag('keepExpiry', given.keepExpiry),
    ifVersion: isGiven(given, 'ifVersion')
      ? checkText('ifVersion', given.ifVersion, LIMITS.nameBytes, 'INVALID_ARGUMENT')
      : undefined,
    ifAbsent: checkFlag('ifAbsent', given.ifAbsent),
  };
  if (edit.ifAbsent && edit.ifVersion)
    throw invalidArgument('ifAbsent and ifVersion cannot both hold. Give one.');
  return edit;
}

export function checkEntryOptions(
  given: Record<string, unknown>,
  domains: readonly Domain[],
): Omit<EntryAddress, 'key'> {
  return {
    slots: isGiven(given, 'pattern') ? parsePattern(given.pattern, domains) : DEFAULT_SLOTS,
    changeSet: isGiven(given, 'changeSet') ? checkChangeSet(given.changeSet) : undefined,
  };
}

/** A variable that turned out undefined must not widen a write to everyone, or drop its condition. */
function isGiven(options: Record<string, unknown>, name: 'pattern' | 'changeSet' | 'ifVersion'): boolean {
  if (!(name in options)) return false;
  if (options[name] !== undefined) return true;
  throw new KeyfallError(
    name === 'pattern' ? 'INVALID_PATTERN' : 'INVALID_ARGUMENT',
    `${name} is present but undefined. Give it a value, or leave the option out if you mean none.`,
  );
}
