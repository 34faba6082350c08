import { setImmediate } from 'node:timers';

/** Long work that yields wherever it may be interrupted. */
export type Steps<Result> = Generator<void, Result, void>;

/** All waiting jobs together get this much of one turn of the event loop, and all new ones as much again. */
const SLICE_MS = 4;
/** Then the next job has its go, so that a short one does not wait for a long one to end. */
const QUANTUM_MS = 1;

/** Works until a time on the monotonic clock, and says whether it has ended. */
type Job = (until: number) => boolean;

const waiting = new Set<Job>();
let spentOnNewJobsMs = 0;
let isTurnScheduled = false;

export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Lets the event loop turn every few milliseconds, however many jobs run. Short work mostly ends within the call. */
export function runInSlices<Result>(steps: Steps<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const job: Job = (until) => {
      try {
        let step = steps.next();
        while (!step.done && performance.now() < until) step = steps.next();
        if (step.done) resolve(step.value);
        return step.done === true;
      } catch (error) {
        reject(error);
        return true;
      }
    };
    const start = performance.now();
    if (spentOnNewJobsMs >= SLICE_MS || !job(start + QUANTUM_MS)) waiting.add(job);
    spentOnNewJobsMs += performance.now() - start;
    if (waiting.size > 0 || spentOnNewJobsMs > QUANTUM_MS) scheduleTurn();
  });
}

function scheduleTurn(): void {
  if (isTurnScheduled) return;
  isTurnScheduled = true;
  setImmediate(takeTurn);
}

function takeTurn(): void {
  isTurnScheduled = false;
  spentOnNewJobsMs = 0;
  const end = performance.now() + SLICE_MS;
  // A job that is added again goes to the back, where this loop may meet it once more.
  for (const job of waiting) {
    waiting.delete(job);
    if (!job(performance.now() + QUANTUM_MS)) waiting.add(job);
    if (performance.now() >= end) break;
  }
  if (waiting.size > 0) scheduleTurn();
}

const ITEMS_PER_STEP = 1024;

/** A stable merge sort into a new list. */
export function* sortInSteps<Item>(
  items: readonly Item[],
  compare: (a: Item, b: Item) => number,
): Steps<Item[]> {
  if (items.length <= ITEMS_PER_STEP) return items.toSorted(compare);
  const left = yield* sortInSteps(items.slice(0, items.length >> 1), compare);
  yield;
  const right = yield* sortInSteps(items.slice(items.length >> 1), compare);
  yield;
  if (compare(left.at(-1)!, right[0]!) <= 0) return left.concat(right);
  const merged: Item[] = [];
  let [nextLeft, nextRight] = [0, 0];
  while (nextLeft < left.length && nextRight < right.length) {
    merged.push(compare(left[nextLeft]!, right[nextRight]!) <= 0 ? left[nextLeft++]! : right[nextRight++]!);
    if (merged.length % ITEMS_PER_STEP === 0) yield;
  }
  return merged.concat(left.slice(nextLeft), right.slice(nextRight));
}
