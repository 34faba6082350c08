import { checkOptions, kindOf } from '../model/checks.ts';
import type { Entry } from '../model/entries.ts';
import { KeyfallError } from '../model/errors.ts';
import { EVERY_KEY, type Glob, parseGlob } from '../model/glob.ts';
import { runAtOnce, type Steps, sortInSteps } from '../model/steps.ts';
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

/** Runs callbacks whose arguments are ready. */
export type Firing = (revision: number) => void;

interface Registration {
  prepare(transitions: readonly Transition[]): Steps<Firing>;
  /** Hooks fire in the order in which they were registered. */
  order: number;
  isActive: boolean;
}

/** A registration, with the transitions that its glob covers. */
interface Due {
  registration: Registration;
  covered: Transition[];
}

export class Hooks {
  /** Rises with each registration, and never falls. */
  registeredCount = 0;
  private readonly index = new GlobIndex<Registration>();
  private readonly report: ErrorListener;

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
    const copy = { ...hook };
    return this.add(parseGlob(given.path), (transitions, isActive) =>
      this.listFor(copy, transitions, isActive),
    );
  }

  /**
   * For the SDK's adapters: one call for each write, with the keys whose entries it changed.
   * A staged entry counts only if `isPreviewed` accepts its change set.
   */
  observeKeys(
    isPreviewed: (changeSet: string) => boolean,
    listener: (keys: Set<string>) => void,
  ): () => void {
    const { report } = this;
    return this.add(EVERY_KEY, function* (transitions, isActive) {
      const keys = new Set<string>();
      for (const { before, after } of transitions) {
        const { key, changeSet } = (after ?? before)!;
        if (changeSet === undefined || isPreviewed(changeSet)) keys.add(key);
        yield;
      }
      return () => {
        if (keys.size > 0 && isActive()) runGuarded('Following a change', () => listener(keys), report);
      };
    });
  }

  watches(key: string): boolean {
    return this.index.some(key, () => true);
  }

  /** The cost follows the transitions and the hooks that they concern (`stalls` benchmarks). */
  fire(transitions: readonly Transition[], revision: number): void {
    if (transitions.length === 0) return;
    for (const { registration, covered } of runAtOnce(this.findDue(transitions)))
      runAtOnce(registration.prepare(covered))(revision);
  }

  /** All that `fire` does before it calls back. A hook that is registered meanwhile is left out. */
  *prepare(transitions: readonly Transition[]): Steps<Firing> {
    const firings: Firing[] = [];
    for (const { registration, covered } of yield* this.findDue(transitions))
      firings.push(yield* registration.prepare(covered));
    return (revision) => {
      for (const firing of firings) firing(revision);
    };
  }

  private add(
    glob: Glob,
    prepare: (transitions: readonly Transition[], isActive: () => boolean) => Steps<Firing>,
  ): () => void {
    const isActive = (): boolean => registration.isActive;
    const registration: Registration = {
      prepare: (transitions) => prepare(transitions, isActive),
      order: this.registeredCount++,
      isActive: true,
    };
    this.index.add(glob, registration);
    return () => {
      if (registration.isActive) this.index.delete(glob, registration);
      registration.isActive = false;
    };
  }

  private *findDue(transitions: readonly Transition[]): Steps<Due[]> {
    const byGroup = new Map<Group<Registration>, Transition[]>();
    for (const transition of transitions) {
      this.index.some((transition.after ?? transition.before)!.key, (group) => {
        const covered = byGroup.get(group);
        if (covered) covered.push(transition);
        else byGroup.set(group, [transition]);
        return false;
      });
      yield;
    }
    const due: Due[] = [];
    for (const [{ items }, covered] of byGroup) {
      for (const registration of items) due.push({ registration, covered });
      yield;
    }
    return yield* sortInSteps(due, (a, b) => a.registration.order - b.registration.order);
  }

  private *listFor(hook: Hook, transitions: readonly Transition[], isActive: () => boolean): Steps<Firing> {
    const lists: Record<Callback, Entry[]> = { onCreate: [], onUpdate: [], onDelete: [] };
    for (const { before, after } of transitions) {
      const callback = before ? (after ? 'onUpdate' : 'onDelete') : 'onCreate';
      if (hook[callback])
        lists[callback].push(Object.assign({}, after ?? before, before && { previous: before.value }));
      yield;
    }
    return (revision) => {
      for (const callback of CALLBACKS) {
        if (lists[callback].length === 0 || !isActive()) continue;
        const run = (): unknown => hook[callback]!(lists[callback] as ChangedEntry[], { revision });
        runGuarded(`The ${callback} hook for ${hook.path}`, run, this.report);
      }
    };
  }
}

/** Runs a program's callback now. A throw or a rejection is reported and goes no further. */
export function runGuarded(what: string, callback: () => unknown, report: ErrorListener): void {
  const fail = (cause: unknown): void => {
    const reason = cause instanceof Error ? cause.message : `it threw ${kindOf(cause)}`;
    report(new KeyfallError('HOOK_FAILED', `${what} failed: ${reason}`, { cause }));
  };
  try {
    const result = callback();
    // Only an object can be a promise, and making one for each of 10,000 hooks shows (`stalls` benchmarks).
    if (typeof result === 'object') Promise.resolve(result).catch(fail);
  } catch (cause) {
    queueMicrotask(() => fail(cause));
  }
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
