// Entries as JSON text: pages, explanations and change sets. No value is decoded, since the replica would keep it.
import {
  compareWithLive,
  entriesNaming,
  formatPattern,
  type Glob,
  type Replica,
  ruleOn,
  type Slots,
  type Steps,
  versionAt,
} from '@keyfall/sdk/internal';
import type { Namespace } from '../feed/namespace.ts';
import { Pace } from '../system/pace.ts';
import { changeSetGroup, keyGroup, listingsOf } from './listings.ts';
import type { Members } from './sweep.ts';

const PAGE_CHARACTERS = 4 * 2 ** 20;
const MAX_LOSERS = 1000;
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
  /** The one that the members show. */
  revision = 0;
  private readonly limit: number;
  private characters = 0;
  private last: PageEnd | undefined;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Returns false, and adds nothing, once the page is full. */
  add(end: PageEnd, write: () => string): boolean {
    if (this.members.length === this.limit || this.characters > PAGE_CHARACTERS) {
      this.endEarly();
      return false;
    }
    const member = write();
    this.members.push(member);
    this.characters += member.length;
    this.last = end;
    return true;
  }

  endEarly(): this {
    this.next = this.last;
    return this;
  }
}

/**
 * Stored entries in the order of `fetch`, all of one revision. A page whose entries are far apart is read in
 * several steps, and ends early if the namespace changes between two.
 */
export function* pageOfEntries(
  namespace: Namespace,
  { glob, where }: { glob: Glob; where?: Slots | undefined },
  limit: number,
  after?: PageEnd,
): Steps<Page> {
  const listings = listingsOf(namespace);
  const pace = new Pace();
  let page = new Page(limit);
  /** How far the search has come. Without a place, it is past the whole key. */
  let at: { key: string; place?: string } | undefined = after;
  /** What must run before the search goes on. */
  let pause: Iterable<void> | undefined;

  const take = (key: string, keyId: number, start?: string): boolean => {
    const { replica } = namespace;
    // A key that has no such entry need not be sorted.
    if (where && start === undefined && entriesNaming(replica, keyId, where).length === 0)
      return pass({ key });
    const group = keyGroup(key);
    if (!listings.isReady(group)) pause = listings.prepare(group);
    if (pause) return false;
    for (const { place, entry } of listings.read(group, start)) {
      const end = { key, place };
      const goesOn =
        where && !names(replica.addressOf(entry, key).slots, where)
          ? pass(end)
          : page.add(end, () => entryJson(replica, entry, key));
      if (!goesOn) return false;
      at = end;
    }
    return true;
  };
  const pass = (passed: typeof at): boolean => {
    at = passed;
    if (pace.isDue()) pause = [undefined];
    return !pause;
  };

  for (;;) {
    const { replica, state, position } = namespace;
    const from = at;
    if (from?.place === undefined || take(from.key, replica.keys.peek(from.key), from.place))
      replica.scanKeys(glob, take, from?.key);
    page.revision = position.revision;
    if (!pause) return page;
    yield* pause;
    pause = undefined;
    if (state === namespace.state || page.members.length === 0) continue;
    if (where) return page.endEarly();
    page = new Page(limit);
    at = after;
  }
}

function names(slots: Slots, where: Slots): boolean {
  return Object.keys(where).every((domain) => slots[domain] === where[domain]);
}

/** As `explain`, with only the nearest losers and the number of all. */
export function* explanationJson(
  namespace: Namespace,
  { key, resolver, changeSets }: { key: string; resolver: unknown; changeSets: string[] | undefined },
): Steps<string> {
  const listings = listingsOf(namespace);
  const group = keyGroup(key);
  yield* listings.prepare(group);
  function* inListOrder(): Iterable<number> {
    for (const { entry } of listings.read(group)) yield entry;
  }
  const { replica } = namespace;
  const { winner, losers, ...rest } = ruleOn(replica, key, resolver, changeSets, {
    count: MAX_LOSERS,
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
  page.revision = namespace.position.revision;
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
