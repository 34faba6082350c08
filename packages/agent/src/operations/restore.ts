import { randomUUID } from 'node:crypto';
import { KeyfallError, outcomeUnknown, toKeyfallError } from '@keyfall/sdk/internal';
import { CANCELLED, factsOf } from '../database/errors.ts';
import { BAD_DUMP_ROW, LOCK_TIMEOUT, RETRYABLE_STATES } from '../database/states.ts';
import { findBlocker } from '../store/commit.ts';
import { readOnly } from '../store/current.ts';
import { DumpDecoder, type DumpSummary } from '../store/dump-format.ts';
import { countReplacedNodes, type Replacement, replaceStore, stageRows } from '../store/restore.ts';
import { vacuum } from '../store/upkeep.ts';
import { discardUpload } from '../store/uploads.ts';
import { cancelled } from './committer.ts';
import type { Services } from './services.ts';

const MAX_TRIES = 5;

export interface RestoreRequest {
  /** The namespaces that the caller has agreed to lose. */
  replacing: string[];
  actor: string;
  message?: string | undefined;
}

export interface RestorePreview {
  dump: DumpSummary;
  /** What the store holds now. A namespace that the agent has not loaded has no count. */
  namespaces: { name: string; entries?: number | undefined }[];
  /** How many nodes and watches would go. */
  nodes: number;
}

/** Checks and stages a dump as it arrives, then replaces the store with it. Until then nothing is locked. */
export class Restore {
  private readonly services: Services;
  private readonly uploadId = randomUUID();
  private readonly decoder = new DumpDecoder();
  private readonly cancelling = new AbortController();
  private parts = 0;
  /** Steps run in the order of their calls, and once one has failed, so do the rest. */
  private steps: Promise<unknown>;

  /** `released` discards what was staged. A merge that has begun still ends. */
  constructor(services: Services, released: AbortSignal) {
    const { database, follower } = services;
    this.services = services;
    this.steps = follower.sync().then(() => {
      if (!follower.canWrite) throw readOnly();
    });
    released.addEventListener('abort', () => {
      // Pruning removes whatever this cannot.
      this.steps.finally(() => discardUpload(database, this.uploadId)).catch(() => {});
    });
  }

  stage(bytes: Buffer): Promise<void> {
    return this.step(async () => {
      for (const run of this.decoder.push(bytes))
        await stageRows(this.services.database, this.uploadId, ++this.parts, run);
    });
  }

  /** Refuses unless the dump is whole. */
  preview(): Promise<RestorePreview> {
    return this.step(async () => {
      const { follower } = this.services;
      const dump = this.decoder.end();
      await follower.sync();
      const namespaces = [...follower.catalog.keys()]
        .sort()
        .map((name) => ({ name, entries: follower.namespaces.get(name)?.replica.entryCount }));
      return { dump, namespaces, nodes: await countReplacedNodes(this.services.database, dump.ephemerals) };
    });
  }

  merge({ replacing, actor, message }: RestoreRequest): Promise<{ revision: number }> {
    return this.step(async () => {
      const { database, follower } = this.services;
      const dump = this.decoder.end();
      const revision = await this.replace({
        storeId: follower.storeId!,
        uploadId: this.uploadId,
        parts: this.parts,
        version: dump.version,
        revision: dump.revision,
        ephemerals: dump.ephemerals,
        replacing,
        actor,
        message: message ?? `Restore the dump of revision ${dump.revision}, made ${dump.createdAt}`,
      });
      // It is committed, so trouble from here on is the feed's or the upkeep's to report.
      if (database.embedded) await vacuum(database).catch(() => {});
      await follower.reach(revision).catch(() => {});
      return { revision };
    });
  }

  /** Stops the merge if that is still possible. Its outcome says what became of it. */
  cancel(): void {
    this.cancelling.abort();
  }

  private async replace(replacement: Replacement): Promise<number> {
    const { database } = this.services;
    const { signal } = this.cancelling;
    for (let tries = 1; ; tries++) {
      try {
        return await replaceStore(database, replacement, signal);
      } catch (error) {
        const failure = toKeyfallError(error);
        const { sqlState, sent } = factsOf(error);
        if (sqlState === CANCELLED && signal.aborted) throw cancelled();
        if (RETRYABLE_STATES.includes(sqlState) && tries < MAX_TRIES) continue;
        if (sent && failure.code === 'DATABASE_UNAVAILABLE') throw outcomeUnknown(failure);
        if (sqlState === BAD_DUMP_ROW) throw new KeyfallError('INVALID_FILE', failure.message);
        if (sqlState !== LOCK_TIMEOUT) throw failure;
        const blocker = await findBlocker(database).catch(() => undefined);
        throw new KeyfallError(
          'WRITE_BLOCKED',
          `The restore timed out. It waited for ${blocker ?? 'another transaction'}.`,
        );
      }
    }
  }

  private step<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.steps.then(work);
    this.steps = done;
    return done;
  }
}
