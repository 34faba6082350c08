import Benchmark from 'benchmark';

// Short samples let a median, or a best-of, step around a neighbour's bursts.
const ROUND = { minTime: 0.01, maxTime: 0.12, minSamples: 5 };

function sample(options: Benchmark.Options, operations: number): Promise<number[]> {
  return new Promise((resolve, reject) => {
    const benchmark = new Benchmark({ ...ROUND, ...options });
    // The library keeps a case's error to itself.
    benchmark.on('error', () => reject(benchmark.error));
    benchmark.on('complete', () =>
      resolve(benchmark.stats.sample.map((seconds) => (seconds * 1e9) / operations)),
    );
    benchmark.run();
  });
}

/** One round of samples, in nanoseconds for each of the `operations` that a call of `batch` performs. */
export function time(batch: () => void, operations: number): Promise<number[]> {
  return sample({ fn: batch }, operations);
}

/** Like `time`, for a batch that must be awaited. */
export function timeAsync(batch: () => Promise<void>, operations: number): Promise<number[]> {
  return new Promise((resolve, reject) => {
    const fn = (deferred: Benchmark.Deferred) => batch().then(() => deferred.resolve(), reject);
    sample({ defer: true, fn }, operations).then(resolve, reject);
  });
}
