import type { Domain } from '../model/domains.ts';
import { type Change, type EntryAddress, identityOf, type StoredEntry, versionAt } from '../model/entries.ts';
import { type KeyfallError, toKeyfallError } from '../model/errors.ts';
import type { Glob } from '../model/glob.ts';
import type { Steps } from '../model/steps.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, NO_ENTRY } from '../trie/layout.ts';
import { overtaken, versionConflict } from './conflict.ts';
import { withDomainsAdded, withParents, withParentsEdited } from './domain-edits.ts';
import type { CheckedWrite, Edit, Removal } from './operations.ts';

/** Stored data that a plan depends on: one entry, a whole key, a whole change set, or all under a glob. */
export type Read = EntryAddress | { key: string } | { changeSet: string } | { glob: Glob };

/** The store fills in the rest: the time of expiry by its own clock, and what a staged entry is based on. */
export interface PlannedChange extends Omit<Change, 'basedOn'> {
  ttlSeconds?: number | undefined;
  /** Bases a staged entry on the live one as it is now. Without it, one that exists keeps its basis. */
  rebase?: true | undefined;
}

/** What a write comes to, given a replica's state. It holds for as long as nothing in `reads` changes. */
export interface Plan {
  reads: Read[];
  /** If set, the write fails and nothing else here applies. */
  refusal?: KeyfallError;
  /** At most one for each entry. A store skips those that change nothing. */
  changes: PlannedChange[];
  descriptions: Map<string, string>;
  removal?: Removal;
  /** The store checks and moves the entries itself, since they may be of any number and size. */
  publish?: { name: string; force: boolean };
  domains?: readonly Domain[];
}

/** The replica may change between the steps: whatever the plan has read by then is among its reads. */
export function* planWrite(write: CheckedWrite, replica: Replica, now: number): Steps<Plan> {
  const planner = new Planner(replica, now);
  try {
    return yield* planner.plan(write);
  } catch (error) {
    return { reads: planner.reads, refusal: toKeyfallError(error), changes: [], descriptions: new Map() };
  }
}

/** The entry whose version a write reports. */
export function soleEntrySetBy({ changes }: Plan): PlannedChange | undefined {
  return changes.length === 1 && changes[0]!.json !== undefined ? changes[0] : undefined;
}

class Planner {
  readonly reads: Read[] = [];
  private readonly changes = new Map<string, PlannedChange>();
  private readonly descriptions = new Map<string, string>();
  private readonly replica: Replica;
  private readonly now: number;

  constructor(replica: Replica, now: number) {
    this.replica = replica;
    this.now = now;
  }

  *plan(write: CheckedWrite): Steps<Plan> {
    const { domains } = this.replica;
    switch (write.op) {
      case 'batch':
        for (const edit of write.edits) yield this.edit(edit);
        return this.result();
      case 'define':
        this.define(write.edit);
        return this.result();
      case 'publishChangeSet':
        return { ...this.result(), publish: { name: write.name, force: write.force } };
      case 'remove':
        return { ...this.result(), removal: write.removal };
      case 'addDomains':
        return { ...this.result(), domains: yield* withDomainsAdded(domains, write.domains, write.before) };
      case 'setParents':
        return { ...this.result(), domains: yield* withParents(domains, write.domain, write.parents) };
      case 'editParents':
        return { ...this.result(), domains: yield* withParentsEdited(domains, write.domain, write.parents) };
    }
  }

  private result(): Plan {
    return { reads: this.reads, changes: [...this.changes.values()], descriptions: this.descriptions };
  }

  private edit(edit: Edit): void {
    const { key, slots, changeSet, json, ttlSeconds, keepExpiry } = edit;
    const identity = identityOf(edit, this.replica.domains);
    const earlier = this.changes.get(identity);
    const hasCondition = edit.ifVersion || edit.ifAbsent || edit.ifMatch || edit.ifNoneMatch;
    const current = hasCondition || keepExpiry ? this.read({ key, slots, changeSet }) : undefined;
    const problem = hasCondition && failedCondition(edit, current, earlier);
    if (problem) throw versionConflict(edit, current, this.replica.domains, problem);
    if (keepExpiry && changeSet && current) this.checkBasis(current);
    const expiresAt = keepExpiry && ttlSeconds === undefined ? current?.expiresAt : undefined;
    // Deleting a staged entry and staging it anew starts it afresh, in one batch as in two.
    const isAfresh = changeSet !== undefined && earlier && (earlier.rebase || earlier.json === undefined);
    const rebase = json !== undefined && (edit.rebase || isAfresh) ? true : undefined;
    this.changes.set(identity, { key, slots, changeSet, json, expiresAt, ttlSeconds, rebase });
    if (edit.description !== undefined) this.descriptions.set(key, edit.description);
  }

  private define(edit: Edit): void {
    this.reads.push({ key: edit.key });
    const entries = this.replica.entriesOf(this.replica.keys.find(edit.key));
    if (!entries.some((entry) => this.isCurrent(entry))) this.edit(edit);
  }

  /** An update builds on the draft, which is in vain once that cannot be published. */
  private checkBasis(staged: StoredEntry): void {
    const live = this.read({ key: staged.key, slots: staged.slots });
    if (live?.revision !== staged.basedOn) throw overtaken(staged, live, this.replica.domains);
  }

  private read(address: EntryAddress): StoredEntry | undefined {
    this.reads.push(address);
    const entry = this.replica.find(address);
    return entry !== NO_ENTRY && this.isCurrent(entry) ? this.replica.storedEntry(entry) : undefined;
  }

  /** An expired entry counts as absent, even before anyone has removed it. */
  private isCurrent(entry: EntryIndex): boolean {
    const expiresAt = this.replica.records.expiryOf(entry);
    return expiresAt === 0 || expiresAt > this.now;
  }
}

/** Why an edit's condition does not hold, if it does not. A condition sees the `earlier` change of the same batch. */
function failedCondition(
  { ifVersion, ifAbsent, ifMatch, ifNoneMatch }: Edit,
  stored: StoredEntry | undefined,
  earlier: PlannedChange | undefined,
): string | undefined {
  const needsEntry = ifVersion !== undefined || ifMatch !== undefined;
  if (earlier && (needsEntry || earlier.json !== undefined)) return 'is changed earlier in the same batch.';
  if (earlier || !stored) return needsEntry ? 'does not exist. Use ifAbsent to create it.' : undefined;
  const version = versionAt(stored);
  const isNamed = (each: string): boolean => each === version || each === '*';
  if (ifAbsent || ifNoneMatch?.some(isNamed)) return 'exists already.';
  if ((ifVersion ?? version) === version && (ifMatch?.some(isNamed) ?? true)) return undefined;
  return `has changed, and is now at version ${version}. Read it and try again.`;
}
