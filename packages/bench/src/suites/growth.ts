// What the suites that time one operation at three sizes share.
import { LARGE, MEDIUM, SMALL } from '../contenders/names.ts';
import type { Case } from '../harness/suite.ts';
import type { Operation } from '../operations/service.ts';
import type { LoadedStore } from '../stores/fixture.ts';
import { sizesUpTo } from '../stores/sizes.ts';
import { workloadOf } from '../stores/standard.ts';
import type { Workload } from '../workload/workload.ts';

type Size = keyof ReturnType<typeof sizesUpTo>;
export type SizedStores = Record<Size, LoadedStore>;

const ALLOWED_GROWTH = 1.5;

export function threeSizes(seed: number, entries: number): Record<Size, Workload> {
  const { small, medium, large } = sizesUpTo(entries);
  return { small: workloadOf(seed, small), medium: workloadOf(seed, medium), large: workloadOf(seed, large) };
}

function atEachSize(operation: Operation): Case<SizedStores>['contenders'] {
  return {
    [SMALL]: (seed, { small }) => operation(seed, small),
    [MEDIUM]: (seed, { medium }) => operation(seed, medium),
    [LARGE]: (seed, { large }) => operation(seed, large),
  };
}

/** The job is the same at every size, so the time should be too. */
export function sameJob(name: string, operation: Operation, unit: Case['unit'] = 'ms'): Case<SizedStores> {
  const targets = { [LARGE]: { beside: [SMALL], timesAsLong: ALLOWED_GROWTH } };
  return { name, unit, contenders: atEachSize(operation), targets };
}

/** The job is ten times larger in the large store than in the medium one. */
export function wholeNamespace(name: string, operation: Operation, coldRounds = 1): Case<SizedStores> {
  const targets = { [LARGE]: { beside: [MEDIUM], timesAsLong: 10 * ALLOWED_GROWTH } };
  return { name, unit: 'ms', coldRounds, contenders: atEachSize(operation), targets };
}

/** A new call, command or route must get a case. A case's name is its subject, and perhaps a comma and more. */
export function checkCovered(subjects: readonly string[], cases: readonly { name: string }[]): void {
  const timed = new Set(cases.map(({ name }) => name.split(',')[0]));
  const missing = subjects.filter((subject) => !timed.has(subject));
  if (missing.length > 0) throw new Error(`These have no case yet: ${missing.join(', ')}.`);
}
