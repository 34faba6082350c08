// One contender's process. Any error goes uncaught, which ends the process and so fails the run.
import { collectGarbage } from './harness/heap.ts';
import type { Assignment } from './harness/rounds.ts';
import { suites } from './suites/index.ts';

const assignment: Assignment = JSON.parse(process.argv[2]!);
const { cases } = suites.find(({ name }) => name === assignment.suite)!;
const { contenders } = cases.find(({ name }) => name === assignment.case)!;

const trial = await contenders[assignment.contender]!(assignment.seed, assignment.shared as never);
collectGarbage();

process.on('message', async () => process.send!(await trial.measure()));
process.on('disconnect', () => trial.close?.());
// Another contender's failure may have ended the run meanwhile. The callback keeps a failed send quiet.
if (process.connected) process.send!('ready', () => {});
else await trial.close?.();
