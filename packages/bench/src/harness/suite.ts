/** A contender that is loaded, checked and ready to be measured. It lives in a process of its own. */
export interface Trial {
  /** Takes one round of samples, in the unit of the case. */
  measure(): number[] | Promise<number[]>;
  /** Releases whatever the trial started, such as an agent. */
  close?(): Promise<void>;
}

/** Loads the data and checks the answers, throwing on a wrong one. */
export type Contender<Shared = unknown> = (seed: number, shared: Shared) => Trial | Promise<Trial>;

/** `beside` names contenders of the same case; the best of them counts. */
export type Target =
  { beside: string[]; timesFaster: number } | { beside: string[]; timesAsLong?: number } | { below: number };

export interface Case<Shared = unknown> {
  name: string;
  unit: 'ns' | 'ms' | 'bytes' | 'MiB';
  /** For work that is slow, or that users do once: at most this many rounds, and none to warm up. */
  coldRounds?: number;
  contenders: Record<string, Contender<Shared>>;
  /** By contender. One without a target is only there to be compared with. */
  targets: Record<string, Target>;
}

/** What a suite starts once for all of its cases. `shared` reaches each contender as JSON. */
export interface Fixture<Shared> {
  shared: Shared;
  close(): Promise<void>;
}

/** Every process loads every suite, so a suite does no work until a contender is called. */
export interface Suite<Shared = unknown> {
  name: string;
  title: string;
  /** Why the suite cannot run here, if it cannot. */
  skipped?: string;
  open?(seed: number, entries: number): Promise<Fixture<Shared>>;
  /** `growth` prints one line for each case, whose contenders are `SMALL`, `MEDIUM` and `LARGE`. */
  layout?: 'growth';
  cases: Case<Shared>[];
}

/** A suite as the harness sees it, which passes on what is shared without looking inside. */
export type AnySuite = Omit<Suite, 'cases'> & { cases: Case<never>[] };
