import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs, type KeyfallError, toKeyfallError } from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import { describeForLog } from '../database/errors.ts';
import type { Compiler } from './compiler.ts';
import type { Follower } from './follower.ts';
import { Namespace, originOf } from './namespace.ts';
import { notLoaded, unknownNamespace } from './problems.ts';

const MAX_RETRY_MS = 30_000;

/** Loads every namespace that is not following the feed. The others go on following meanwhile. */
export class Loader {
  private readonly follower: Follower;
  private readonly compiler: Compiler;
  private readonly log: Logger;
  /** Each namespace that is being loaded, with why its last try failed. */
  private readonly loading = new Map<string, KeyfallError | undefined>();
  private readonly closing = new AbortController();

  constructor(follower: Follower, compiler: Compiler, log: Logger) {
    this.follower = follower;
    this.compiler = compiler;
    this.log = log;
    follower.changed.listen(() => {
      for (const name of follower.catalog.keys()) {
        if (!this.loading.has(name) && this.needsLoading(name)) void this.keepLoading(name);
      }
    });
  }

  /** What keeps a namespace from being current, beyond the time that loading takes. */
  problemOf(name: string): KeyfallError | undefined {
    return this.follower.problem ?? this.loading.get(name);
  }

  /** Whether each namespace is loaded or has failed to load. */
  get isSettled(): boolean {
    return [...this.loading.values()].every(Boolean);
  }

  /** The agent's copy, current or not. */
  require(name: string): Namespace {
    const { namespaces, catalog } = this.follower;
    const namespace = namespaces.get(name);
    if (namespace) return namespace;
    throw (
      this.problemOf(name) ?? (catalog.has(name) ? notLoaded(name) : unknownNamespace(name, catalog.keys()))
    );
  }

  /** The namespace as of a head from after this call. */
  async current(name: string): Promise<Namespace> {
    await this.follower.sync();
    while (this.needsLoading(name)) {
      const problem = this.problemOf(name);
      if (problem) throw problem;
      await this.follower.changed.next();
    }
    return this.require(name);
  }

  needsLoading(name: string): boolean {
    return this.follower.catalog.has(name) && !this.follower.namespaces.get(name)?.isFollowing;
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.compiler.close();
  }

  private async keepLoading(name: string): Promise<void> {
    const { signal } = this.closing;
    this.loading.set(name, undefined);
    for (let failures = 0; this.needsLoading(name) && !signal.aborted; ) {
      try {
        if (this.follower.problem) await this.follower.changed.next();
        else await this.load(name);
      } catch (error) {
        if (signal.aborted) return;
        const problem = toKeyfallError(error);
        this.log.warn({ namespace: name, error: describeForLog(error) }, 'A namespace could not be loaded');
        this.loading.set(name, problem);
        this.follower.changed.fire();
        const longest = problem.code === 'DATABASE_UNAVAILABLE' ? 1000 : MAX_RETRY_MS;
        await sleep(backoffMs(failures++, 100, longest), undefined, { signal }).catch(() => {});
      }
    }
    this.loading.delete(name);
    if (!signal.aborted) this.follower.changed.fire();
  }

  /** The snapshot is of its own moment. Replaying the log from there proves that it is of the feed's history. */
  private async load(name: string): Promise<void> {
    const { follower } = this;
    const start = performance.now();
    const stored = await this.compiler.compile(name);
    if (!stored) return follower.sync();
    const namespace = new Namespace(
      name,
      originOf(follower.storeId!, stored.id),
      stored.position,
      stored.replica,
    );
    const hasJoined = await follower.catchUp({
      namespace: name,
      origin: namespace.origin,
      from: stored.position,
      apply: (delta) => namespace.apply(delta),
      join: () => {
        namespace.position = follower.position;
        namespace.confirmedAt = follower.confirmedAt;
        namespace.isFollowing = true;
        follower.namespaces.set(name, namespace);
        return true;
      },
    });
    if (!hasJoined) return follower.sync();
    const { entryCount: entries } = stored.replica;
    this.log.info(
      {
        namespace: name,
        entries,
        revision: namespace.position.revision,
        ms: Math.round(performance.now() - start),
      },
      'Loaded',
    );
  }
}
