import { setImmediate } from 'node:timers/promises';

/** Long work that yields wherever it may be interrupted. */
export type Steps<Result> = Generator<void, Result, void>;

const SLICE_MS = 4;

export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Lets the event loop turn every few milliseconds. */
export async function runInSlices<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    for (const end = performance.now() + SLICE_MS; performance.now() < end; ) {
      const step = steps.next();
      if (step.done) return step.value;
    }
    await setImmediate();
  }
}
