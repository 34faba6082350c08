import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import {
  backoffMs,
  errorFromData,
  KeyfallError,
  outcomeUnknown,
  toKeyfallError,
  versionAt,
  type WriteResult,
} from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';
import { CANCELLED, factsOf } from '../database/errors.ts';
import { LOCK_TIMEOUT, OUTDATED, READ_ONLY_STATES, RETRYABLE_STATES } from '../database/states.ts';
import type { Follower } from '../feed/follower.ts';
import type { Loader } from '../feed/loader.ts';
import { notLoaded, notReadBack } from '../feed/problems.ts';
import { commitWrites, findBlocker, type Outcome } from '../store/commit.ts';
import { readOnly } from '../store/current.ts';
import { type Planner, type PreparedWrite, prepareWrite, type WriteRequest } from './planning.ts';

export type { WriteRequest };

const MAX_GROUP_WRITES = 128;
const MAX_GROUP_CHARACTERS = 2_000_000;
/** Waiting for a lock in short spells lets each write fail at its own deadline. */
const LOCK_SPELL_MS = 500;
const WORK_MS_PER_CHARACTER = 0.005;

interface Job extends WriteRequest {
  plan: Planner;
  resolve(result: WriteResult): void;
  reject(error: KeyfallError): void;
  timer: NodeJS.Timeout;
  /** It moves through these in order, and back to the first whenever its plan no longer holds. */
  state: 'unplanned' | 'planning' | 'planned' | 'sent';
  prepared?: PreparedWrite | undefined;
  /** What it fails with if its time runs out. */
  obstacle?: KeyfallError;
  /** It went out in a statement that got no answer, or whose commit the feed has not seen. */
  isInDoubt?: boolean;
  /** The feed has been read since it arrived. */
  hasFreshView?: boolean;
  /** It shared a statement that failed, and now has to show whose fault that was. */
  goesAlone?: boolean;
  wasRefusedAsReadOnly?: boolean;
  isCancelled?: boolean;
}

export function cancelled(): KeyfallError {
  return new KeyfallError('INVALID_ARGUMENT', 'Cancelled. Nothing was changed.');
}

/** Commits each writer's writes in their order of arrival, as many to a statement as are ready. */
export class Committer {
  private readonly database: Database;
  private readonly follower: Follower;
  private readonly loader: Loader;
  private readonly queue = new Set<Job>();
  /** The statement under way, if it holds one bulk write and so can be cancelled without harming another. */
  private cancellable: { job: Job; controller: AbortController } | undefined;
  private isRunning = false;
  private hasNews = false;
  private failures = 0;

  constructor(database: Database, follower: Follower, loader: Loader) {
    this.database = database;
    this.follower = follower;
    this.loader = loader;
    follower.changed.listen(() => this.wake());
  }

