// Fails when a hot path has become much slower than it was, measured against plain work in the same run.
import { APPLY, BARE_KEY, COPY, GET, LOAD, TRANSLATE, VIEW_GET } from './contenders/names.ts';
import { hardware } from './harness/report.ts';
import { runRounds } from './harness/rounds.ts';
import { REPORTING_SEED } from './workload/random.ts';

interface Check {
  suite: string;
  case: string;
  beside: string;
  /** By contender: the most it may take, in multiples of `beside`. Each is about 1.5 times the usual ratio. */
  limits: Record<string, number>;
}

const CHECKS: Check[] = [
  { suite: 'lookup', case: '1k keys', beside: BARE_KEY, limits: { [GET]: 9.5 } },
  { suite: 'shapes', case: 'a new view per 50 reads', beside: BARE_KEY, limits: { [VIEW_GET]: 4.7 } },
  { suite: 'core', case: 'format a message', beside: BARE_KEY, limits: { [TRANSLATE]: 3 } },
  { suite: 'core', case: 'apply a delta', beside: BARE_KEY, limits: { [APPLY]: 60 } },
  { suite: 'core', case: 'load a snapshot', beside: COPY, limits: { [LOAD]: 1.7 } },
];

const ROUNDS = 3;
/** A process can be unlucky for its whole life, so a case may try again in fresh ones. */
const TRIES = 3;

/** Prints the ratios of one case, and tells whether all are within their limits. */
async function holds({ beside, limits, ...where }: Check): Promise<boolean> {
  const assignments = [beside, ...Object.keys(limits)].map((contender) => ({
    ...where,
    contender,
    seed: REPORTING_SEED,
  }));
  const rounds = await runRounds(assignments, ROUNDS);
  // A neighbour can only add time, so the best sample is the least disturbed.
  const best = (contender: string) => Math.min(...rounds.get(contender)!.flat());

  let allWithin = true;
  for (const [contender, limit] of Object.entries(limits)) {
    const ratio = best(contender) / best(beside);
    const times = `${best(contender).toFixed(1)} ns / ${best(beside).toFixed(1)} ns`;
    console.log(
      `${where.case}, ${contender}: ${times} = ${ratio.toFixed(2)}, limit ${limit}: ${ratio <= limit ? 'ok' : 'over'}`,
    );
    allWithin &&= ratio <= limit;
  }
  return allWithin;
}

// Whether glibc hands freed buffers back to the system is luck, and doubles the time of a copy. This has it keep them.
process.env.GLIBC_TUNABLES = `glibc.malloc.mmap_threshold=${2 ** 25}:glibc.malloc.trim_threshold=${2 ** 31}`;

console.log(hardware());
for (const check of CHECKS) {
  let tries = 0;
  while (tries < TRIES && !(await holds(check))) tries++;
  if (tries < TRIES) continue;
  console.error(`This has slowed down. Compare with: npm run bench -- ${check.suite} --case '${check.case}'`);
  process.exitCode = 1;
}
