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

export type Stopwatch = <Result>(work: () => Result | Promise<Result>) => Promise<Result>;

/** Prepares, hands the part that counts to the stopwatch, and checks what came of it. */
export type Attempt = (timed: Stopwatch) => Promise<void>;

/** A sample in milliseconds for each attempt, for work that is slow enough to be timed call by call. */
export async function timeEach(count: number, attempt: Attempt): Promise<number[]> {
  const samples: number[] = [];
  const timed: Stopwatch = async (work) => {
    const start = performance.now();
    const result = await work();
    samples.push(performance.now() - start);
    return result;
  };
  for (let done = 0; done < count; done++) await attempt(timed);
  return samples;
}
