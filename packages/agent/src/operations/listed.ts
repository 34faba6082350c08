// Entries as JSON text: pages, explanations and change sets. No value is decoded, since the replica would keep it.
import {
  compareWithLive,
  formatPattern,
  type Glob,
  type Replica,
  ruleOn,
  type Steps,
  versionAt,
} from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { Pace } from '../system/pace.ts';
import { changeSetGroup, type Group, keyGroup, listingsOf } from './listings.ts';
import type { Members } from './sweep.ts';

const PAGE_CHARACTERS = 4 * 2 ** 20;
const LOSERS_CHARACTERS = 16 * 2 ** 20;

/** The JSON of `publicEntry`, with any further members after its own. */
export function entryJson(replica: Replica, entry: number, knownKey?: string, further?: object): string {
  const { records } = replica;
  const { key, slots, changeSet } = replica.addressOf(entry, knownKey);
  const pattern = formatPattern(slots, replica.domains);
  const expiry = records.expiryOf(entry);
  const version = versionAt(records.positionOf(entry));
  const rest = { version, changeSet, expiresAt: expiry === 0 ? undefined : new Date(expiry), ...further };
  const start = `{"key":${JSON.stringify(key)},"pattern":${JSON.stringify(pattern)}`;
  return `${start},"value":${records.jsonOf(entry)},${JSON.stringify(rest).slice(1)}`;
}

/** The last entry of a page. It need not exist any more when the next page is read. */
export interface PageEnd {
  key: string;
  /** Within the key, or within the change set that is listed. */
  place: string;
}

export class Page {
  readonly members: string[] = [];
  /** Set if more follows. */
  next: PageEnd | undefined;
  private readonly limit: number;
  private characters = 0;
  private last: PageEnd | undefined;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Returns false, and adds nothing, once the page is full. */
  add(end: PageEnd, write: () => string): boolean {
    if (this.members.length === this.limit || this.characters > PAGE_CHARACTERS) {
      this.next = this.last;
      return false;
    }
    const member = write();
    this.members.push(member);
    this.characters += member.length;
    this.last = end;
    return true;
  }
}

/** Stored entries in the order of `fetch`. A page is read within one step, and so shows one revision. */
export function* pageOfEntries(
  namespace: Namespace,
  glob: Glob,
  limit: number,
  after?: PageEnd,
): Steps<Page> {
  const listings = listingsOf(namespace);
  for (;;) {
    const { replica } = namespace;
    const page = new Page(limit);
    let unready: Group | undefined;
    const take = (key: string, start?: string): boolean => {
      const group = keyGroup(key);
      if (!listings.isReady(group)) unready = group;
      if (unready) return false;
      for (const { place, entry } of listings.read(group, start))
        if (!page.add({ key, place }, () => entryJson(replica, entry, key))) return false;
      return true;
    };
    if (!after || take(after.key, after.place)) replica.scanKeys(glob, (key) => take(key), after?.key);
    if (!unready) return page;
    yield* listings.prepare(unready);
    yield;
  }
}

/** As `explain`, with only the nearest losers and the number of all. */
export function* explanationJson(
  namespace: Namespace,
  { key, resolver, changeSets }: { key: string; resolver: unknown; changeSets: string[] | undefined },
  maxLosers: number,
): Steps<string> {
  const listings = listingsOf(namespace);
  const group = keyGroup(key);
  yield* listings.prepare(group);
  function* inListOrder(): Iterable<number> {
    for (const { entry } of listings.read(group)) yield entry;
  }
  const { replica } = namespace;
  const { winner, losers, ...rest } = ruleOn(replica, key, resolver, changeSets, {
    count: maxLosers,
    inListOrder,
  });
  const shown: string[] = [];
  let characters = 0;
  for (const { entry, verdict } of losers) {
    if (characters > LOSERS_CHARACTERS) break;
    shown.push(entryJson(replica, entry, key, verdict));
    characters += shown.at(-1)!.length;
  }
  const winning = winner === 0 ? '' : `"winner":${entryJson(replica, winner, key)},`;
  return `${JSON.stringify(rest).slice(0, -1)},${winning}"losers":[${shown.join()}]}`;
}

/** The JSON of a `StagedChange`. */
function stagedJson(replica: Replica, staged: number): string {
  const { live, isInConflict } = compareWithLive(replica, staged);
  const beside = live === 0 ? '' : `"live":${entryJson(replica, live)},`;
  return `{"staged":${entryJson(replica, staged)},${beside}"isInConflict":${isInConflict}}`;
}

export function* pageOfStaged(
  namespace: Namespace,
  name: string,
  limit: number,
  after?: PageEnd,
): Steps<Page> {
  const listings = listingsOf(namespace);
  const group = changeSetGroup(name);
  yield* listings.prepare(group);
  const page = new Page(limit);
  for (const { place, entry } of listings.read(group, after?.place))
    if (!page.add({ key: name, place }, () => stagedJson(namespace.replica, entry))) break;
  return page;
}

/** All of a change set's entries, each beside the live one that it would replace. */
export function stagedMembers(namespace: Namespace, name: string): Members {
  const listings = listingsOf(namespace);
  const group = changeSetGroup(name);
  return {
    *scan(visit) {
      const pace = new Pace();
      for (let last: string | undefined, hasMore = true; hasMore; yield) {
        yield* listings.prepare(group);
        hasMore = false;
        for (const { place, entry } of listings.read(group, last)) {
          visit(place, stagedJson(namespace.replica, entry));
          last = place;
          hasMore = pace.isDue();
          if (hasMore) break;
        }
      }
    },
    nameOf: (address) =>
      (address.changeSet ?? name) === name ? group.placeOf(address, namespace.replica.domains) : undefined,
    read(place) {
      const { replica } = namespace;
      const entry = replica.find(group.addressAt(place, replica.domains));
      return entry === 0 ? undefined : stagedJson(replica, entry);
    },
  };
}
