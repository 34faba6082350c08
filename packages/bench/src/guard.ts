// Fails when a read has become much slower than it was, measured against a bare key look-up.
import { BARE_KEY, GET, VIEW_GET } from './contenders/names.ts';
import { hardware } from './harness/report.ts';
import { runRounds } from './harness/rounds.ts';
import { lookup } from './suites/lookup.ts';
import { REPORTING_SEED } from './workload/random.ts';

/** By case of the lookup suite: the most a read may take, in bare key look-ups. */
const LIMITS: Record<string, Record<string, number>> = {
  '1k keys': { [GET]: 16, [VIEW_GET]: 8 },
  '10k keys': { [GET]: 24, [VIEW_GET]: 12 },
};

const ROUNDS = 3;

/** Prints the ratios of one case, and tells whether all are within their limits. */
async function holds(name: string, limits: Record<string, number>): Promise<boolean> {
  const assignments = [BARE_KEY, ...Object.keys(limits)].map((contender) => ({
    suite: lookup.name,
    case: name,
    contender,
    seed: REPORTING_SEED,
  }));
  const rounds = await runRounds(assignments, ROUNDS);
  // A neighbour can only add time, so the best sample is the least disturbed.
  const best = (contender: string) => Math.min(...rounds.get(contender)!.flat());

  let allWithin = true;
  for (const [contender, limit] of Object.entries(limits)) {
    const ratio = best(contender) / best(BARE_KEY);
    const within = ratio <= limit;
    const times = `${best(contender).toFixed(1)} ns / ${best(BARE_KEY).toFixed(1)} ns`;
    console.log(
      `${name}, ${contender}: ${times} = ${ratio.toFixed(2)}, limit ${limit}: ${within ? 'ok' : 'over'}`,
    );
    allWithin &&= within;
  }
  return allWithin;
}

console.log(hardware());
// A process can be unlucky for its whole life, so one case may try again in fresh ones.
let retries = 1;
for (const [name, limits] of Object.entries(LIMITS)) {
  if (await holds(name, limits)) continue;
  if (retries-- > 0 && (await holds(name, limits))) continue;
  console.error(`Reads have slowed down. Compare with: npm run bench -- lookup --case '${name}'`);
  process.exitCode = 1;
  break;
}
