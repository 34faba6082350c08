import { collectGarbage } from '../harness/heap.ts';
import type { Trial } from '../harness/suite.ts';
import { time } from '../harness/time.ts';
import type { Queries, Read, Workload } from './workload.ts';

/** Reads for each call from the timer, which makes that call's own cost negligible. */
export const BATCH = 1024;

/** Goes round the query sequence, a batch at a time. */
export class Replay {
  /** Depends on every answer, so that the compiler cannot drop a read. */
  checksum = 0;
  readonly batchesPerLap: number;
  private position = 0;

  constructor(
    private readonly queries: Queries,
    private readonly read: Read,
  ) {
    this.batchesPerLap = queries.keys.length / BATCH;
  }

  run(): void {
    const { keys, contexts } = this.queries;
    const read = this.read;
    const start = this.advance();
    let sum = 0;
    for (let index = start; index < start + BATCH; index++) {
      const answer = read(keys[index]!, contexts[index]!);
      if (typeof answer === 'string') sum += answer.length;
    }
    this.checksum ^= sum;
  }

  /** Like `run`, but throws on an answer other than the expected one. */
  check(expected: Read): void {
    const start = this.advance();
    for (let index = start; index < start + BATCH; index++) {
      const key = this.queries.keys[index]!;
      const context = this.queries.contexts[index]!;
      const answer = this.read(key, context);
      const right = expected(key, context);
      if (answer !== right) {
        throw new Error(
          `Wrong answer for ${key} in context ${context}: ${answer}, where a scan finds ${right}.`,
        );
      }
    }
  }

  private advance(): number {
    const start = this.position;
    this.position = (start + BATCH) % this.queries.keys.length;
    return start;
  }
}

export type Checkable = Pick<Workload, 'queries' | 'expected'>;

/** A replay whose every query has been answered correctly once. */
export function checkedReplay({ queries, expected }: Checkable, read: Read): Replay {
  // While the caller's strings are young, a collection may swap them for a contender's equal ones.
  collectGarbage();
  const replay = new Replay(queries, read);
  for (let batch = 0; batch < replay.batchesPerLap; batch++) replay.check(expected);
  return replay;
}

export function timedReads(workload: Checkable, read: Read): Trial {
  const replay = checkedReplay(workload, read);
  return { measure: () => time(() => replay.run(), BATCH) };
}
