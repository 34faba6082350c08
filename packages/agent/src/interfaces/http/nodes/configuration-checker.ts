import { errorFromData } from '@keyfall/sdk/internal';
import { workerPool } from '../../../system/worker-pool.ts';
import { type Configuration, readConfiguration } from './configuration-body.ts';
import type { CheckResult } from './configuration-worker.ts';

/** Up to this size, parsing JSON costs less than asking a worker. */
const SMALL_BYTES = 16 * 1024;
const IDLE_MS = 30_000;

/** Reads the body of a `PUT`, and leaves to a worker thread what would hold up the agent's own. */
export class ConfigurationChecker {
  private readonly pool = workerPool<Uint8Array, CheckResult>(
    new URL('./configuration-worker.js', import.meta.url),
    { maxThreads: 2, idleTimeout: IDLE_MS },
  );

  async check(body: Buffer = Buffer.alloc(0)): Promise<Configuration> {
    if (body.length <= SMALL_BYTES) {
      const configuration = await readConfiguration(body);
      if (configuration.format !== 'yaml') return configuration;
    }
    const result = await this.pool.run(body);
    if ('error' in result) throw errorFromData(result.error);
    return result;
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
