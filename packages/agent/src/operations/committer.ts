import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import {
  backoffMs,
  errorFromData,
  errorToData,
  KeyfallError,
  outcomeUnknown,
  toKeyfallError,
  versionAt,
  type WriteResult,
} from '@keyfall/sdk/internal';
import type { Database } from '../database/database.ts';
import { factsOf } from '../database/errors.ts';
import { LOCK_TIMEOUT, READ_ONLY_STATES, RETRYABLE_STATES } from '../database/states.ts';
import type { Follower } from '../feed/follower.ts';
import type { Loader } from '../feed/loader.ts';
import type { Namespace } from '../feed/namespace.ts';
import { notLoaded, notReadBack } from '../feed/problems.ts';
import { commitWrites, findBlocker, type Outcome, type StorePlan, type StoreWrite } from '../store/commit.ts';
import { readOnly } from '../store/current.ts';

const MAX_GROUP_WRITES = 128;
const MAX_GROUP_CHARACTERS = 4_000_000;
/** Waiting for a lock in short spells lets each write fail at its own deadline. */
const LOCK_SPELL_MS = 500;
const WORK_MS_PER_CHARACTER = 0.005;

export interface WriteRequest {
  namespace: string;
  requestId: string;
  /** On the clock of `performance.now()`. No write begins after it. */
  deadline: number;
  actor: string;
  message?: string | undefined;
}

/** Gets the namespace, if it exists, and may be called again when that changes. What it throws is the refusal. */
export type Planner = (namespace: Namespace | undefined) => StorePlan;

interface Job extends WriteRequest {
  plan: Planner;
  resolve(result: WriteResult): void;
  reject(error: KeyfallError): void;
  timer: NodeJS.Timeout;
  /** What it fails with if its time runs out. */
  obstacle?: KeyfallError;
  isInFlight?: boolean;
  /** The database finds the entries that it touches. */
  isBulk?: boolean;
  /** It went out in a statement that got no answer, or whose commit the feed has not seen. */
  isInDoubt?: boolean;
  /** The feed has been read since it arrived. */
  hasFreshView?: boolean;
  /** It shared a statement that failed, and now has to show whose fault that was. */
  goesAlone?: boolean;
  wasRefusedAsReadOnly?: boolean;
}

