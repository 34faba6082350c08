// Shows that each check can fail, by running a round on a copy of the built product that has a bug put in.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT, temporaryFolder } from '../support/agent.ts';
import type { Guarantee } from './checks.ts';
import type { FaultName } from './faults/index.ts';
import type { Outcome } from './round.ts';

interface Bug {
  breaks: Guarantee;
  what: string;
  fault: FaultName;
  /** Each text must occur in the package's built modules, and is replaced wherever it does. */
  patches: [packageName: 'sdk' | 'agent', text: string, replacement: string][];
}

const BUGS: Bug[] = [
  {
    breaks: 'Durable',
    what: "commits follow the server's synchronous_commit",
    fault: 'crash-after-commits',
    patches: [['agent', "set_config('synchronous_commit', 'on', true)", "''"]],
  },
  {
    breaks: 'Atomic',
    what: "the SDK applies a delta's last change a moment after the others",
    fault: 'terminated-backends',
    patches: [
      [
        'sdk',
        'return this.data.receive(push);',
        `if (push.changes.at(-2)?.json) return this.data.exclusively(async () => {
          this.data.apply({ ...push, changes: push.changes.slice(0, -1) });
          await new Promise((resolve) => setImmediate(resolve));
          this.data.apply({ ...push, changes: push.changes.slice(-1) });
        });
        return this.data.receive(push);`,
      ],
    ],
  },
  {
    breaks: 'Ordered',
    what: "the agent starts a connection's calls in any order",
    fault: 'lost-agent-replies',
    patches: [
      [
        'agent',
        'await this.host.started;',
        'await new Promise((resolve) => setTimeout(resolve, Math.random() * 30));',
      ],
    ],
  },
  {
    breaks: 'Complete',
    what: 'a service that reconnects is not sent what it missed',
    fault: 'kill-in-delta',
    patches: [['agent', 'this.sink.delta(delta);', '']],
  },
  {
    breaks: 'Own writes',
    what: 'the agent answers a write before it has sent the delta',
    fault: 'terminated-backends',
    patches: [
      ['agent', 'follower.reach(head.revision)', 'Promise.resolve()'],
      ['agent', 'follower.hasPassed(head)', 'true'],
      ['agent', 'await subscription?.reach(revision)', 'true'],
    ],
  },
  {
    breaks: 'Own writes',
    what: "a write counts as visible once any history has its revision's number",
    fault: 'failover',
    patches: [
      ['agent', 'follower.hasPassed(head)', 'true'],
      ['agent', 'return follower.gapCount === gapCount;', 'return true;'],
    ],
  },
  {
    breaks: 'Once',
    what: 'a write that is sent again gets a new request id',
    fault: 'lost-database-replies',
    patches: [
      ['agent', 'JSON.stringify(write)', 'JSON.stringify({ ...write, requestId: crypto.randomUUID() })'],
    ],
  },
  {
    breaks: 'Once',
    what: 'a write in doubt is reported as not written',
    fault: 'silent-replies',
    patches: [['sdk', 'if (cause.code === "OUTCOME_UNKNOWN") return cause;', 'return cause;']],
  },
  {
    breaks: 'Available',
    what: 'get returns nothing while the data is stale',
    fault: 'restart',
    patches: [['sdk', 'const hasDefault = arguments.length > 2;', '$& if (this.status === "stale") return;']],
  },
  {
    breaks: 'Available',
    what: 'a write waits for a silent agent past its deadline',
    fault: 'sigstop',
    patches: [['sdk', 'this.timeOut(call), deadline - performance.now()', 'this.timeOut(call), 1e5']],
  },
  {
    breaks: 'Honest',
    what: "the agent's heartbeat passes for a confirmation by the database",
    fault: 'silent-network',
    patches: [['agent', 'source?.confirmedAt ? toHostTime(source.confirmedAt) : void 0', 'Date.now()']],
  },
  {
    breaks: 'Punctual',
    what: "a service expires entries by its host's clock, if that is ahead",
    fault: 'wrong-host-clocks',
    patches: [
      [
        'sdk',
        'return Math.floor(steadyNow() + this.offsetMs);',
        'return Math.max(Date.now(), Math.floor(steadyNow() + this.offsetMs));',
      ],
    ],
  },
  {
    breaks: 'Punctual',
    what: 'a service keeps an entry until its row is deleted',
    fault: 'database-clock-steps',
    patches: [['sdk', 'return Math.floor(steadyNow() + this.offsetMs);', 'return 1;']],
  },
  {
    breaks: 'Complete',
    what: 'HTTP resolves as if no domain had a value',
    fault: 'stale-socket',
    patches: [['agent', 'resolver[name] = query[parameter];', '']],
  },
];

/** The workspace's links are relative, so in the copy they lead to the copied packages. */
function copyProduct(): string {
  const copy = temporaryFolder();
  const filter = (path: string) => !['.pnpm', 'src'].includes(basename(path));
  for (const part of [
    'package.json',
    'node_modules',
    'packages/sdk',
    'packages/agent',
    'test/dist',
    'test/support',
  ])
    cpSync(join(ROOT, part), join(copy, part), { recursive: true, verbatimSymlinks: true, filter });
  symlinkSync(join(ROOT, 'node_modules/.pnpm'), join(copy, 'node_modules/.pnpm'));
  return copy;
}

function patch(copy: string, [packageName, text, replacement]: Bug['patches'][number]): void {
  const folder = join(copy, 'packages', packageName, 'dist');
  let isFound = false;
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.js'))) {
    const source = readFileSync(join(folder, name), 'utf8');
    isFound ||= source.includes(text);
    writeFileSync(join(folder, name), source.replaceAll(text, replacement));
  }
  if (!isFound) throw new Error(`The built ${packageName} does not have "${text}". Update the patch.`);
}

async function playWith(bug: Bug, seed: string): Promise<Outcome> {
  const copy = copyProduct();
  try {
    for (const each of bug.patches) patch(copy, each);
    const child = fork(join(copy, 'test/dist/soak.js'), ['--fault', bug.fault, '--seed', seed], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    let outcome: Outcome | undefined;
    child.on('message', (message: Outcome) => {
      outcome = message;
    });
    await once(child, 'close');
    if (!outcome) throw new Error(`The round of ${bug.fault} ended without an outcome.`);
    return outcome;
  } finally {
    rmSync(copy, { recursive: true });
  }
}

/** Resolves to whether every bug of these faults' rounds failed its own check and no other. */
export async function sabotage(seed: string, faults: FaultName[]): Promise<boolean> {
  const bugs = BUGS.filter(({ fault }) => faults.includes(fault));
  let caught = 0;
  for (const bug of bugs) {
    const { violations, mishaps } = await playWith(bug, seed);
    const isCaught = Object.keys(violations).join() === bug.breaks && mishaps.length === 0;
    if (isCaught) caught++;
    console.log(`${isCaught ? 'ok  ' : 'FAIL'} ${bug.breaks}: ${bug.what} (${bug.fault})`);
    for (const [name, [first]] of Object.entries(violations))
      console.log(`     ${name}: ${first.slice(0, 120)}`);
    for (const mishap of mishaps) console.log(`     ${mishap}`);
  }
  console.log(`${caught} of ${bugs.length} bugs failed exactly their own check, with seed ${seed}.`);
  return caught > 0 && caught === bugs.length;
}
