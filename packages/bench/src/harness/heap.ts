import { setImmediate } from 'node:timers/promises';
import { GCProfiler, getHeapStatistics } from 'node:v8';

/** Contenders' processes are started with `--expose-gc`. */
export function collectGarbage(): void {
  globalThis.gc!();
}

/** The heap's growth during `work`, plus whatever the collector freed meanwhile. */
export function bytesAllocatedBy(work: () => void): number {
  collectGarbage();
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return bytes;
}

/** The heap plus buffers, without garbage. */
export async function bytesHeld(): Promise<number> {
  // A buffer leaves the count only some time after the collection that found it dead.
  for (let pass = 0; pass < 3; pass++) {
    await setImmediate();
    collectGarbage();
  }
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
