import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';

/** What one process is to load. */
export interface Assignment {
  suite: string;
  case: string;
  contender: string;
  seed: number;
  shared?: unknown;
}

/** By contender: the samples of each round. */
export type Rounds = Map<string, number[][]>;

class ContenderProcess {
  readonly ready: Promise<unknown>;
  readonly rounds: number[][] = [];
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown[]>;

  constructor(readonly assignment: Assignment) {
    // The bundler puts every entry and chunk in one folder.
    this.child = fork(new URL('./worker.js', import.meta.url), [JSON.stringify(assignment)], {
      // Node's own flags pass through, so `node --cpu-prof main.js` profiles the contenders.
      execArgv: ['--expose-gc', '--max-old-space-size=8192', ...process.execArgv],
      env: { ...process.env, NODE_ENV: 'production' },
    });
    this.exited = once(this.child, 'exit');
    this.ready = this.reply();
  }

  async measure(): Promise<number[]> {
    this.child.send('measure');
    return (await this.reply()) as number[];
  }

  async close(): Promise<void> {
    if (this.child.connected) this.child.disconnect();
    await this.exited;
  }

  private async reply(): Promise<unknown> {
    const failed = this.exited.then(([code, signal]) => {
      const { suite, case: name, contender } = this.assignment;
      throw new Error(`${contender} failed in ${suite}, ${name} (exit ${signal ?? code}).`);
    });
    const [message] = await Promise.race([once(this.child, 'message'), failed]);
    return message;
  }
}

/** Loads each contender in its own process, then measures them one at a time, in turn. */
export async function runRounds(
  assignments: Assignment[],
  count: number,
  { warmUp = true } = {},
): Promise<Rounds> {
  const processes = assignments.map((assignment) => new ContenderProcess(assignment));
  try {
    await Promise.all(processes.map(({ ready }) => ready));
    // A discarded round lets the optimising compiler finish.
    if (warmUp) for (const each of processes) await each.measure();
    for (let round = 0; round < count; round++) {
      // Rotated, so that nobody always goes first.
      for (let turn = 0; turn < processes.length; turn++) {
        const each = processes[(round + turn) % processes.length]!;
        each.rounds.push(await each.measure());
      }
    }
    return new Map(processes.map(({ assignment, rounds }) => [assignment.contender, rounds]));
  } finally {
    await Promise.all(processes.map((each) => each.close()));
  }
}
