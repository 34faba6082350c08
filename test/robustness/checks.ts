// One check for each guarantee of docs/guarantees.md. Each yields a sentence for every violation.
import { scan } from '../support/model.ts';
import { type ExpiryEvidence, expiresOnTime } from './expiry.ts';
import { revisionOf, type Timeline } from './history.ts';
import {
  DOMAINS,
  partsOf,
  type Reader,
  type Records,
  type Sample,
  type State,
  type Write,
} from './records.ts';

export interface Evidence extends Records {
  /** Oldest first. */
  timelines: Timeline[];
  /** Whether the fault may make a reader take a snapshot in place of deltas. */
  hasGaps: boolean;
  leases: ExpiryEvidence;
}

const FRESH_FOR_MS = 5000;

const acknowledged = (writes: Write[]) => writes.filter(({ revision }) => revision !== undefined);
const valuesOf = (state: State) => new Map([...state].map(([address, { value }]) => [address, value]));
const show = (entries: Map<string, unknown>) => JSON.stringify([...entries].sort());

function isSame<Item>(
  a: Map<string, Item> | undefined,
  b: Map<string, Item>,
  textOf: (item: Item) => string,
) {
  if (a?.size !== b.size) return false;
  for (const [address, item] of a)
    if (!b.has(address) || textOf(b.get(address)) !== textOf(item)) return false;
  return true;
}

const sameState = (a: State | undefined, b: State) => isSame(a, b, ({ version, value }) => version + value);
const hasValues = (state: State, values: Map<string, string>) => isSame(valuesOf(state), values, String);

function expectedAnswer(state: State, lookup: Sample['lookup']): unknown {
  const entries = [...state].map(([address, { value }]) => {
    const { key, pattern } = partsOf(address);
    return { key, value, slots: pattern === '*' ? {} : { tenant: pattern } };
  });
  return scan(DOMAINS, entries, lookup.key, { values: { tenant: lookup.tenant } })?.value;
}

/** Whether the revision that a write was acknowledged with has all that it asked for. */
function holds(timeline: Timeline, { revision, edits }: Write): boolean {
  const state = timeline.revisions[revision]?.state;
  return state !== undefined && [...edits].every(([address, value]) => state.get(address)?.value === value);
}

function matching(timelines: Timeline[], { revision, state }: Sample): Timeline[] {
  return timelines.filter(({ revisions }) => sameState(revisions[revision]?.state, state));
}

/** A sample that matches no timeline fails Atomic or Complete. The other checks try it against each. */
function placesOf(timelines: Timeline[], sample: Sample): Timeline[] {
  const found = matching(timelines, sample);
  return found.length > 0 ? found : timelines;
}

/** A transaction of which a sample shows one change and lacks another. */
function tornRevision(timelines: Timeline[], { state, revision: claimed }: Sample): number | undefined {
  for (const { version } of state.values()) {
    const revision = revisionOf(version);
    const { revisions } = timelines.findLast((each) => each.revisions[revision]?.version === version) ?? {};
    const isAsNew = (address: string) =>
      state.has(address)
        ? revisionOf(state.get(address).version) >= revision
        : timelines.some((each) =>
            each.revisions
              .slice(revision, Math.max(revision, claimed) + 1)
              .some((later) => !later.state.has(address)),
          );
    if (revisions && ![...revisions[revision].changes.keys()].every(isAsNew)) return revision;
  }
  return undefined;
}

function* durable({ writes, timelines }: Evidence) {
  for (const write of acknowledged(writes)) {
    const isExcused = timelines.some((each) => write.revision > each.keptUpTo && holds(each, write));
    if (!isExcused && !holds(timelines.at(-1), write))
      yield `${write.id} was acknowledged as revision ${write.revision}, which does not hold it.`;
  }
}

