import { setTimeout as sleep } from 'node:timers/promises';
import type { Backend } from '../backends/backend.ts';
import type { ErrorListener } from '../live/hooks.ts';
import { backoffMs } from '../model/backoff.ts';
import { kindOf, quote } from '../model/checks.ts';
import { type EntryAddress, type StoredEntry, versionAt } from '../model/entries.ts';
import { KeyfallError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { toPattern } from '../model/patterns.ts';
import type { Json } from '../model/values.ts';
import type { WriteResult } from '../protocol/messages.ts';
import type { Replica } from '../replica/replica.ts';
import { NO_ENTRY } from '../trie/layout.ts';
import { extraTimeMs } from '../write/effort.ts';
import {
  batchTooLarge,
  type CheckedWrite,
  checkEdit,
  checkWrite,
  type SetOptions,
  type Write,
} from '../write/operations.ts';
import { WriteOrder } from './write-order.ts';

const EXTRA_MS_PER_MIB = 2000;
const MAX_UPDATE_TRIES = 1000;
/** One conflict may be bad luck. More mean a crowd, in which most tries are wasted unless they spread out. */
const TRIES_WITHOUT_PAUSE = 1;
const MAX_KEYS_BEING_DEFINED = 10_000;
const DEFINE_AGAIN_AFTER_MS = 30_000;

/** Checks a resolver's writes, and hands them to its backend in order. */
export class Writer {
  private readonly backend: Backend;
  private readonly timeoutMs: number;
  private readonly report: ErrorListener;
  private readonly order = new WriteOrder();
  private readonly beingDefined = new Set<string>();
  private answeredAt = 0;
  private isClosed = false;

  constructor(backend: Backend, timeoutMs: number, report: ErrorListener) {
    this.backend = backend;
    this.timeoutMs = timeoutMs;
    this.report = report;
  }

  /** Throws at once for a write that is not valid. */
  submit(write: Write): Promise<WriteResult> {
    this.checkOpen();
    const checked = checkWrite(write, this.backend.data.replica.domains);
    const json = serialize(write, checked);
    const calledAt = performance.now();
    const extraMs = extraTimeMs(write, this.backend.data.replica);
    return this.order.inTurn(() => this.send(json, calledAt, extraMs));
  }

  update(
    key: string,
    change: (value: Json | undefined) => unknown,
    options: SetOptions,
  ): Promise<WriteResult> {
    this.checkOpen();
    if (typeof change !== 'function') {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `update takes a function from the old value to the new, not ${kindOf(change)}.`,
      );
    }
    const { data } = this.backend;
    const address = checkEdit({ ...options, op: 'set', key, value: null }, data.replica.domains);
    const fixed = {
      ...options,
      op: 'set',
      key,
      pattern: toPattern(address.slots),
      keepExpiry: true,
    } as const;
    const calledAt = performance.now();

    return this.order.alone(async () => {
      for (let tries = 1; ; tries++) {
        const current = storedAt(data.replica, address);
        const isOvertaken =
          current?.changeSet &&
          current.basedOn !== storedAt(data.replica, { key, slots: address.slots })?.revision;
        const startedAt = performance.now();
        const value = await this.within(change(current && JSON.parse(current.json)), key);
        const condition = current ? { ifVersion: versionAt(current) } : { ifAbsent: true };
        const write: Write = { op: 'batch', operations: [{ ...fixed, value, ...condition }] };
        try {
          const json = serialize(write, checkWrite(write, data.replica.domains));
          return await this.send(json, calledAt, performance.now() - startedAt);
        } catch (error) {
          if (!isConflict(error) || isOvertaken || tries === MAX_UPDATE_TRIES) throw error;
        }
        if (tries > TRIES_WITHOUT_PAUSE) await sleep(backoffMs(tries - TRIES_WITHOUT_PAUSE, 4, 100));
      }
    });
  }

  /** Stores a key's first value in the background. Calls for the same key meanwhile do nothing. */
  define(key: string, value: unknown, description: string | undefined): void {
    const { beingDefined } = this;
    if (this.isClosed || beingDefined.has(key) || beingDefined.size >= MAX_KEYS_BEING_DEFINED) return;
    const stored = this.submit({ op: 'define', key, value, description });
    beingDefined.add(key);
    stored.then(
      () => beingDefined.delete(key),
      (error: KeyfallError) => {
        this.report(error);
        setTimeout(() => beingDefined.delete(key), DEFINE_AGAIN_AFTER_MS).unref();
      },
    );
  }

  checkOpen(): void {
    if (this.isClosed) throw new KeyfallError('CLOSED', 'This resolver is closed. Make a new one.');
  }

  /** Refuses new writes, and resolves when the earlier ones have an outcome. */
  close(): Promise<void> {
    this.isClosed = true;
    return this.order.settled();
  }

  /** Time spent behind writes that were answered does not count, so only an outage runs it out. */
  private async send(json: string, calledAt: number, extraMs: number): Promise<WriteResult> {
    const allowedMs = this.timeoutMs + extraMs + Math.floor((json.length / 2 ** 20) * EXTRA_MS_PER_MIB);
    try {
      const result = await this.backend.write(json, Math.max(calledAt, this.answeredAt) + allowedMs);
      this.answeredAt = performance.now();
      return result;
    } catch (error) {
      if (isConflict(error)) this.answeredAt = performance.now();
      throw error;
    }
  }

  /** Later writes wait for an update, so its function must not wait forever, nor for one of them. */
  private within(result: unknown, key: string): unknown {
    if (!(result instanceof Promise)) return result;
    return new Promise((resolve, reject) => {
      const message = `The update of ${quote(key)} did not finish within ${this.timeoutMs} ms. Its function must not await a write to the same resolver.`;
      const timer = setTimeout(() => reject(new KeyfallError('INVALID_ARGUMENT', message)), this.timeoutMs);
      result.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }
}

function isConflict(error: unknown): boolean {
  return (error as KeyfallError).code === 'VERSION_CONFLICT';
}

function storedAt(replica: Replica, address: EntryAddress): StoredEntry | undefined {
  const entry = replica.find(address);
  return entry === NO_ENTRY ? undefined : replica.storedEntry(entry);
}

/** Fixes the values as they are now, and names each pattern's domains in case one is added meanwhile. */
function serialize(write: Write, checked: CheckedWrite): string {
  let named = write;
  if (write.op === 'batch' && checked.op === 'batch') {
    const operations = write.operations.map((each, index) => ({
      ...each,
      pattern: toPattern(checked.edits[index]!.slots),
    }));
    named = { ...write, operations };
  } else if (write.op === 'deleteAll' && checked.op === 'remove') {
    const { slots, where } = checked.removal;
    named = { ...write, pattern: slots && toPattern(slots), where };
  }
  const json = JSON.stringify(named);
  if (json.length * 3 > LIMITS.batchBytes && Buffer.byteLength(json) > LIMITS.batchBytes)
    throw batchTooLarge();
  return json;
}
