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
import { type Domain, type DomainDefinition, parseDomainsInSteps } from '../model/domains.ts';
import type { EntryAddress } from '../model/entries.ts';
import { invalidArgument, KeyfallError } from '../model/errors.ts';
import { exactly, type Glob, parseGlob } from '../model/glob.ts';
import { LIMITS } from '../model/limits.ts';
import {
  DEFAULT_SLOTS,
  type Pattern,
  parsePattern,
  parseWhere,
  type Slots,
  type Where,
} from '../model/patterns.ts';
import { runAtOnce, type Steps } from '../model/steps.ts';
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
  /** With `changeSet`: accepts whatever has happened to the live entry since this one was first staged. */
  rebase?: boolean;
}

/** What `update` and the HTTP interface add to an operation. */
export interface InternalOptions {
  keepExpiry?: boolean;
  /** Versions, of which the entry must have one or none. `*` is any. */
  ifMatch?: readonly string[] | undefined;
  ifNoneMatch?: readonly string[] | undefined;
}

export type BatchOperation =
  | ({ op: 'set'; key: string; value: unknown } & SetOptions & MessageOption)
  | ({ op: 'delete'; key: string } & DeleteOptions & MessageOption);

/** A write as it is asked for, in a program and on the socket. */
export type Write = MessageOption &
  (
    | { op: 'batch'; operations: readonly (BatchOperation & InternalOptions)[] }
    | { op: 'define'; key: string; value: unknown; description?: string }
    | { op: 'deleteKey'; key: string }
    | { op: 'deleteAll'; glob: string; pattern?: Pattern; where?: Where }
    | { op: 'publishChangeSet'; name: string; force?: boolean }
    | { op: 'deleteChangeSet'; name: string }
    | { op: 'addDomains'; domains: readonly DomainDefinition[]; before?: string }
    | { op: 'setParents'; domain: string; parents: Readonly<Record<string, string>> }
    | { op: 'editParents'; domain: string; parents: Readonly<Record<string, string | null>> }
  );

/** Sets one entry or, without `json`, deletes it. */
export interface Edit extends EntryAddress, InternalOptions {
  json?: string | undefined;
  description?: string | undefined;
  ttlSeconds?: number | undefined;
  rebase?: boolean;
  ifVersion?: string | undefined;
  ifAbsent?: boolean;
}

/** Deletes every entry that has all of the given parts. */
export interface Removal {
  glob?: Glob;
  /** The whole pattern. */
  slots?: Slots | undefined;
  /** A part of the pattern. */
  where?: Slots | undefined;
  changeSet?: string;
}

export type CheckedWrite = { message: string | undefined } & (
  | { op: 'batch'; edits: Edit[] }
  | { op: 'define'; edit: Edit }
  | { op: 'remove'; removal: Removal }
  | { op: 'publishChangeSet'; name: string; force: boolean }
  | { op: 'addDomains'; domains: readonly Domain[]; before: string | undefined }
  | { op: 'setParents' | 'editParents'; domain: string; parents: Record<string, unknown> }
);

export const DELETE_OPTIONS: string[] = ['pattern', 'changeSet', 'ifVersion', 'message'];
export const SET_OPTIONS: string[] = [...DELETE_OPTIONS, 'description', 'ttlSeconds', 'ifAbsent', 'rebase'];
const EDIT_FIELDS = {
  set: ['op', 'key', 'value', 'keepExpiry', 'ifMatch', 'ifNoneMatch', ...SET_OPTIONS],
  delete: ['op', 'key', 'ifMatch', 'ifNoneMatch', ...DELETE_OPTIONS],
};

/** Checks everything that needs no stored data. The SDK calls it to fail early, and the agent to trust nobody. */
export function checkWrite(write: Write, domains: readonly Domain[]): CheckedWrite {
  return runAtOnce(checkWriteInSteps(write, domains));
}

export function* checkWriteInSteps(write: Write, domains: readonly Domain[]): Steps<CheckedWrite> {
  const message = checkNote('The message', write?.message) || undefined;
  const fields = (...names: string[]): Record<string, unknown> =>
    checkOptions(write.op, write, ['op', 'message', ...names]);
  switch (write?.op) {
    case 'batch':
      fields('operations');
      return yield* checkBatch(write.operations, message, domains);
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
      const given = fields('glob', 'pattern', 'where');
      const slots = isGiven(given, 'pattern') ? parsePattern(given.pattern, domains) : undefined;
      const where = whereIn(given, domains);
      if (slots && where)
        throw invalidArgument(
          'Give pattern for exactly one, or where for all that name a value, but not both.',
        );
      return { op: 'remove', message, removal: { glob: parseGlob(given.glob), slots, where } };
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
      return { op: write.op, message, domains: yield* parseDomainsInSteps(write.domains), before: name };
    }
    case 'setParents':
    case 'editParents': {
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

function* checkBatch(
  operations: unknown,
  given: string | undefined,
  domains: readonly Domain[],
): Steps<CheckedWrite> {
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
    yield;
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
    ifMatch: checkVersions(given.ifMatch),
    ifNoneMatch: checkVersions(given.ifNoneMatch),
    rebase: checkFlag('rebase', given.rebase),
  };
  if (edit.rebase && edit.changeSet === undefined)
    throw invalidArgument('rebase is for a staged entry. Name its change set, or leave rebase out.');
  if (edit.ifAbsent && edit.ifVersion)
    throw invalidArgument('ifAbsent and ifVersion cannot both hold. Give one.');
  return edit;
}

function checkVersions(versions: unknown): string[] | undefined {
  if (versions === undefined) return undefined;
  if (Array.isArray(versions) && versions.every((version) => typeof version === 'string')) return versions;
  throw invalidArgument('ifMatch and ifNoneMatch take a list of versions.');
}

/** A `where` that is present but undefined is refused, since the call would cover everyone. */
export function whereIn(options: Record<string, unknown>, domains: readonly Domain[]): Slots | undefined {
  return 'where' in options ? parseWhere(options.where, domains) : undefined;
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