function* atomic({ readers, writes, timelines }: Evidence) {
  for (const { name, samples } of readers) {
    for (const sample of samples.filter((each) => matching(timelines, each).length === 0)) {
      const torn = tornRevision(timelines, sample);
      if (torn !== undefined) yield `${name} saw a part of revision ${torn}: ${show(sample.state)}`;
    }
  }
  // A condition and its write are one step.
  for (const write of acknowledged(writes).filter(({ condition }) => condition !== undefined)) {
    const [address] = write.edits.keys();
    for (const { revisions } of timelines.filter((each) => holds(each, write))) {
      const replaced = revisions[write.revision - 1].state.get(address)?.version ?? null;
      if (replaced !== write.condition)
        yield `${write.id} expected version ${write.condition} of "${address}", and replaced ${replaced}.`;
    }
  }
}

function* ordered({ readers, writes, timelines }: Evidence) {
  for (const { name, samples } of readers) {
    const eras = samples.map((sample) => placesOf(timelines, sample).map((each) => timelines.indexOf(each)));
    for (let at = 1; at < samples.length; at++) {
      const [before, after] = [samples[at - 1].revision, samples[at].revision];
      const newest = Math.max(...eras[at]);
      if (newest < Math.min(...eras[at - 1]))
        yield `${name} returned to a lost history at revision ${after}.`;
      else if (after < before && eras[at - 1].includes(newest))
        yield `${name} went back from revision ${before} to ${after}.`;
    }
  }
  for (const timeline of timelines) {
    const latestByWriter = new Map<string, number>();
    for (const { id, writer } of writes) {
      const [applied] = timeline.revisionsBy(id);
      if (!applied) continue;
      if (applied.revision < latestByWriter.get(writer))
        yield `${id} overtook an earlier call of its writer.`;
      latestByWriter.set(writer, applied.revision);
    }
  }
}

function* complete({ readers, httpViews, timelines, hasGaps }: Evidence) {
  const { head, table } = timelines.at(-1);
  if (!sameState(head.state, table)) yield `The log does not add up to the table: ${show(table)}`;
  for (const { name, state, lookups } of httpViews) {
    if (!sameState(head.state, state)) yield `${name} listed other entries than the head's: ${show(state)}`;
    for (const lookup of lookups.filter((each) => each.answer !== expectedAnswer(head.state, each)))
      yield `${name} resolved ${lookup.key} for ${lookup.tenant} to ${lookup.answer}.`;
  }
  for (const reader of readers) {
    for (const sample of reader.samples) {
      if (matching(timelines, sample).length === 0 && tornRevision(timelines, sample) === undefined)
        yield `${reader.name} held data that is not revision ${sample.revision}: ${show(sample.state)}`;
    }
    const { revision, status, state } = reader.samples.at(-1);
    if (revision !== head.revision || status !== 'live' || !sameState(state, head.state))
      yield `${reader.name} ended ${status} at revision ${revision}, and not with the data of ${head.revision}.`;
    yield* completeHooks(reader, timelines, hasGaps);
  }
}

/** A copy kept by the hooks alone must pass through the states of the history, and leave none out. */
function* completeHooks({ name, samples, hookCalls }: Reader, timelines: Timeline[], hasGaps: boolean) {
  const copy = valuesOf(samples[0].state);
  let previous = samples[0].revision;
  for (const [index, { revision, changes }] of hookCalls.entries()) {
    for (const { address, before, after } of changes) {
      if (copy.get(address) !== before || before === after)
        yield `${name}'s hook was told that "${address}" went from ${before} to ${after}, but it was ${copy.get(address)}.`;
      if (after === undefined) copy.delete(address);
      else copy.set(address, after);
    }
    // Creations, updates and deletions each have their own call.
    if (hookCalls[index + 1]?.revision === revision) continue;
    const timeline = timelines.findLast(
      ({ revisions }) => revisions[revision] && hasValues(revisions[revision].state, copy),
    );
    if (!timeline) yield `${name}'s hook calls do not add up to revision ${revision}.`;
    else if (
      !hasGaps &&
      timeline.revisions.slice(previous + 1, revision).some((each) => each.changes.size > 0)
    )
      yield `${name}'s hook skipped from revision ${previous} to ${revision}.`;
    previous = revision;
  }
  if (!hasValues(samples.at(-1).state, copy)) yield `${name}'s hook missed the last changes.`;
}

