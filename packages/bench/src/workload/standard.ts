import { Random } from './random.ts';
import { scanner } from './scan.ts';
import { type Context, drawQueries, type Entry, ownCopy, type Slots, type Workload } from './workload.ts';

export interface DomainShape {
  name: string;
  valueCount: number;
  /** The probability that a pattern gives this domain a value. */
  explicit: number;
}

export const EIGHT_DOMAINS: DomainShape[] = [
  { name: 'language', valueCount: 30, explicit: 0.8 },
  { name: 'country', valueCount: 60, explicit: 0.4 },
  { name: 'partner', valueCount: 200, explicit: 0.2 },
  { name: 'group', valueCount: 8, explicit: 0.1 },
  { name: 'device', valueCount: 4, explicit: 0.2 },
  { name: 'plan', valueCount: 5, explicit: 0.2 },
  { name: 'channel', valueCount: 12, explicit: 0.1 },
  { name: 'tenant', valueCount: 500, explicit: 0.1 },
];
export const STANDARD_DOMAINS = EIGHT_DOMAINS.slice(0, 4);

export const KEY_PREFIX = 'settings/';
export const PATTERNS_PER_KEY = 10;
const CONTEXT_COUNT = 1024;

export const keyAt = (keyNumber: number) => `${KEY_PREFIX}area${keyNumber % 100}/item${keyNumber}`;

/** A key's first entry is its default. */
export const valueAt = (keyNumber: number, index = 0) => `v${keyNumber}.${index}`;

function drawValue(random: Random, { name, valueCount }: DomainShape): string {
  return `${name.slice(0, 2)}${random.below(valueCount)}`;
}

export function drawSlots(random: Random, shapes: DomainShape[]): Slots {
  return shapes.map((shape) => (random.fraction() < shape.explicit ? drawValue(random, shape) : null));
}

/** The default, and distinct other patterns. Every value is unique, so a wrong winner cannot pass. */
function drawEntries(random: Random, shapes: DomainShape[], key: string, keyNumber: number): Entry[] {
  const patterns = new Map<string, Slots>();
  const add = (slots: Slots) => patterns.set(slots.join('|'), slots);
  add(shapes.map(() => null));
  while (patterns.size < PATTERNS_PER_KEY) add(drawSlots(random, shapes));
  return Array.from(patterns.values(), (slots, index) => ({ key, slots, value: valueAt(keyNumber, index) }));
}

function drawContext(random: Random, shapes: DomainShape[]): Context {
  return Object.fromEntries(shapes.map((shape) => [shape.name, ownCopy(drawValue(random, shape))]));
}

/** With one seed, a smaller workload's entries are the first of a larger one's. */
export function standardWorkload(seed: number, keyCount: number, shapes = STANDARD_DOMAINS): Workload {
  const random = new Random(seed);
  const domains = shapes.map(({ name }) => name);
  const entriesByKey = new Map<string, Entry[]>();
  for (let keyNumber = 0; keyNumber < keyCount; keyNumber++) {
    const key = keyAt(keyNumber);
    entriesByKey.set(key, drawEntries(random, shapes, key, keyNumber));
  }
  const contexts = Array.from({ length: CONTEXT_COUNT }, () => drawContext(random, shapes));
  const queries = drawQueries(random, entriesByKey.keys(), CONTEXT_COUNT);
  return { domains, entriesByKey, contexts, queries, expected: scanner(domains, entriesByKey, contexts) };
}
