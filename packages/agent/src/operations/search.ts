import { EVERY_KEY, formatPattern, type Replica, type Steps } from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { Pace } from '../system/pace.ts';
import { keyGroup } from './listings.ts';
import { visitEntries } from './scans.ts';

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

/** Finds a key's entries in any replica, and quickly in the one that its id came from. */
export type KeyEntries = (replica: Replica) => number[];

/** Runs some steps for every key, in order. The namespace may change between steps. */
export function* forEachKey(
  namespace: Namespace,
  visit: (key: string, entries: KeyEntries, pace: Pace) => Steps<void> | undefined,
): Steps<void> {
  const pace = new Pace();
  for (let last: string | undefined; ; yield) {
    const { state } = namespace;
    const keys: [key: string, keyId: number][] = [];
    namespace.replica.scanKeys(EVERY_KEY, (key, keyId) => keys.push([key, keyId]) < KEYS_PER_STEP, last);
    if (keys.length === 0) return;
    for (const [key, keyId] of keys) {
      const entries: KeyEntries = (replica) =>
        replica.entriesOf(state === namespace.state ? keyId : replica.keys.peek(key));
      const steps = visit(key, entries, pace);
      if (steps) yield* steps;
      last = key;
    }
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
  namespace: Namespace,
  matcher: RegExp | undefined,
  among?: ReadonlySet<string>,
): Steps<string[]> {
  const keys: string[] = [];
  yield* forEachKey(namespace, (key, entries, pace) => {
    if (among && !among.has(key)) return undefined;
    if (!matcher || matcher.test(key)) return void keys.push(key);
    const searchOn = (replica: Replica, entry: number): boolean => {
      const isMatch = matcher.test(textOf(replica, entry));
      if (isMatch) keys.push(key);
      return !isMatch;
    };
    return visitEntries(namespace, entries, searchOn, pace);
  });
  return keys;
}

export function* summarizeKeys(
  namespace: Namespace,
  keys: readonly string[],
  matcher: RegExp | undefined,
): Steps<KeySummary[]> {
  const summaries: KeySummary[] = [];
  for (const key of keys) {
    const { replica } = namespace;
    const fallback = replica.find({ key, slots: {} });
    const text = fallback === 0 ? undefined : excerpt(textOf(replica, fallback), matcher);
    const entries = keyGroup(key).sizeIn(replica);
    summaries.push({ key, entries, default: text, samples: yield* samplesOf(namespace, key, matcher) });
    yield;
  }
  return summaries;
}

function* samplesOf(namespace: Namespace, key: string, matcher: RegExp | undefined): Steps<Sample[]> {
  const found: Sample[] = [];
  const others: Sample[] = [];
  yield* visitEntries(namespace, keyGroup(key).entriesIn, (replica, entry) => {
    if (replica.records.pathOf(entry).length === 0) return true;
    const text = textOf(replica, entry);
    const samples = !matcher || matcher.test(text) ? found : others;
    if (samples.length < SAMPLES) {
      const { slots, changeSet } = replica.addressOf(entry, key);
      samples.push({
        pattern: formatPattern(slots, replica.domains),
        changeSet,
        text: excerpt(text, matcher),
      });
    }
    return found.length < SAMPLES;
  });
  return found.length > 0 ? found : others;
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
  // A slice of a string would keep the whole value in memory. UTF-8 also mends a pair that the cut has split.
  const part = Buffer.from(text.slice(start, end)).toString();
  return `${start > 0 ? '…' : ''}${part}${end < text.length ? '…' : ''}`;
}
