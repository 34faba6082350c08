import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { hasFaketime } from '../support/clock.ts';
import { FAULT_NAMES, FAULTS, type FaultName } from './faults/index.ts';
import { hasPgBouncer } from './pgbouncer.ts';
import { Random } from './random.ts';
import { Clusters, LANES, type Outcome, repeatCommand } from './round.ts';
import { sabotage } from './sabotage.ts';

const USAGE = `Usage:
  npm run soak -- --minutes N [--seed S] [--fault NAME]   rounds of random faults, or of one
  npm run soak -- --fault NAME [--seed S]                 one round
  npm run soak -- --sabotage [--seed S] [--fault NAME]    break each guarantee, and expect its check to fail
Faults: ${FAULT_NAMES.join(', ')}`;

function refuse(problem: string): never {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  try {
    const text = { type: 'string' } as const;
    return parseArgs({ options: { minutes: text, seed: text, fault: text, sabotage: { type: 'boolean' } } })
      .values;
  } catch (error) {
    return refuse(error.message);
  }
}

/** Prints a round's outcome, and returns whether it passed. */
function report(fault: FaultName, seed: string, outcome: Outcome): boolean {
  const { violations, mishaps, acknowledged, failed, samples, logs } = outcome;
  const broken = Object.entries(violations).flatMap(([name, found]) =>
    found.map((text) => `${name}: ${text}`),
  );
  const problems = [...broken, ...mishaps];
  const counts = `${acknowledged} writes, ${failed} failed writes, ${samples} samples`;
  console.log(`${problems.length > 0 ? 'FAIL' : 'ok  '} ${fault}, seed ${seed}: ${counts}`);
  if (problems.length === 0) return true;
  const agents = logs.map((log, index) => `Agent ${index}:\n${log}`);
  console.log([...problems, ...agents, repeatCommand(fault, seed)].join('\n'));
  return false;
}

async function soak(
  clusters: Clusters,
  faults: FaultName[],
  minutes: number,
  seed: string,
): Promise<boolean> {
  const end = Date.now() + minutes * 60_000;
  const random = new Random(seed);
  const tally = Object.fromEntries(
    faults.map((name) => [name, { rounds: 0, failures: 0, writes: 0, samples: 0 }]),
  );
  const repeats: string[] = [];
  let deck: FaultName[] = [];
  let rounds = 0;
  const lane = async () => {
    do {
      // Every fault has its turn before any has another.
      if (deck.length === 0) deck = random.shuffle(faults);
      const [fault, roundSeed] = [deck.pop(), `${seed}.${++rounds}`];
      const outcome = await clusters.play(fault, roundSeed);
      tally[fault].rounds++;
      tally[fault].writes += outcome.acknowledged;
      tally[fault].samples += outcome.samples;
      if (report(fault, roundSeed, outcome)) continue;
      tally[fault].failures++;
      repeats.push(repeatCommand(fault, roundSeed));
    } while (Date.now() < end);
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  console.table(tally);
  console.log(
    [`${rounds} rounds with seed ${seed}, of which ${repeats.length} failed.`, ...repeats].join('\n'),
  );
  return repeats.length === 0;
}

async function main(): Promise<boolean> {
  const { minutes, fault, seed = String(randomInt(1e9)), ...options } = readOptions();
  if (!options.sabotage && minutes === undefined && fault === undefined) refuse('Say what to run.');
  if (minutes !== undefined && !(Number(minutes) > 0)) refuse('--minutes takes a number above 0.');
  const faults = FAULT_NAMES.filter((name) => name === (fault ?? name));
  if (faults.length === 0) refuse(`There is no fault "${fault}".`);
  if (!hasPgBouncer && faults.some((name) => FAULTS[name].isPooled))
    refuse('PgBouncer was not found. Install it, or name a fault that does without.');
  if (!hasFaketime && faults.some((name) => FAULTS[name].stepsDatabaseClock))
    refuse('libfaketime was not found. Install it, or name a fault that does without.');
  if (options.sabotage) return sabotage(seed, faults);

  const clusters = new Clusters();
  try {
    if (minutes !== undefined) return await soak(clusters, faults, Number(minutes), seed);
    const outcome = await clusters.play(faults[0], seed);
    // The sabotage command runs this in a child, and listens.
    process.send?.(outcome);
    return report(faults[0], seed, outcome);
  } finally {
    await clusters.destroy();
  }
}

process.exitCode = (await main()) ? 0 : 1;