function* ownWrites({ writes, timelines }: Evidence) {
  for (const write of writes.filter(({ readBack }) => readBack)) {
    const { id, revision, readBack } = write;
    if (readBack.revision < revision || !placesOf(timelines, readBack).some((each) => holds(each, write)))
      yield `${id} resolved as revision ${revision}, but its writer read revision ${readBack.revision} without it.`;
  }
}

function* once({ writes, timelines }: Evidence) {
  for (const timeline of timelines) {
    for (const { id, error, endedAt } of writes) {
      const applied = timeline.revisionsBy(id).map(({ revision }) => revision);
      if (applied.length > 1) yield `${id} was applied as revisions ${applied.join(' and ')}.`;
      // An error speaks of the history that stood when it was given, and of all later ones.
      if (applied.length > 0 && error && error.code !== 'OUTCOME_UNKNOWN' && endedAt < timeline.endedAt)
        yield `${id} failed with ${error.code}, but was applied as revision ${applied[0]}.`;
    }
  }
}

const WRITE_ERRORS =
  /^(AGENT_UNAVAILABLE|DATABASE_UNAVAILABLE|WRITE_BLOCKED|OUTCOME_UNKNOWN|VERSION_CONFLICT)$/;

function* available({ readers, writes }: Evidence) {
  for (const { name, samples } of readers) {
    for (const { state, status, lookup } of samples) {
      const expected = expectedAnswer(state, lookup);
      if (lookup.answer !== expected)
        yield `${name}, while ${status}, got ${lookup.answer} in place of ${expected}.`;
    }
  }
  for (const { id, isOverdue, error } of writes) {
    if (isOverdue) yield `${id} had no outcome by its deadline.`;
    if (error && !WRITE_ERRORS.test(error.code)) yield `${id} failed with ${error.code}: ${error.message}`;
  }
}

/** `live` needs a recent confirmation, and a confirmation needs all that had been acknowledged before it. */
function* honest({ readers, writes, timelines }: Evidence) {
  const committedIn = ({ revisions }: Timeline) =>
    writes.filter((w) => revisions[w.revision]?.writeId === w.id);
  const committed = new Map(timelines.map((each) => [each, committedIn(each)]));
  for (const { name, samples, statuses } of readers) {
    const reached = new Map(timelines.map((each) => [each, 0]));
    for (const sample of samples) {
      const { at, status, confirmedAt, revision } = sample;
      if (status === 'live' && at - confirmedAt > FRESH_FOR_MS)
        yield `${name} said live ${at - confirmedAt} ms after its last confirmation.`;
      const places = placesOf(timelines, sample);
      for (const each of places) reached.set(each, Math.max(reached.get(each), revision));
      const wasHead = (timeline: Timeline) =>
        timeline.startedAt <= at &&
        confirmedAt <= timeline.endedAt &&
        !committed.get(timeline).some((w) => w.endedAt < confirmedAt && w.revision > reached.get(timeline));
      if (!places.some(wasHead))
        yield `${name} claimed that revision ${revision} was the head when it was not.`;
    }
    if (statuses.some((each, at) => each === statuses[at - 1]) || statuses.at(-1) !== samples.at(-1).status)
      yield `${name} ended ${samples.at(-1).status} after the status events ${statuses.join(', ')}.`;
  }
}

const CHECKS = {
  Durable: durable,
  Atomic: atomic,
  Ordered: ordered,
  Complete: complete,
  'Own writes': ownWrites,
  Once: once,
  Available: available,
  Honest: honest,
  Punctual: ({ leases }: Evidence) => expiresOnTime(leases),
};

export type Guarantee = keyof typeof CHECKS;
export type Violations = Partial<Record<Guarantee, string[]>>;

/** The first few violations of each guarantee that has any. */
export function check(evidence: Evidence): Violations {
  const found = Object.entries(CHECKS).map(([name, run]) => [name, [...run(evidence)].slice(0, 3)] as const);
  return Object.fromEntries(found.filter(([, violations]) => violations.length > 0));
}
