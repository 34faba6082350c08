// What writers and readers saw during a round. Times are milliseconds since the epoch.

export const NAMESPACE = 'robust';
export const DOMAINS = [{ name: 'tenant' }];
export const KEYS = ['a', 'b', 'c', 'd', 'e', 'f'];
export const TENANTS = ['acme', 'zenith'];

/** A key and a pattern, such as `a acme` or `a *`. */
export type Address = string;

export const addressOf = ({ key, pattern }): Address => `${key} ${pattern}`;

export function partsOf(address: Address) {
  const [key, pattern] = address.split(' ');
  return { key, pattern };
}

export const ADDRESSES = KEYS.flatMap((key) =>
  ['*', ...TENANTS].map((pattern) => addressOf({ key, pattern })),
);

/** No value is written twice, so each one names its write. */
export type State = Map<Address, { value: string; version: string }>;

export interface Write {
  /** Also its message in the history. */
  id: string;
  writer: string;
  /** What it asks for. No value means a delete. */
  edits: Map<Address, string | undefined>;
  /** The version that its only entry must have had, or null for none. */
  condition?: string | null;
  endedAt?: number;
  /** Set if it was acknowledged. */
  revision?: number;
  error?: { code: string; message: string };
  /** It was still unanswered well after its deadline. */
  isOverdue?: boolean;
  /** What its writer read straight after the acknowledgement. */
  readBack?: Sample;
}

export interface Sample {
  at: number;
  revision: number;
  status: string;
  confirmedAt: number;
  state: State;
  /** One `get`, and what it returned or threw. */
  lookup: { key: string; tenant: string; answer: unknown };
}

export interface HookCall {
  revision: number;
  changes: { address: Address; before: string | undefined; after: string | undefined }[];
}

export interface Reader {
  name: string;
  /** The first is from the moment that its hook was registered. */
  samples: Sample[];
  hookCalls: HookCall[];
  /** Its status at the start, and then each status event. */
  statuses: string[];
}

/** What one agent answered over HTTP, once the writers had stopped. */
export interface HttpView {
  name: string;
  state: State;
  lookups: Sample['lookup'][];
}

export interface Records {
  /** In the order of the calls. */
  writes: Write[];
  readers: Reader[];
  httpViews: HttpView[];
}
