import { indexOfDomain } from '../model/domains.ts';
import type { Entry } from '../model/entries.ts';
import type { Json } from '../model/values.ts';
import { entryOrNothing, type Replica } from '../replica/replica.ts';
import { CHANGE_SET_LANE, type EntryIndex, NO_ENTRY } from '../trie/layout.ts';
import type { Context } from './context.ts';
import { sortWithinKey } from './fetch.ts';
import { type GivenValues, Judge, type LossReason, type Verdict } from './judge.ts';
import { keyIdOf, resolve } from './lookup.ts';
import { secondTry, toCandidate } from './ranking.ts';
import { captureContext } from './view.ts';

export type { LossReason };

export interface Loser<Value = Json> extends Entry<Value>, Verdict {}

export interface Explanation<Value = Json> {
  key: string;
  /** The resolver's values: `null` for an ignored domain, and nothing for one that is not given. */
  context: Record<string, string | null>;
  changeSets: string[];
  winner: Entry<Value> | undefined;
  /** Every other entry of the key, the nearest misses first. */
  losers: Loser<Value>[];
  /** Names in a plain-object resolver that are not domains, and so changed nothing. */
  unknownDomains: string[];
}

/** An explanation that names its entries by index, and so holds only until the replica changes. */
export interface Ruling extends Omit<Explanation, 'winner' | 'losers'> {
  winner: EntryIndex;
  losers: { entry: EntryIndex; verdict: Verdict }[];
  /** Those beyond the limit included. */
  loserCount: number;
}

/** How to stop short of a wide key's every entry. */
export interface LoserLimit {
  count: number;
  /** The key's entries in the order of `fetch`. It is read only as far as is needed. */
  inListOrder(): Iterable<EntryIndex>;
}

/** The reasons of entries whose patterns fit the resolver, the nearest first. All others are mismatches. */
const NEAR_REASONS: LossReason[] = ['replaced', 'tied', 'outranked', 'ignored', 'inactive'];
/** Sorting this many takes a few milliseconds. */
const MAX_SORTED = 2000;

export function explain(
  replica: Replica,
  key: string,
  resolver: unknown,
  changeSets?: readonly string[],
): Explanation {
  const { loserCount: _loserCount, ...ruling } = ruleOn(replica, key, resolver, changeSets);
  return {
    ...ruling,
    winner: entryOrNothing(replica, ruling.winner, key),
    losers: ruling.losers.map(({ entry, verdict }) => ({ ...replica.publicEntry(entry, key), ...verdict })),
  };
}

export function ruleOn(
  replica: Replica,
  key: string,
  resolver: unknown,
  changeSets?: readonly string[],
  limit?: LoserLimit,
): Ruling {
  const read = captureContext(replica, resolver, changeSets && { changeSets });
  const query = read.bind(replica);
  const keyId = keyIdOf(replica, key);
  const winner = resolve(replica, keyId, query);
  const context = describeContext(read);
  const leader =
    winner === NO_ENTRY ? secondTry(replica, keyId, query).best : toCandidate(replica, winner, query);
  const judge = new Judge(replica, query, context, leader);

  const near = new Map(NEAR_REASONS.map((reason) => [reason, [] as EntryIndex[]]));
  const fitting = replica.entriesOf(keyId, (lane) =>
    lane === CHANGE_SET_LANE || replica.paths.isLaneOf(lane, query.ignored) ? 'all' : [query.lanes[lane]!],
  );
  for (const entry of fitting) if (entry !== winner) near.get(judge.reasonFor(entry))!.push(entry);

  const entryCount = replica.rootOf(keyId) === 0 ? 0 : replica.keys.referencesTo(keyId);
  const losers: Ruling['losers'] = [];
  for (const reason of [...NEAR_REASONS, 'mismatch'] as const) {
    const known = near.get(reason);
    const size = known?.length ?? entryCount - fitting.length;
    const end = Math.min(losers.length + size, limit?.count ?? Number.POSITIVE_INFINITY);
    if (losers.length === end) continue;
    const candidates =
      limit && (known ? size : entryCount) > MAX_SORTED
        ? limit.inListOrder()
        : sortWithinKey(replica, key, known ?? replica.entriesOf(keyId));
    for (const entry of candidates) {
      const verdict = entry === winner ? undefined : judge.verdictOn(entry);
      if (verdict?.reason === reason && losers.push({ entry, verdict }) === end) break;
    }
  }

  const names =
    typeof resolver === 'object' && !('getDomainValue' in resolver!) ? Object.keys(resolver!) : [];
  return {
    key,
    context,
    changeSets: [...new Set(read.changeSets)].sort(),
    winner,
    losers,
    loserCount: entryCount - Number(winner !== NO_ENTRY),
    unknownDomains: names.filter((name) => indexOfDomain(replica.domains, name) < 0),
  };
}

function describeContext({ domains, values, ignored }: Context): GivenValues {
  const context: GivenValues = {};
  for (const [index, { name }] of domains.entries()) {
    const value = values[index];
    if (ignored & (1 << index)) context[name] = null;
    else if (value !== '' && ['string', 'number', 'boolean', 'bigint'].includes(typeof value))
      context[name] = String(value);
  }
  return context;
}
