import { randomInt } from 'node:crypto';
import type { ErrorListener } from '../live/hooks.ts';
import { LiveData } from '../live/live-data.ts';
import { StatusTracker } from '../live/status.ts';
import { type Domain, sameDomains } from '../model/domains.ts';
import { type Change, identityOf, type Position, versionAt } from '../model/entries.ts';
import { covers, EVERY_KEY } from '../model/glob.ts';
import { runAtOnce } from '../model/steps.ts';
import type { Translations } from '../model/translations.ts';
import type { HistoryPage, WriteResult } from '../protocol/messages.ts';
import { compareWithLive } from '../read/change-set.ts';
import { Replica } from '../replica/replica.ts';
import { NO_ENTRY } from '../trie/layout.ts';
import { overtaken, unknownChangeSet } from '../write/conflict.ts';
import { checkWrite, type Edit, type Removal } from '../write/operations.ts';
import { type Plan, type PlannedChange, planWrite, soleEntrySetBy } from '../write/plan.ts';
import { entriesToRemove } from '../write/removal.ts';
import type { Backend } from './backend.ts';

function positionAfter(revision: number): Position {
  return { revision: revision + 1, revisionId: randomInt(2 ** 32) };
}

/** Stands in for the agent and the database. */
export class MemoryBackend implements Backend {
  readonly data: LiveData;
  readonly status: StatusTracker;
  private readonly descriptions = new Map<string, string>();

  constructor(
    domains: readonly Domain[],
    entries: readonly Edit[],
    translations: Translations,
    report: ErrorListener,
  ) {
    const replica = new Replica(domains);
    replica.translations = translations;
    const position = positionAfter(0);
    for (const entry of entries) if (entry.changeSet === undefined) replica.apply(entry, position);
    for (const entry of entries)
      if (entry.changeSet !== undefined) replica.apply(withBasis(entry, replica), position);
    replica.pack();
    this.data = new LiveData(replica, position, report);
    this.status = new StatusTracker(report);
    this.status.confirmForever();
  }

  async write(writeJson: string): Promise<WriteResult> {
    // A real write is never visible before the caller yields, so a test must not come to rely on that.
    await undefined;
    const { data } = this;
    data.expire();
    const write = checkWrite(JSON.parse(writeJson), data.replica.domains);
    const plan = runAtOnce(planWrite(write, data.replica, data.now()));
    if (plan.refusal) throw plan.refusal;
    if (plan.domains) this.redefine(plan.domains);
    for (const [key, text] of plan.descriptions) this.descriptions.set(key, text);
    if (plan.removal) this.forgetDescriptions(plan.removal);

    const changes = this.effectiveChanges(plan);
    if (changes.length > 0) data.apply({ ...positionAfter(data.position.revision), changes });
    const sole = soleEntrySetBy(plan);
    const position =
      sole && changes.length === 0 ? data.replica.records.positionOf(data.replica.find(sole)) : data.position;
    return {
      revision: data.position.revision,
      version: sole && versionAt(position),
      changed: changes.length,
    };
  }

  async sync(): Promise<void> {}

  async history(): Promise<HistoryPage> {
    return { records: [] };
  }

  async description(key: string): Promise<string | undefined> {
    return this.descriptions.get(key) || undefined;
  }

  async close(): Promise<void> {}

  private effectiveChanges({ changes: planned, removal, publish }: Plan): Change[] {
    const { replica } = this.data;
    const now = this.data.now();
    const changes = (publish ? publishing(replica, publish) : planned).map((change) =>
      change.ttlSeconds === undefined
        ? change
        : { ...change, expiresAt: Math.round(now + change.ttlSeconds * 1000) },
    );
    if (removal) return entriesToRemove(replica, removal).map((entry) => replica.addressOf(entry));
    const identity = ({ key, slots }: Change): string => identityOf({ key, slots }, replica.domains);
    const live = changes.filter((change) => change.changeSet === undefined && isEffective(change, replica));
    const liveByIdentity = new Map(live.map((change) => [identity(change), change]));
    const staged = changes
      .filter((change) => change.changeSet !== undefined)
      .map((change) => {
        const existing = change.rebase ? NO_ENTRY : replica.find(change);
        if (existing !== NO_ENTRY) return { ...change, basedOn: replica.records.basisOf(existing) };
        // An entry staged beside a change to its live entry builds on that change.
        const beside = liveByIdentity.get(identity(change));
        if (!beside) return withBasis(change, replica);
        return {
          ...change,
          basedOn: beside.json === undefined ? undefined : this.data.position.revision + 1,
        };
      });
    return [...live, ...staged.filter((change) => isEffective(change, replica))];
  }

  private forgetDescriptions({ glob, slots, where }: Removal): void {
    if (!glob || slots || where) return;
    if (!glob.isPrefix) this.descriptions.delete(glob.text);
    else for (const key of this.descriptions.keys()) if (covers(glob, key)) this.descriptions.delete(key);
  }

  private redefine(domains: readonly Domain[]): void {
    const old = this.data.replica;
    if (sameDomains(old.domains, domains)) return;
    const replica = old.copyOf(old.entriesUnder(EVERY_KEY), domains);
    this.data.install(replica, positionAfter(this.data.position.revision));
  }
}

/** What `keyfall.publishing_obstacle` and `keyfall.apply_publishing` do in a database. */
function publishing(replica: Replica, { name, force }: NonNullable<Plan['publish']>): PlannedChange[] {
  const entries = replica.entriesStagedIn(name);
  if (entries.length === 0) throw unknownChangeSet(name);
  return entries.flatMap((entry) => {
    const { key, slots, json, expiresAt } = replica.storedEntry(entry);
    const staged = { key, slots, changeSet: name };
    const { live, isInConflict } = compareWithLive(replica, entry);
    if (isInConflict && !force)
      throw overtaken(staged, live === NO_ENTRY ? undefined : replica.storedEntry(live), replica.domains);
    return [staged, { key, slots, json, expiresAt }];
  });
}

/** A staged entry remembers the live entry that it would replace. */
function withBasis(change: Change, replica: Replica): Change {
  if (change.changeSet === undefined) return change;
  const live = replica.find({ key: change.key, slots: change.slots });
  return live === NO_ENTRY ? change : { ...change, basedOn: replica.records.positionOf(live).revision };
}

function isEffective(change: Change, replica: Replica): boolean {
  const entry = replica.find(change);
  if (change.json === undefined || entry === NO_ENTRY)
    return (change.json === undefined) !== (entry === NO_ENTRY);
  const { records } = replica;
  return (
    records.jsonOf(entry) !== change.json ||
    records.expiryOf(entry) !== (change.expiresAt ?? 0) ||
    records.basisOf(entry) !== (change.basedOn ?? 0)
  );
}