/** Commits writes in their order of arrival, as many to a statement as are waiting. */
export class Committer {
  private readonly database: Database;
  private readonly follower: Follower;
  private readonly loader: Loader;
  private readonly queue = new Set<Job>();
  private isRunning = false;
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
        () => job.isInFlight || this.giveUp(job),
        Math.min(2 ** 31 - 1, request.deadline - performance.now()),
      );
      const job: Job = { ...request, plan, resolve, reject, timer };
      this.queue.add(job);
      this.wake();
    });
  }

  private wake(): void {
    if (this.isRunning || this.queue.size === 0) return;
    this.isRunning = true;
    void this.run();
  }

  private async run(): Promise<void> {
    // Writes that arrived in the same turn of the event loop go together.
    await setImmediate();
    for (let group = this.planGroup(); group.size > 0; group = this.planGroup()) {
      const jobs = [...group.keys()];
      for (const job of jobs) job.isInFlight = true;
      await this.commit(group).catch((error: unknown) => this.recover(jobs, error));
      for (const job of jobs) {
        job.isInFlight = false;
        if (this.queue.has(job) && job.deadline <= performance.now()) this.giveUp(job);
      }
    }
    this.isRunning = false;
  }

  /** The next writes that can go, each with its JSON. A namespace that is loading holds back only its own. */
  private planGroup(): Map<Job, string> {
    const { problem, canWrite } = this.follower;
    const group = new Map<Job, string>();
    let characters = 0;
    let onlyRefusals = true;
    for (const job of this.queue) {
      if (problem?.code === 'STORE_CHANGED' || (!problem && !canWrite)) {
        this.fail(job, problem ?? readOnly());
        continue;
      }
      if (problem) break;
      if (this.loader.needsLoading(job.namespace)) continue;
      if (job.goesAlone && group.size > 0) break;
      const write = this.plan(job);
      // A refusal that saw every earlier write was true at some moment of the call. Checking it again could starve it.
      onlyRefusals &&= write.refusal !== undefined;
      if (onlyRefusals && job.hasFreshView) write.reads = undefined;
      const json = JSON.stringify(write);
      group.set(job, json);
      characters += json.length;
      job.isBulk = Boolean(write.upload || write.rollback || write.removal || write.drop);
      if (job.goesAlone || group.size === MAX_GROUP_WRITES || characters > MAX_GROUP_CHARACTERS) break;
    }
    return group;
  }

  private plan({ namespace, requestId, deadline, actor, message, plan }: Job): StoreWrite {
    const { catalog, namespaces } = this.follower;
    const envelope = {
      namespace,
      namespaceRevision: catalog.get(namespace)?.revision,
      requestId,
      deadline: Math.floor(this.follower.now() + deadline - performance.now()),
      actor,
      message,
    };
    try {
      const planned = plan(namespaces.get(namespace));
      return { ...envelope, ...planned, refusal: planned.refusal && JSON.stringify(planned.refusal) };
    } catch (error) {
      return { ...envelope, refusal: JSON.stringify(errorToData(error)) };
    }
  }

  private async commit(group: Map<Job, string>): Promise<void> {
    const { follower } = this;
    const jobs = [...group.keys()];
    const writesJson = [...group.values()];
    const timeLeft = (job: Job): number => job.deadline - performance.now();
    // How much a bulk write touches is not known here, so it gets all of the time that its caller gave.
    const bulkMs = Math.max(0, ...jobs.filter((job) => job.isBulk).map(timeLeft));
    const { outcomes, head } = await commitWrites(this.database, {
      storeId: follower.storeId!,
      base: follower.position,
      writesJson,
      lockTimeoutMs: Math.ceil(Math.max(10, Math.min(LOCK_SPELL_MS, ...jobs.map(timeLeft)))),
      workMs: bulkMs + writesJson.reduce((sum, json) => sum + json.length * WORK_MS_PER_CHARACTER, 0),
    });
    this.failures = 0;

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
      }
      await sleep(backoffMs(this.failures++, 5, 250));
    } else if (jobs.length > 1) {
      for (const job of jobs) job.goesAlone = true;
    } else {
      // A standby, or a database without the store, shows in the feed, which decides what becomes of the write.
      const isReachable = await this.follower.sync().then(
        () => true,
        () => false,
      );
      if (!isReachable) return;
      const job = jobs[0]!;
      if (!READ_ONLY_STATES.includes(sqlState)) this.fail(job, failure);
      else if (job.wasRefusedAsReadOnly) this.fail(job, readOnly());
      // A standby may have been promoted between the write and the feed's read.
      else job.wasRefusedAsReadOnly = true;
    }
  }

  private finish(job: Job, outcome: Outcome): void {
    // The database has now said what became of any earlier try.
    job.isInDoubt = false;
    if (outcome.late) {
      this.giveUp(job);
    } else if (outcome.refusal) {
      this.fail(
        job,
        Object.assign(errorFromData(JSON.parse(outcome.refusal)), { revision: outcome.revision }),
      );
    } else {
      const { revision, changed, version } = outcome;
      this.remove(job).resolve({ revision, changed, version: version ? versionAt(version) : undefined });
    }
  }

  private giveUp(job: Job): void {
    const { namespace } = job;
    const waitedForLoad = this.loader.needsLoading(namespace) ? notLoaded(namespace) : undefined;
    const late = new KeyfallError(
      'DATABASE_UNAVAILABLE',
      "The write's time ran out before its turn came, and nothing was written. Send fewer at once, or raise timeoutMs.",
    );
    this.fail(job, this.loader.problemOf(namespace) ?? job.obstacle ?? waitedForLoad ?? late);
  }

  private fail(job: Job, error: KeyfallError): void {
    this.remove(job).reject(job.isInDoubt ? outcomeUnknown(error) : error);
  }

  private remove(job: Job): Job {
    clearTimeout(job.timer);
    this.queue.delete(job);
    return job;
  }
}
