import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs, type KeyfallError, type Position, toKeyfallError } from '@keyfall/sdk/internal';
import type { Logger } from 'pino';
import { describeForLog } from '../database/errors.ts';
import { catchUp } from './catch-up.ts';
import type { Compiler } from './compiler.ts';
import type { Follower } from './follower.ts';
import { readLargeRevision } from './large-revision.ts';
import { Namespace, originOf } from './namespace.ts';
import { notLoaded, unknownNamespace } from './problems.ts';

const MAX_RETRY_MS = 30_000;

/** Loads every namespace that is not following the feed, or lets it catch up. The others go on following meanwhile. */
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
    throw this.problemOf(name) ?? (catalog.has(name) ? notLoaded(name) : unknownNamespace(name));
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
        const namespace = this.follower.namespaces.get(name);
        if (this.follower.problem) await this.follower.changed.next();
        else if (namespace?.phase === 'behind') await this.rejoin(namespace);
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
    const { confirmedAt } = follower;
    const stored = await this.compiler.compile(name);
    if (!stored) return follower.sync();
    const namespace = new Namespace(
      name,
      originOf(follower.storeId!, stored.id),
      stored.position,
      stored.replica,
    );
    namespace.confirmedAt = confirmedAt;
    namespace.phase = 'behind';
    if (!(await this.rejoin(namespace))) return follower.sync();
    const { entryCount: entries } = stored.replica;
    this.log.info(
      {
        namespace: name,
        entries,
        revision: follower.position.revision,
        ms: Math.round(performance.now() - start),
      },
      'Loaded',
    );
  }

  /** Takes a copy through the log until it follows the feed. Resolves to false if it has to be loaded afresh. */
  private async rejoin(start: Namespace): Promise<boolean> {
    const { follower } = this;
    let namespace = start;
    const isWanted = (): boolean => namespace.phase === 'behind' && !this.closing.signal.aborted;
    const applyLarge = async (position: Position): Promise<boolean> => {
      const { gapCount } = follower;
      const read = await readLargeRevision(follower.database, namespace, position);
      if (!read || !isWanted() || follower.gapCount !== gapCount) return false;
      if (read instanceof Namespace) namespace = Object.assign(read, { phase: namespace.phase });
      else await follower.applyTo(namespace, { ...position, changes: read });
      if (!isWanted() || !follower.canReplay(namespace, position)) return false;
      // More large revisions may be waiting, and its readers advance with each.
      follower.install(namespace);
      follower.changed.fire();
      return true;
    };
    const hasJoined = await catchUp(follower, {
      namespace: start.name,
      origin: start.origin,
      from: start.position,
      apply: (delta) => follower.applyTo(namespace, delta),
      applyLarge,
      join: () => {
        if (!isWanted()) return false;
        namespace.position = follower.position;
        namespace.confirmedAt = follower.confirmedAt;
        namespace.phase = 'following';
        follower.install(namespace);
        return true;
      },
    });
    if (!hasJoined) namespace.stop();
    return hasJoined;
  }
}
