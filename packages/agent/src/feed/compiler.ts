import { availableParallelism } from 'node:os';
import {
  errorFromData,
  Memory,
  parseDomainsInSteps,
  parseInSteps,
  Replica,
  runInSlices,
} from '@keyfall/sdk/internal';
import type { Piscina } from 'piscina';
import type { Database } from '../database/database.ts';
import type { StoredNamespace } from '../store/namespace-reader.ts';
import { workerPool } from '../system/worker-pool.ts';
import type { CompileResult, CompileTask } from './compile-worker.ts';

/** A worker that has compiled a large namespace holds on to much memory until it ends. */
const IDLE_MS = 5000;

/** Reads and compiles namespaces in worker threads, so that the agent's own thread sees only finished bytes. */
export class Compiler {
  private readonly database: Database;
  private readonly pool: Piscina<CompileTask, CompileResult>;

  constructor(database: Database) {
    this.database = database;
    this.pool = workerPool(new URL('./compile-worker.js', import.meta.url), {
      // With two, a small namespace need not wait for a large one.
      maxThreads: database.embedded ? 1 : Math.max(2, Math.min(4, availableParallelism())),
      idleTimeout: IDLE_MS,
    });
  }

  async compile(namespace: string): Promise<StoredNamespace | undefined> {
    const address = this.database.share();
    const result = await this.pool.run(
      { address, namespace },
      { transferList: 'port' in address ? [address.port] : [] },
    );
    if (!result) return undefined;
    if ('error' in result) throw errorFromData(result.error);
    const definitions = await runInSlices(parseInSteps(Buffer.from(result.domainsJson)));
    const replica = new Replica(
      await runInSlices(parseDomainsInSteps(definitions)),
      new Memory(result.sections),
    );
    replica.translations = result.translations;
    return { id: result.id, position: result.position, replica };
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
