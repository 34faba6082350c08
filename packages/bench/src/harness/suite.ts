/** A contender that is loaded, checked and ready to be measured. It lives in a process of its own. */
export interface Trial {
  /** Takes one round of samples, in the unit of the case. */
  measure(): number[] | Promise<number[]>;
  /** Releases whatever the trial started, such as an agent. */
  close?(): Promise<void>;
}

/** Loads the data and checks the answers, throwing on a wrong one. */
export type Contender = (seed: number) => Trial | Promise<Trial>;

/** `beside` names contenders of the same case; the best of them counts. */
export type Target =
  { beside: string[]; timesFaster: number } | { beside: string[]; timesAsLong?: number } | { below: number };

export interface Case {
  name: string;
  unit: 'ns' | 'bytes';
  contenders: Record<string, Contender>;
  /** By contender. One without a target is only there to be compared with. */
  targets: Record<string, Target>;
}

/** Every process loads every suite, so a suite does no work until a contender is called. */
export interface Suite {
  name: string;
  title: string;
  /** Why the suite cannot run here, if it cannot. */
  skipped?: string;
  cases: Case[];
}
