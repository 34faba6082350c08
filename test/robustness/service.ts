import { connect } from '@keyfall/sdk';
import { stateOf } from './history.ts';
import type { Random } from './random.ts';
import {
  addressOf,
  DOMAINS,
  type HookCall,
  KEYS,
  NAMESPACE,
  type Reader,
  type Sample,
  TENANTS,
} from './records.ts';

const SAMPLE_EVERY_MS = 100;

/** One SDK instance, which records all that it sees: on a timer, in each hook and at each change of status. */
export class Service implements Reader {
  readonly name: string;
  readonly samples: Sample[] = [];
  readonly hookCalls: HookCall[] = [];
  readonly statuses: string[] = [];
  /** The reason that it gave each time it was seen stale. */
  readonly reasons: string[] = [];
  readonly resolver: Awaited<ReturnType<typeof connect>>;
  readonly timeoutMs: number;
  private readonly random: Random;
  private readonly stops: (() => void)[];

  static async connect(name: string, socket: string, timeoutMs: number, random: Random): Promise<Service> {
    const options = { namespace: NAMESPACE, domains: DOMAINS, socket, timeoutMs, onError() {} };
    return new Service(name, await connect(options), timeoutMs, random);
  }

  private constructor(name: string, resolver: Service['resolver'], timeoutMs: number, random: Random) {
    this.name = name;
    this.resolver = resolver;
    this.timeoutMs = timeoutMs;
    this.random = random;
    this.statuses.push(this.sample().status);
    const record =
      (isDelete: boolean) =>
      (entries, { revision }) => {
        const changes = entries.map((entry) => ({
          address: addressOf(entry),
          before: entry.previous,
          after: isDelete ? undefined : entry.value,
        }));
        this.hookCalls.push({ revision, changes });
        this.sample();
      };
    const timer = setInterval(() => this.sample(), SAMPLE_EVERY_MS);
    this.stops = [
      () => clearInterval(timer),
      resolver.registerHook({
        path: '*',
        onCreate: record(false),
        onUpdate: record(false),
        onDelete: record(true),
      }),
      resolver.on('status', (status) => {
        this.statuses.push(status);
        this.sample();
      }),
    ];
  }

  sample(): Sample {
    const { resolver, random } = this;
    const at = Date.now();
    const { status, confirmedAt, reason } = resolver.health();
    const lookup: Sample['lookup'] = {
      key: random.pick(KEYS),
      tenant: random.pick(TENANTS),
      answer: undefined,
    };
    try {
      lookup.answer = resolver.get(lookup.key, { tenant: lookup.tenant });
    } catch (error) {
      lookup.answer = error;
    }
    const state = stateOf(resolver.fetch('*'));
    const sample = {
      at,
      revision: resolver.revision,
      status,
      confirmedAt: Number(confirmedAt ?? 0),
      state,
      lookup,
    };
    this.samples.push(sample);
    if (reason) this.reasons.push(reason);
    return sample;
  }

  /** Takes a last sample, and records no more. */
  finish(): void {
    this.sample();
    for (const stop of this.stops) stop();
  }
}
