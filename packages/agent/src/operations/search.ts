import { EVERY_KEY, formatPattern, type Replica, type Steps } from '@keyfall/sdk/internal';

const KEYS_PER_STEP = 64;
const SAMPLES = 3;
const SAMPLE_CHARACTERS = 160;
const CHARACTERS_BEFORE_MATCH = 24;

/** The start of an entry's value, or the part that a search found. */
export interface Sample {
  pattern: string;
  changeSet?: string | undefined;
  text: string;
}

export interface KeySummary {
  key: string;
  entries: number;
  default?: string | undefined;
  /** A few of its other entries, those that a search found first. */
  samples: Sample[];
}

/** Visits every key in order. The replica may change between steps, so each resumes by the key's text. */
export function* visitKeys(replica: Replica, visit: (key: string, keyId: number) => void): Steps<void> {
  let last: string | undefined;
  for (let left = 0; left === 0; yield) {
    left = KEYS_PER_STEP;
    const take = (key: string, keyId: number): boolean => {
      visit(key, keyId);
      last = key;
      return --left > 0;
    };
    replica.scanKeys(EVERY_KEY, take, last);
  }
}

export function firstKeys(replica: Replica, count: number): string[] {
  const keys: string[] = [];
  replica.scanKeys(EVERY_KEY, (key) => keys.push(key) < count);
  return keys;
}

/** Finds the text as it is, in any case. */
export function matcherOf(text: string): RegExp | undefined {
  return text === '' ? undefined : new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'iu');
}

/** The keys that match, or have a value that does. */
export function* searchKeys(
  replica: Replica,
  matcher: RegExp | undefined,
  among?: ReadonlySet<string>,
): Steps<string[]> {
  const keys: string[] = [];
  const hasMatch = (keyId: number): boolean =>
    replica.entriesOf(keyId).some((entry) => matcher!.test(textOf(replica, entry)));
  yield* visitKeys(replica, (key, keyId) => {
    if (among && !among.has(key)) return;
    if (!matcher || matcher.test(key) || hasMatch(keyId)) keys.push(key);
  });
  return keys;
}

export function* summarizeKeys(
  replica: Replica,
  keys: readonly string[],
  matcher: RegExp | undefined,
): Steps<KeySummary[]> {
  const summaries: KeySummary[] = [];
  for (const key of keys) {
    const entries = replica.entriesOf(replica.keys.find(key));
    const fallback = replica.find({ key, slots: {} });
    const others = entries.filter((entry) => entry !== fallback);
    const found = matcher ? others.filter((entry) => matcher.test(textOf(replica, entry))) : [];
    const samples = (found.length > 0 ? found : others).slice(0, SAMPLES).map((entry) => {
      const { slots, changeSet } = replica.addressOf(entry, key);
      const text = excerpt(textOf(replica, entry), matcher);
      return { pattern: formatPattern(slots, replica.domains), changeSet, text };
    });
    const text = fallback === 0 ? undefined : excerpt(textOf(replica, fallback), matcher);
    summaries.push({ key, entries: entries.length, default: text, samples });
    yield;
  }
  return summaries;
}

/** A string as it reads, and any other value as JSON. Unlike `valueAt`, it leaves nothing decoded behind. */
function textOf({ records }: Replica, entry: number): string {
  const json = records.jsonOf(entry);
  if (!json.startsWith('"')) return json;
  return json.includes('\\') ? JSON.parse(json) : json.slice(1, -1);
}

function excerpt(text: string, matcher: RegExp | undefined): string {
  const start = matcher ? Math.max(0, text.search(matcher) - CHARACTERS_BEFORE_MATCH) : 0;
  const end = start + SAMPLE_CHARACTERS;
  return `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
}
