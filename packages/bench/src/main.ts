import { parseArgs } from 'node:util';
import { caseLines, HEADING, hardware } from './harness/report.ts';
import { runRounds } from './harness/rounds.ts';
import { suites } from './suites/index.ts';
import { REPORTING_SEED } from './workload/random.ts';

const USAGE = `Usage: npm run bench -- [suite...] [options]

${suites.map(({ name, title }) => `  ${name.padEnd(18)}${title}`).join('\n')}

  --case TEXT       Only cases whose name contains TEXT; may be repeated
  --contender TEXT  Only contenders whose name contains TEXT; may be repeated
  --rounds N        Interleaved rounds for each case (default 5)
  --seed N          Seed of the workloads (default ${REPORTING_SEED}; tune on 1)`;

function positiveInteger(option: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${option} takes a whole number from 1, not "${text}".`);
  return Number(text);
}

const passes = (name: string, filters?: string[]) => filters?.some((text) => name.includes(text)) ?? true;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      case: { type: 'string', multiple: true },
      contender: { type: 'string', multiple: true },
      rounds: { type: 'string', default: '5' },
      seed: { type: 'string', default: String(REPORTING_SEED) },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(USAGE);
  const rounds = positiveInteger('rounds', values.rounds);
  const seed = positiveInteger('seed', values.seed);

  const named = positionals.map((wanted) => {
    const suite = suites.find(({ name }) => name === wanted);
    if (!suite) throw new Error(`There is no suite "${wanted}".\n\n${USAGE}`);
    return suite;
  });
  const plan = (named.length > 0 ? named : suites).flatMap((suite) => {
    const runs = suite.cases.flatMap((each) => {
      const assignments = Object.keys(each.contenders)
        .filter((contender) => passes(each.name, values.case) && passes(contender, values.contender))
        .map((contender) => ({ suite: suite.name, case: each.name, contender, seed }));
      return assignments.length > 0 ? [{ each, assignments }] : [];
    });
    return runs.length > 0 ? [{ suite, runs }] : [];
  });
  if (plan.length === 0) throw new Error('Nothing matches --case and --contender. Try a shorter text.');

  console.log(`${hardware()}\nSeed ${seed}, rounds ${rounds}`);
  for (const { suite, runs } of plan) {
    console.log(`\n${suite.name}: ${suite.title}`);
    if (suite.skipped) {
      console.log(`Skipped: ${suite.skipped}`);
      continue;
    }
    console.log(HEADING);
    for (const { each, assignments } of runs) {
      console.log(caseLines(each, await runRounds(assignments, rounds)).join('\n'));
    }
  }
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
