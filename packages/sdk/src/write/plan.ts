import { quote } from '../model/checks.ts';
import type { Domain } from '../model/domains.ts';
import { type Change, type EntryAddress, identityOf, type StoredEntry, versionAt } from '../model/entries.ts';
import { type KeyfallError, toKeyfallError } from '../model/errors.ts';
import type { Replica } from '../replica/replica.ts';
import { type EntryIndex, NO_ENTRY } from '../trie/layout.ts';
import { versionConflict } from './conflict.ts';
import { withDomainsAdded, withParents } from './domain-edits.ts';
import type { CheckedWrite, Edit, Removal } from './operations.ts';

/** Stored data that a plan depends on: one entry, a whole key, or a whole change set. */
export type Read = EntryAddress | { key: string } | { changeSet: string };

/** What a write comes to, given a replica's state. It holds for as long as nothing in `reads` changes. */
export interface Plan {
  reads: Read[];
  /** If set, the write fails and nothing else here applies. */
  refusal?: KeyfallError;
  /** At most one for each entry. A store skips those that change nothing. */
  changes: Change[];
  descriptions: Map<string, string>;
  removal?: Removal;
  domains?: readonly Domain[];
}

export function planWrite(write: CheckedWrite, replica: Replica, now: number): Plan {
  const planner = new Planner(replica, now);
  try {
    return planner.plan(write);
  } catch (error) {
    return { reads: planner.reads, refusal: toKeyfallError(error), changes: [], descriptions: new Map() };
  }
}

/** The entry whose version a write reports. */
export function soleEntrySetBy({ changes }: Plan): Change | undefined {
  return changes.length === 1 && changes[0]!.json !== undefined ? changes[0] : undefined;
}

class Planner {
  readonly reads: Read[] = [];
  private readonly changes = new Map<string, Change>();
  private readonly descriptions = new Map<string, string>();
  private readonly replica: Replica;
  private readonly now: number;

  constructor(replica: Replica, now: number) {
    this.replica = replica;
    this.now = now;
  }

  plan(write: CheckedWrite): Plan {
    const { domains } = this.replica;
    switch (write.op) {
      case 'batch':
        for (const edit of write.edits) this.edit(edit);
        return this.result();
      case 'define':
        this.define(write.edit);
        return this.result();
      case 'publishChangeSet':
        this.publish(write.name, write.force);
        return this.result();
      case 'remove':
        return { ...this.result(), removal: write.removal };
      case 'addDomains':
        return { ...this.result(), domains: withDomainsAdded(domains, write.domains, write.before) };
      case 'setParents':
        return { ...this.result(), domains: withParents(domains, write.domain, write.parents) };
    }
  }

  private result(): Plan {
    return { reads: this.reads, changes: [...this.changes.values()], descriptions: this.descriptions };
  }

  /** A condition sees the edits before it in the same batch. */
  private edit(edit: Edit): void {
    const { key, slots, changeSet, json, ttlSeconds, ifVersion, ifAbsent, keepExpiry } = edit;
    const current = ifVersion || ifAbsent || keepExpiry ? this.read({ key, slots, changeSet }) : undefined;
    const earlier =
      ifVersion || ifAbsent ? this.changes.get(identityOf(edit, this.replica.domains)) : undefined;
    if (earlier && (ifVersion || earlier.json !== undefined)) {
      throw this.conflict(edit, current, 'is changed earlier in the same batch.');
    }
    if (ifAbsent && current && !earlier) throw this.conflict(edit, current, 'exists already.');
    if (ifVersion && !current)
      throw this.conflict(edit, current, 'does not exist. Use ifAbsent to create it.');
    if (ifVersion && current && versionAt(current) !== ifVersion) {
      throw this.conflict(
        edit,
        current,
        `has changed, and is now at version ${versionAt(current)}. Read it and try again.`,
      );
    }
    // An update builds on the draft, so staging it anew would hide the live change for good.
    if (keepExpiry && changeSet && current) this.checkBasis(current, 'Stage it again with set.');
    const kept = keepExpiry ? current?.expiresAt : undefined;
    const expiresAt = ttlSeconds === undefined ? kept : Math.round(this.now + ttlSeconds * 1000);
    this.record({ key, slots, changeSet, json, expiresAt });
    if (edit.description !== undefined) this.descriptions.set(key, edit.description);
  }

  private define(edit: Edit): void {
    this.reads.push({ key: edit.key });
    const entries = this.replica.entriesOf(this.replica.keys.find(edit.key));
    if (!entries.some((entry) => this.isCurrent(entry))) this.edit(edit);
  }

  private publish(changeSet: string, force: boolean): void {
    this.reads.push({ changeSet });
    for (const entry of this.replica.entriesStagedIn(changeSet)) {
      if (!this.isCurrent(entry)) continue;
      const staged = this.replica.storedEntry(entry);
      const { key, slots, json, expiresAt } = staged;
      if (!force) this.checkBasis(staged, 'Stage it again, or publish with force.');
      this.record({ key, slots, changeSet });
      this.record({ key, slots, json, expiresAt });
    }
  }

  private checkBasis({ key, slots, changeSet, basedOn }: StoredEntry, advice: string): void {
    const live = this.read({ key, slots });
    if (live?.revision === basedOn) return;
    const problem = `was ${live ? 'changed' : 'deleted'} after it was staged in ${quote(changeSet!)}. ${advice}`;
    throw this.conflict({ key, slots }, live, problem);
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

  private record(change: Change): void {
    this.changes.set(identityOf(change, this.replica.domains), change);
  }

  private conflict(address: EntryAddress, current: StoredEntry | undefined, problem: string): KeyfallError {
    return versionConflict(address, current, this.replica.domains, problem);
  }
}
