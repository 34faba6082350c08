import { existsSync, readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestAgent } from '../../../../test/support/agent.ts';

/** The monitor sees a stall only between two of its own ticks. */
const TICKS_MS = 20;

/** The longest that this process's event loop stands still during the work. */
export async function longestStallMs(work: () => unknown): Promise<number> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(TICKS_MS);
  await work();
  await sleep(TICKS_MS);
  delays.disable();
  return delays.max / 1e6;
}

/** Its first number is how long the thread has run, in nanoseconds. Only Linux has it. */
const THREAD_TIMES = '/proc/thread-self/schedstat';

export const hasThreadTimes: boolean = existsSync(THREAD_TIMES);

/** The same, but without the time in which the thread waited for a core, or for the collector's other threads. */
export async function longestRunMs(work: () => unknown): Promise<number> {
  const runMs = (): number => Number.parseInt(readFileSync(THREAD_TIMES, 'latin1'), 10) / 1e6;
  let [last, longest] = [runMs(), 0];
  const ticker = setInterval(() => {
    const now = runMs();
    [last, longest] = [now, Math.max(longest, now - last)];
  }, 1);
  await work();
  await sleep(TICKS_MS);
  clearInterval(ticker);
  return longest;
}

const PROBE = `
  import { monitorEventLoopDelay } from 'node:perf_hooks';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    let readings = 0;
    delays.enable();
    process.on('SIGUSR2', () => {
      console.log('reading ' + ++readings + ': ' + [delays.max / 1e6, process.resourceUsage().maxRSS / 1024]);
      delays.reset();
    });
  }`;

/** Node's arguments for an agent that `readProbe` can ask. */
export const PROBE_ARGUMENTS: string[] = ['--import', `data:text/javascript,${encodeURIComponent(PROBE)}`];

/** The agent's longest stall since the last reading, and the most memory that it has ever held. */
export async function readProbe(agent: TestAgent): Promise<{ stallMs: number; peakMiB: number }> {
  const readings = () => [...agent.log.matchAll(/^reading \d+: (.*),(.*)$/gm)];
  const number = readings().length + 1;
  await sleep(TICKS_MS);
  agent.process.child.kill('SIGUSR2');
  await agent.process.printed(`reading ${number}: `);
  await sleep(TICKS_MS);
  const [, stallMs, peakMiB] = readings().at(-1)!;
  return { stallMs: Number(stallMs), peakMiB: Number(peakMiB) };
}