  /** Resolves once the write is committed and the feed has it. */
  submit(request: WriteRequest, plan: Planner): Promise<WriteResult> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => job.state === 'sent' || this.giveUp(job),
        Math.min(2 ** 31 - 1, request.deadline - performance.now()),
      );
      const job: Job = { ...request, plan, resolve, reject, timer, state: 'unplanned' };
      this.queue.add(job);
      this.wake();
    });
  }

  /** Stops a writer's writes where that is still possible. The outcome of each says what became of it. */
  cancel(writer: object): void {
    for (const job of this.queue) {
      if (job.writer !== writer) continue;
      job.isCancelled = true;
      if (job.state !== 'sent') this.giveUp(job);
      else if (this.cancellable?.job === job) this.cancellable.controller.abort();
    }
  }

  private wake(): void {
    this.hasNews = true;
    if (this.isRunning || this.queue.size === 0) return;
    this.isRunning = true;
    void this.run();
  }

  private async run(): Promise<void> {
    // Writes that arrived in the same turn of the event loop go together.
    await setImmediate();
    while (this.hasNews) {
      const started = this.startPlanning();
      // Most plans are ready within this turn. One that takes longer wakes the committer when it is.
      if (started.length > 0) await Promise.race([Promise.all(started), setImmediate()]);
      const jobs = this.nextGroup();
      this.hasNews = jobs.length > 0 || started.length > 0;
      if (jobs.length === 0) continue;
      for (const job of jobs) job.state = 'sent';
      await this.commit(jobs).catch((error: unknown) => this.recover(jobs, error));
      this.cancellable = undefined;
      for (const job of jobs.filter((each) => this.queue.has(each))) {
        job.state = job.prepared ? 'planned' : 'unplanned';
        if (job.isCancelled || job.deadline <= performance.now()) this.giveUp(job);
      }
    }
    this.isRunning = false;
  }

  /** A namespace that is loading holds back only its own writes. */
  private startPlanning(): Promise<void>[] {
    const { problem, canWrite, gapCount } = this.follower;
    const started: Promise<void>[] = [];
    const queuedByWriter = new Map<object, number>();
    for (const job of this.queue) {
      if (problem?.code === 'STORE_CHANGED' || (!problem && !canWrite)) {
        this.fail(job, problem ?? readOnly());
        continue;
      }
      if (problem || started.length === MAX_GROUP_WRITES) break;
      const ahead = queuedByWriter.get(job.writer ?? job) ?? 0;
      queuedByWriter.set(job.writer ?? job, ahead + 1);
      if (job.prepared && job.prepared.gapCount !== gapCount) this.dropPlan(job);
      if (job.state !== 'unplanned' || ahead >= MAX_GROUP_WRITES || this.loader.needsLoading(job.namespace))
        continue;
      started.push(this.plan(job, ahead === 0 && job.hasFreshView === true));
    }
    return started;
  }

  private async plan(job: Job, hasSeenAll: boolean): Promise<void> {
    job.state = 'planning';
    try {
      job.prepared = await prepareWrite(this.database, this.follower, job, job.plan, hasSeenAll);
      job.state = 'planned';
      if (!this.queue.has(job)) this.dropPlan(job);
    } catch (error) {
      job.obstacle = toKeyfallError(error);
      if (job.obstacle.code !== 'DATABASE_UNAVAILABLE') return this.fail(job, job.obstacle);
      await sleep(backoffMs(this.failures++, 5, 250));
      job.state = 'unplanned';
    }
    this.wake();
  }

  /** A write that is not ready holds back only the later ones of its own writer. */
  private nextGroup(): Job[] {
    const { problem, gapCount } = this.follower;
    const group: Job[] = [];
    const heldBack = new Set<object | undefined>();
    let characters = 0;
    for (const job of problem ? [] : this.queue) {
      const { prepared, writer } = job;
      if (prepared?.gapCount !== gapCount || (writer && heldBack.has(writer))) {
        heldBack.add(writer);
        continue;
      }
      const goesAlone = job.goesAlone || prepared.isUploaded;
      if (goesAlone && group.length > 0) break;
      group.push(job);
      characters += prepared.json.length;
      if (goesAlone || group.length === MAX_GROUP_WRITES || characters > MAX_GROUP_CHARACTERS) break;
    }
    return group;
  }

  private async commit(jobs: Job[]): Promise<void> {
    const { follower } = this;
    const timeLeft = (job: Job): number => job.deadline - performance.now();
    const bulkJobs = jobs.filter((job) => job.prepared!.isBulk);
    if (jobs.length === 1 && bulkJobs.length === 1)
      this.cancellable = { job: jobs[0]!, controller: new AbortController() };
    // How much a bulk write touches is not known here, so it gets all of the time that its caller gave.
    const bulkMs = Math.max(0, ...bulkJobs.map(timeLeft));
    const { outcomes, head } = await commitWrites(this.database, {
      storeId: follower.storeId!,
      base: follower.position,
      writes: jobs.map((job) => ({
        json: job.prepared!.json,
        deadline: Math.floor(follower.now() + timeLeft(job)),
      })),
      lockTimeoutMs: Math.ceil(Math.max(10, Math.min(LOCK_SPELL_MS, ...jobs.map(timeLeft)))),
      workMs: bulkMs + jobs.reduce((sum, job) => sum + job.prepared!.json.length * WORK_MS_PER_CHARACTER, 0),
      signal: this.cancellable?.controller.signal,
    });
    this.failures = 0;

    // A write that the database finds late, though it has time left here, has met a step of the database's clock.
    // It goes again once the feed has measured that, unless a later write has already overtaken it.
    while (outcomes.at(-1)?.late && timeLeft(jobs[outcomes.length - 1]!) > LOCK_SPELL_MS) outcomes.pop();

    // The next plans, and the callers' next calls, must see these writes.
    const rest = jobs.slice(outcomes.length);
    const isCaughtUp = await (head && rest.length === 0
      ? follower.reach(head.revision)
      : follower.sync()
    ).then(
      () => true,
      () => false,
    );
    if (!isCaughtUp) for (const job of this.queue) job.hasFreshView = false;
    for (const job of rest) job.hasFreshView = isCaughtUp;

    // A failover may have lost a commit that the feed has not seen. Sending it again finds out, and is harmless.
    const isSeen = head !== undefined && follower.hasPassed(head);
    for (const [index, outcome] of outcomes.entries()) {
      const job = jobs[index]!;
      if (isSeen || outcome.late || outcome.refusal) {
        this.finish(job, outcome);
      } else {
        job.isInDoubt = true;
        job.obstacle = notReadBack();
      }
    }
    for (const job of jobs) this.dropPlan(job);
  }

  private async recover(jobs: Job[], error: unknown): Promise<void> {
    const failure = toKeyfallError(error);
    const { sqlState, sent } = factsOf(error);
    if (sqlState === LOCK_TIMEOUT) {
      const blocker = await findBlocker(this.database).catch(() => undefined);
      const blocked = new KeyfallError(
        'WRITE_BLOCKED',
        `The write timed out, and nothing was written. It waited for ${blocker ?? 'another transaction'}.`,
      );
      for (const job of this.queue) if (blocker || !job.obstacle) job.obstacle = blocked;
    } else if (failure.code === 'DATABASE_UNAVAILABLE' || RETRYABLE_STATES.includes(sqlState)) {
      for (const job of jobs) {
        job.obstacle = failure;
        job.isInDoubt ||= sent && failure.code === 'DATABASE_UNAVAILABLE';
        // A crash empties the table of uploads.
        this.dropPlan(job);
      }
      await sleep(backoffMs(this.failures++, 5, 250));
    } else if (jobs.length > 1) {
      for (const job of jobs) job.goesAlone = true;
    } else {
      await this.refuse(jobs[0]!, failure, sqlState);
    }
  }

  private async refuse(job: Job, failure: KeyfallError, sqlState: string): Promise<void> {
    if (sqlState === CANCELLED && job.isCancelled) return this.giveUp(job);
    // A standby, or a database without the store, shows in the feed, which decides what becomes of the write.
    const isReachable = await this.follower.sync().then(
      () => true,
      () => false,
    );
    if (!isReachable) return;
    if (sqlState === OUTDATED) this.fail(job, new KeyfallError('VERSION_CONFLICT', failure.message));
    else if (!READ_ONLY_STATES.includes(sqlState)) this.fail(job, failure);
    else if (job.wasRefusedAsReadOnly) this.fail(job, readOnly());
    // A standby may have been promoted between the write and the feed's read.
    else job.wasRefusedAsReadOnly = true;
  }

  private finish(job: Job, outcome: Outcome): void {
    // The database has now said what became of any earlier try.
    job.isInDoubt = false;
    if (outcome.late) {
      this.giveUp(job);
      return;
    }
    const { revision, changed, version, refusal, obstacle } = outcome;
    const error = refusal ? errorFromData(JSON.parse(refusal)) : obstacle && job.describeObstacle?.(obstacle);
    if (error) this.fail(job, Object.assign(error, { revision }));
    else this.remove(job).resolve({ revision, changed, version: version ? versionAt(version) : undefined });
  }

  private giveUp(job: Job): void {
    const { namespace } = job;
    const waitedForLoad = this.loader.needsLoading(namespace) ? notLoaded(namespace) : undefined;
    const late = new KeyfallError(
      'DATABASE_UNAVAILABLE',
      "The write's time ran out before its turn came, and nothing was written. Send fewer at once, or raise timeoutMs.",
    );
    const reason = this.loader.problemOf(namespace) ?? job.obstacle ?? waitedForLoad ?? late;
    this.fail(job, job.isCancelled && !job.isInDoubt ? cancelled() : reason);
  }

  private fail(job: Job, error: KeyfallError): void {
    this.remove(job).reject(job.isInDoubt ? outcomeUnknown(error) : error);
  }

  private remove(job: Job): Job {
    clearTimeout(job.timer);
    this.queue.delete(job);
    this.dropPlan(job);
    // Its writer's next write may have been waiting for it.
    this.wake();
    return job;
  }

  private dropPlan(job: Job): void {
    job.prepared?.discard();
    job.prepared = undefined;
    if (job.state === 'planned') job.state = 'unplanned';
  }
}
