import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BatchOperation, KeyValueResolver } from '@keyfall/sdk';
import { TestAgent } from '../../../../test/support/agent.ts';
import { patternText, readByGet, readByView } from '../contenders/keyfall.ts';
import { connectTo } from '../stores/store.ts';
import { churn } from '../workload/churn.ts';
import { Replay } from '../workload/replay.ts';
import { standardWorkload } from '../workload/standard.ts';
import type { Entry, Workload } from '../workload/workload.ts';

const KEY_COUNT = 1_000;
const UPDATES_PER_WRITE = 20;
const WRITES_IN_FLIGHT = 25;
/** By then the agent has saved its cache and let go of the snapshot that it shared. */
const SETTLE_MS = 3000;

/** Loaded into the agent, which then answers a signal with its heap plus buffers, as `bytesHeld` counts them. */
const MEMORY_PROBE = `process.on('SIGUSR2', async () => {
  for (let pass = 0; pass < 3; pass++) gc(), await new Promise(setImmediate);
  const { heapUsed, external } = process.memoryUsage();
  console.error('held', heapUsed + external);
});`;

function operationOf(op: 'set' | 'delete', { key, slots, value }: Entry): BatchOperation {
  const pattern = patternText(slots);
  return op === 'set' ? { op, key, pattern, value } : { op, key, pattern };
}

/** An agent, and a service that writes and reads through it. Domain values keep coming and going. */
export class LongRun {
  readonly workload: Workload;
  readonly keyfall: KeyValueResolver;
  private readonly agent: TestAgent;
  private readonly writes: ReturnType<typeof churn>;
  private readonly replays: Replay[];

  static async start(seed: number, url: string): Promise<LongRun> {
    const workload = standardWorkload(seed, KEY_COUNT);
    const nodeArgs = ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(MEMORY_PROBE)}`];
    const agent = new TestAgent({ url, nodeArgs });
    // A wrong answer ends this process at once, and must not leave the agent behind.
    process.on('exit', () => agent.process.child.kill('SIGKILL'));
    const keyfall = await connectTo(await agent.start(), workload.domains);
    await keyfall.batch([...workload.entriesByKey.values()].flat().map((entry) => operationOf('set', entry)));
    return new LongRun(seed, workload, agent, keyfall);
  }

  private constructor(seed: number, workload: Workload, agent: TestAgent, keyfall: KeyValueResolver) {
    this.workload = workload;
    this.agent = agent;
    this.keyfall = keyfall;
    this.writes = churn(seed, workload, true);
    this.replays = [readByGet, readByView].map(
      (readBy) => new Replay(workload.queries, readBy(keyfall, workload.contexts)),
    );
  }

  /** Between the writes it checks reads against a scan, by `get` and through views that it holds throughout. */
  async update(count: number): Promise<void> {
    const nextOperation = () => {
      const { op, entry } = this.writes.next().value;
      return operationOf(op, entry);
    };
    const write = () => this.keyfall.batch(Array.from({ length: UPDATES_PER_WRITE }, nextOperation));
    for (let done = 0; done < count; done += UPDATES_PER_WRITE * WRITES_IN_FLIGHT) {
      await Promise.all(Array.from({ length: WRITES_IN_FLIGHT }, write));
      for (const replay of this.replays) replay.check(this.workload.expected);
    }
    // A reload would hand both sides fresh memory, and so hide a leak.
    if (this.agent.log.split('"Loaded"').length !== 2)
      throw new Error(`The agent reloaded:\n${this.agent.log}`);
    await sleep(SETTLE_MS);
  }

  async bytesHeldByAgent(): Promise<number> {
    const { child } = this.agent.process;
    child.kill('SIGUSR2');
    const [text] = await once(child.stderr, 'data');
    return Number(/^held (\d+)$/m.exec(text)![1]);
  }

  async close(): Promise<void> {
    await this.keyfall.close();
    await this.agent.destroy();
  }
}
