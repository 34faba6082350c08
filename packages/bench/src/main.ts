import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { barChart, type ChartGroup } from './harness/chart.ts';
import { caseLines, growthHeading, growthLines, HEADING, hardware, median } from './harness/report.ts';
import { type Assignment, runRounds } from './harness/rounds.ts';
import type { AnySuite, Case } from './harness/suite.ts';
import { LEAST_LARGE_ENTRIES, sizesUpTo } from './stores/sizes.ts';
import { readSuites, suites } from './suites/index.ts';
import { REPORTING_SEED } from './workload/random.ts';

const USAGE = `Usage: npm run bench -- [suite...] [options]

${suites.map(({ name, title }) => `  ${name.padEnd(18)}${title}`).join('\n')}
  all               Every suite. With none named: ${readSuites.map(({ name }) => name).join(', ')}

  --case TEXT       Only cases whose name contains TEXT; may be repeated
  --chart FILE      Also draws the lookup suite's results, as SVG
  --contender TEXT  Only contenders whose name contains TEXT; may be repeated
  --entries N       The large size in the suites that use Postgres (default 1000000)
  --rounds N        Interleaved rounds for each case (default 5)
  --seed N          Seed of the workloads (default ${REPORTING_SEED}; tune on 1)`;

function positiveInteger(option: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${option} takes a whole number from 1, not "${text}".`);
  return Number(text);
}

const passes = (name: string, filters?: string[]) => filters?.some((text) => name.includes(text)) ?? true;

interface Settings {
  seed: number;
  entries: number;
  rounds: number;
}

interface Run {
  each: Case<never>;
  assignments: Assignment[];
}

async function runSuite(
  suite: AnySuite,
  runs: Run[],
  { seed, entries, rounds }: Settings,
): Promise<ChartGroup[]> {
  const groups: ChartGroup[] = [];
  const isGrowth = suite.layout === 'growth';
  const fixture = await suite.open?.(seed, entries);
  try {
    console.log(isGrowth ? growthHeading(Object.values(sizesUpTo(entries))) : HEADING);
    for (const { each, assignments } of runs) {
      const measured = await runRounds(
        assignments.map((assignment) => ({ ...assignment, shared: fixture?.shared })),
        Math.min(rounds, each.coldRounds ?? rounds),
        { warmUp: each.coldRounds === undefined },
      );
      console.log((isGrowth ? growthLines : caseLines)(each, measured).join('\n'));
      groups.push({
        title: each.name,
        times: new Map([...measured].map(([name, samples]) => [name, median(samples.map(median))])),
      });
    }
  } finally {
    await fixture?.close();
  }
  return groups;
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      case: { type: 'string', multiple: true },
      chart: { type: 'string' },
      contender: { type: 'string', multiple: true },
      entries: { type: 'string', default: '1000000' },
      rounds: { type: 'string', default: '5' },
      seed: { type: 'string', default: String(REPORTING_SEED) },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(USAGE);
  const rounds = positiveInteger('rounds', values.rounds);
  const seed = positiveInteger('seed', values.seed);
  const entries = positiveInteger('entries', values.entries);
  if (entries < LEAST_LARGE_ENTRIES || entries % 1000 !== 0) {
    throw new Error(`--entries takes a multiple of 1000 from ${LEAST_LARGE_ENTRIES}, not ${entries}.`);
  }

  const named = positionals.flatMap((wanted) => {
    if (wanted === 'all') return suites;
    const suite = suites.find(({ name }) => name === wanted);
    if (!suite) throw new Error(`There is no suite "${wanted}".\n\n${USAGE}`);
    return suite;
  });
  const plan = (named.length > 0 ? [...new Set(named)] : readSuites).flatMap((suite) => {
    const runs = suite.cases.flatMap((each) => {
      const assignments = Object.keys(each.contenders)
        .filter((contender) => passes(each.name, values.case) && passes(contender, values.contender))
        .map((contender) => ({ suite: suite.name, case: each.name, contender, seed }));
      return assignments.length > 0 ? [{ each, assignments }] : [];
    });
    return runs.length > 0 ? [{ suite, runs }] : [];
  });
  if (plan.length === 0) throw new Error('Nothing matches --case and --contender. Try a shorter text.');

  const sized = plan.some(({ suite }) => suite.open) ? `, large size ${entries.toLocaleString('en')}` : '';
  console.log(`${hardware()}\nSeed ${seed}, rounds ${rounds}${sized}`);
  for (const { suite, runs } of plan) {
    console.log(`\n${suite.name}: ${suite.title}`);
    if (suite.skipped) console.log(`Skipped: ${suite.skipped}`);
    const groups = suite.skipped ? [] : await runSuite(suite, runs, { seed, entries, rounds });
    if (values.chart && suite.name === 'lookup') writeFileSync(values.chart, barChart(groups));
  }
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
