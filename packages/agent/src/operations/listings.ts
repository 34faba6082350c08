// The entries of a key or of a change set, in order. A replica keeps them in no order that outlasts a change.
import { setImmediate } from 'node:timers/promises';
import {
  type Domain,
  type EntryAddress,
  formatPattern,
  parsePattern,
  type Replica,
  runInSlices,
  type Steps,
} from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { SortedTexts } from '../system/sorted-texts.ts';
import { ChangeQueue, visitEntries } from './scans.ts';

/** Up to here, sorting for each read takes about a millisecond. */
const MAX_NARROW_ENTRIES = 1000;
const KEEP_MS = 30_000;

/** Some of a namespace's entries. Each has a place: a text that sorts as `fetch` lists it, and names its address. */
export interface Group {
  id: string;
  sizeIn(replica: Replica): number;
  entriesIn(replica: Replica): number[];
  placeOf(address: EntryAddress, domains: readonly Domain[]): string;
  addressAt(place: string, domains: readonly Domain[]): EntryAddress;
}

export function keyGroup(key: string): Group {
  return {
    id: `key ${key}`,
    sizeIn: ({ keys }) => keys.peek(key) && keys.referencesTo(keys.peek(key)),
    entriesIn: (replica) => replica.entriesOf(replica.keys.peek(key)),
    placeOf: ({ slots, changeSet = '' }, domains) => `${formatPattern(slots, domains)}\0${changeSet}`,
    addressAt(place, domains) {
      const [pattern, changeSet] = place.split('\0');
      return { key, slots: parsePattern(pattern, domains), changeSet: changeSet || undefined };
    },
  };
}

export function changeSetGroup(changeSet: string): Group {
  return {
    id: `change set ${changeSet}`,
    sizeIn({ paths }) {
      const { values } = paths.changeSets;
      return values.peek(changeSet) && values.referencesTo(values.peek(changeSet));
    },
    entriesIn: (replica) => replica.entriesStagedIn(changeSet),
    placeOf: ({ key, slots }, domains) => `${key}\0${formatPattern(slots, domains)}`,
    addressAt(place, domains) {
      const [key, pattern] = place.split('\0');
      return { key: key!, slots: parsePattern(pattern, domains), changeSet };
    },
  };
}

/** Work that several readers wait for. Whichever of them has a turn does its next step. */
class SharedWork {
  isDone = false;
  private readonly steps: Steps<void>;

  constructor(steps: Steps<void>) {
    this.steps = steps;
  }

  *finish(): Steps<void> {
    for (; ; yield) {
      this.isDone ||= this.steps.next().done === true;
      if (this.isDone) return;
    }
  }
}

interface Listing {
  group: Group;
  /** It may still have the place of an entry that is gone. */
  places: SortedTexts;
  filling: SharedWork;
  removal: NodeJS.Timeout;
}

const byNamespace = new WeakMap<Namespace, Listings>();

export function listingsOf(namespace: Namespace): Listings {
  if (!byNamespace.has(namespace)) byNamespace.set(namespace, new Listings(namespace));
  return byNamespace.get(namespace)!;
}

/** Sorts a wide group once, and keeps that order current for as long as somebody reads it. */
export class Listings {
  private readonly namespace: Namespace;
  private readonly byId = new Map<string, Listing>();
  private changes: ChangeQueue | undefined;
  private updating: SharedWork | undefined;
  private isUpdateDue = false;

  constructor(namespace: Namespace) {
    this.namespace = namespace;
  }

  /** Whether `read` may be called now. */
  isReady(group: Group): boolean {
    if (!this.isWide(group)) return true;
    return this.byId.get(group.id)?.filling.isDone === true && this.changes!.isEmpty;
  }

  /** Ends in a step in which the group is ready. */
  *prepare(group: Group): Steps<void> {
    while (!this.isReady(group)) {
      yield* (this.byId.get(group.id) ?? this.add(group)).filling.finish();
      yield* this.update();
    }
  }

  /** The group's entries after a place, or all. They must be read within one step. */
  *read(group: Group, after?: string): Generator<{ place: string; entry: number }, void, void> {
    const { replica } = this.namespace;
    if (!this.isWide(group)) {
      yield* group
        .entriesIn(replica)
        .map((entry) => ({ place: group.placeOf(replica.addressOf(entry), replica.domains), entry }))
        .filter(({ place }) => after === undefined || place > after)
        .sort((a, b) => (a.place < b.place ? -1 : 1));
      return;
    }
    const { places, removal } = this.byId.get(group.id)!;
    removal.refresh();
    for (const place of places.after(after)) {
      const address = group.addressAt(place, replica.domains);
      const entry = replica.find(address, replica.keys.peek(address.key));
      if (entry !== 0) yield { place, entry };
    }
  }

  private isWide(group: Group): boolean {
    return group.sizeIn(this.namespace.replica) > MAX_NARROW_ENTRIES;
  }

  private add(group: Group): Listing {
    this.changes ??= new ChangeQueue(this.namespace, () => void this.updateSoon());
    const places = new SortedTexts();
    const filling = new SharedWork(
      visitEntries(this.namespace, group.entriesIn, (replica, entry) => {
        places.add(group.placeOf(replica.addressOf(entry), replica.domains));
        return true;
      }),
    );
    const removal = setTimeout(() => (filling.isDone ? this.remove(group) : removal.refresh()), KEEP_MS);
    const listing: Listing = { group, places, filling, removal: removal.unref() };
    this.byId.set(group.id, listing);
    return listing;
  }

  private remove({ id }: Group): void {
    this.byId.delete(id);
    if (this.byId.size > 0) return;
    this.changes!.close();
    this.changes = undefined;
    this.updating = undefined;
  }

  /** Without this, the queue would keep every delta's values until the next read. */
  private async updateSoon(): Promise<void> {
    if (this.isUpdateDue) return;
    this.isUpdateDue = true;
    await setImmediate();
    await runInSlices(this.update());
    this.isUpdateDue = false;
  }

  private *update(): Steps<void> {
    if (!this.changes) return;
    if (this.updating?.isDone !== false) {
      const drain = this.changes.drain((change) => {
        const { key, changeSet, json } = change;
        for (const { id } of [
          keyGroup(key),
          ...(changeSet === undefined ? [] : [changeSetGroup(changeSet)]),
        ]) {
          const listing = this.byId.get(id);
          const action = json === undefined ? 'delete' : 'add';
          listing?.places[action](listing.group.placeOf(change, this.namespace.replica.domains));
        }
      });
      this.updating = new SharedWork(drain);
    }
    yield* this.updating.finish();
  }
}
