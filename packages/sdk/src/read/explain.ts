import { quote } from '../model/checks.ts';
import { indexOfDomain } from '../model/domains.ts';
import type { Entry } from '../model/entries.ts';
import type { Json } from '../model/values.ts';
import { entryOrNothing, type Replica } from '../replica/replica.ts';
import {
  CHANGE_SET_LANE,
  type EntryIndex,
  LANE_BITS,
  LANE_MASK,
  NO_ENTRY,
  type Query,
} from '../trie/layout.ts';
import type { Context } from './context.ts';
import { compareWithinKey } from './fetch.ts';
import { keyIdOf, resolve } from './lookup.ts';
import { type Candidate, decidingLane, samePattern, secondTry, toCandidate } from './ranking.ts';
import { captureContext } from './view.ts';

export type LossReason = 'replaced' | 'tied' | 'outranked' | 'ignored' | 'inactive' | 'mismatch';

export interface Loser<Value = Json> extends Entry<Value> {
  reason: LossReason;
  /** The domain that decided, where one did. */
  domain?: string;
  /** The reason as a sentence. */
  message: string;
}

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

type Verdict = Pick<Loser, 'reason' | 'domain' | 'message'>;

const NEAREST_FIRST: LossReason[] = ['replaced', 'tied', 'outranked', 'ignored', 'inactive', 'mismatch'];

export function explain(
  replica: Replica,
  key: string,
  resolver: unknown,
  changeSets?: readonly string[],
): Explanation {
  const read = captureContext(replica, resolver, changeSets && { changeSets });
  const query = read.bind(replica);
  const keyId = keyIdOf(replica, key);
  const winner = resolve(replica, keyId, query);
  const context = describeContext(read);
  const leader =
    winner === NO_ENTRY ? secondTry(replica, keyId, query).best : toCandidate(replica, winner, query);
  const judge = new Judge(replica, query, context, leader);

  const losers = replica
    .entriesOf(keyId)
    .filter((entry) => entry !== winner)
    .map((entry) => ({ ...replica.publicEntry(entry, key), ...judge.verdictOn(entry) }))
    .sort(
      (a, b) => NEAREST_FIRST.indexOf(a.reason) - NEAREST_FIRST.indexOf(b.reason) || compareWithinKey(a, b),
    );
  const names =
    typeof resolver === 'object' && !('getDomainValue' in resolver!) ? Object.keys(resolver!) : [];
  return {
    key,
    context,
    changeSets: [...new Set(read.changeSets)].sort(),
    winner: entryOrNothing(replica, winner, key),
    losers,
    unknownDomains: names.filter((name) => indexOfDomain(replica.domains, name) < 0),
  };
}

function describeContext({ domains, values, ignored }: Context): Explanation['context'] {
  const context: Explanation['context'] = {};
  for (const [index, { name }] of domains.entries()) {
    const value = values[index];
    if (ignored & (1 << index)) context[name] = null;
    else if (value !== '' && ['string', 'number', 'boolean', 'bigint'].includes(typeof value))
      context[name] = String(value);
  }
  return context;
}

/** Says why an entry is not the answer. */
class Judge {
  private readonly replica: Replica;
  private readonly query: Query;
  private readonly context: Explanation['context'];
  /** The winner or, after a tie, one of the tied. */
  private readonly leader: Candidate | undefined;

  constructor(
    replica: Replica,
    query: Query,
    context: Explanation['context'],
    leader: Candidate | undefined,
  ) {
    this.replica = replica;
    this.query = query;
    this.context = context;
    this.leader = leader;
  }

  verdictOn(entry: EntryIndex): Verdict {
    const path = this.replica.records.pathOf(entry);
    const failed = path.find((test) => !this.passes(test));
    if (failed !== undefined) return this.failure(failed);

    const candidate = toCandidate(this.replica, entry, this.query);
    const ignored = candidate.tests.find((test) => this.isIgnored(test));
    const leader = this.leader;
    if (ignored !== undefined) {
      const domain = this.domainOf(ignored);
      if (ignored === candidate.tests[0] || !leader) {
        return {
          reason: 'ignored',
          domain,
          message: `its rightmost value is for ${domain}, which is ignored`,
        };
      }
      if (!leader.tests.some((test) => this.isIgnored(test))) {
        return {
          reason: 'ignored',
          domain,
          message: `it needs a ${domain}, and another entry matches without one`,
        };
      }
    }
    return this.comparison(candidate, leader!);
  }

  private failure(test: number): Verdict {
    const { domain, values } = this.replica.paths.dictionaryOf(test);
    const wanted = quote(values.textOf(test >> LANE_BITS));
    if ((test & LANE_MASK) === CHANGE_SET_LANE) {
      return { reason: 'inactive', message: `the change set ${wanted} is not active` };
    }
    const given = Object.hasOwn(this.context, domain.name) ? quote(this.context[domain.name]!) : 'not given';
    return {
      reason: 'mismatch',
      domain: domain.name,
      message: `it is for ${domain.name} ${wanted}, and that is ${given}`,
    };
  }

  private comparison(candidate: Candidate, leader: Candidate): Verdict {
    const lane = decidingLane(candidate, leader);
    if (lane !== undefined) {
      const domain = this.domainOf(lane);
      const isAncestor = candidate.rank.some((own) => this.domainOf(own) === domain);
      const message = `a better match has ${isAncestor ? `a nearer ${domain}` : `a ${domain}, where this has *`}`;
      return { reason: 'outranked', domain, message };
    }
    if (candidate.entry !== leader.entry && samePattern(candidate, leader)) {
      const { changeSet } = this.replica.addressOf(leader.entry);
      return { reason: 'replaced', message: `the change set ${quote(changeSet!)} replaces it` };
    }
    return {
      reason: 'tied',
      message: 'another pattern differs only in ignored domains, so neither is picked',
    };
  }

  private passes(test: number): boolean {
    const lane = test & LANE_MASK;
    if (lane === CHANGE_SET_LANE) return this.query.changeSetTests.includes(test);
    return this.query.lanes[lane] === test || this.isIgnored(test);
  }

  private isIgnored(test: number): boolean {
    return this.replica.paths.isLaneOf(test & LANE_MASK, this.query.ignored);
  }

  private domainOf(testOrLane: number): string {
    return this.replica.paths.dictionaryOf(testOrLane).domain.name;
  }
}
