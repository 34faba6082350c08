import { checkOptions, kindOf } from '../model/checks.ts';
import type { Entry } from '../model/entries.ts';
import { KeyfallError } from '../model/errors.ts';
import { type Glob, parseGlob } from '../model/glob.ts';
import type { Json } from '../model/values.ts';
import { GlobIndex, type Group } from './glob-index.ts';

/** An updated entry as it is now, or a deleted one as it last was, with the value it had before. */
export interface ChangedEntry extends Entry {
  previous: Json;
}

export interface HookEvent {
  revision: number;
}

/** Each callback runs once for a write, with all of the entries that it affected under `path`. */
export interface Hook {
  /** A key, or a glob such as `invoices/*`. */
  path: string;
  onCreate?(entries: Entry[], event: HookEvent): unknown;
  onUpdate?(entries: ChangedEntry[], event: HookEvent): unknown;
  onDelete?(entries: ChangedEntry[], event: HookEvent): unknown;
}

/** One entry on both sides of a write. At least one side exists. */
export interface Transition {
  before: Entry | undefined;
  after: Entry | undefined;
}

export type ErrorListener = (error: KeyfallError) => void;

const CALLBACKS = ['onDelete', 'onCreate', 'onUpdate'] as const;
type Callback = (typeof CALLBACKS)[number];

interface Registration {
  hook: Hook;
  /** Hooks fire in the order in which they were registered. */
  order: number;
  isActive: boolean;
}

export class Hooks {
  private readonly index = new GlobIndex<Registration>();
  private readonly report: ErrorListener;
  private registeredCount = 0;

  constructor(report: ErrorListener) {
    this.report = report;
  }

  /** Covers each watched key once. A glob stays the same object for as long as a hook has it. */
  get globs(): readonly Glob[] {
    return this.index.cover;
  }

  register(hook: Hook): () => void {
    const given = checkOptions('registerHook', hook, ['path', ...CALLBACKS]);
    const callbacks = CALLBACKS.filter((name) => given[name] !== undefined);
    const wrong = callbacks.find((name) => typeof given[name] !== 'function');
    if (wrong)
      throw new KeyfallError('INVALID_ARGUMENT', `${wrong} must be a function, not ${kindOf(given[wrong])}.`);
    if (callbacks.length === 0)
      throw new KeyfallError('INVALID_ARGUMENT', 'A hook needs onCreate, onUpdate or onDelete.');
    const glob = parseGlob(given.path);
    const registration = { hook: { ...hook }, order: this.registeredCount++, isActive: true };
    this.index.add(glob, registration);
    return () => {
      if (registration.isActive) this.index.delete(glob, registration);
      registration.isActive = false;
    };
  }

  watches(key: string): boolean {
    return this.index.some(key, () => true);
  }

  /** The cost follows the transitions and the hooks that they concern (`stalls` benchmarks). */
  fire(transitions: readonly Transition[], revision: number): void {
    if (transitions.length === 0) return;
    const byGroup = new Map<Group<Registration>, Transition[]>();
    for (const transition of transitions) {
      this.index.some((transition.after ?? transition.before)!.key, (group) => {
        const covered = byGroup.get(group);
        if (covered) covered.push(transition);
        else byGroup.set(group, [transition]);
        return false;
      });
    }
    const due: { registration: Registration; covered: Transition[] }[] = [];
    for (const [{ items }, covered] of byGroup)
      for (const registration of items) due.push({ registration, covered });
    due.sort((a, b) => a.registration.order - b.registration.order);
    for (const { registration, covered } of due) this.call(registration, covered, revision);
  }

  private call(registration: Registration, transitions: readonly Transition[], revision: number): void {
    const { hook } = registration;
    const lists: Record<Callback, Entry[]> = { onCreate: [], onUpdate: [], onDelete: [] };
    for (const { before, after } of transitions) {
      const callback = before ? (after ? 'onUpdate' : 'onDelete') : 'onCreate';
      if (hook[callback])
        lists[callback].push(Object.assign({}, after ?? before, before && { previous: before.value }));
    }
    for (const callback of CALLBACKS) {
      if (lists[callback].length === 0 || !registration.isActive) continue;
      const run = (): unknown => hook[callback]!(lists[callback] as ChangedEntry[], { revision });
      runGuarded(`The ${callback} hook for ${hook.path}`, run, this.report);
    }
  }
}

/** Runs a program's callback now. A throw or a rejection is reported and goes no further. */
export function runGuarded(what: string, callback: () => unknown, report: ErrorListener): void {
  (async () => callback())().catch((cause: unknown) => {
    const reason = cause instanceof Error ? cause.message : `it threw ${kindOf(cause)}`;
    report(new KeyfallError('HOOK_FAILED', `${what} failed: ${reason}`, { cause }));
  });
}

/** Background failures become process warnings unless the program asks for them. */
export function toErrorListener(onError: unknown): ErrorListener {
  const warn: ErrorListener = (error) => process.emitWarning(error);
  if (onError === undefined) return warn;
  if (typeof onError !== 'function') {
    throw new KeyfallError('INVALID_ARGUMENT', `onError must be a function, not ${kindOf(onError)}.`);
  }
  return (error) => runGuarded('onError', () => onError(error), warn);
}
