import { quote } from '../model/checks.ts';
import type { Replica } from '../replica/replica.ts';
import {
  CHANGE_SET_LANE,
  type EntryIndex,
  isStaged,
  LANE_BITS,
  LANE_MASK,
  type Query,
  type Test,
} from '../trie/layout.ts';
import { type Candidate, decidingLane, samePattern, toCandidate } from './ranking.ts';

export type LossReason = 'replaced' | 'tied' | 'outranked' | 'ignored' | 'inactive' | 'mismatch';

export interface Verdict {
  reason: LossReason;
  /** The domain that decided, where one did. */
  domain?: string;
  /** The reason as a sentence. */
  message: string;
}

/** A resolver's values: `null` for an ignored domain, and nothing for one that is not given. */
export type GivenValues = Record<string, string | null>;

/** Whether two paths agree in the bits of a mask. */
function isAlike(a: readonly Test[], b: readonly Test[], mask: number): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if ((a[index]! ^ b[index]!) & mask) return false;
  return true;
}

/** Says why an entry is not the answer. */
export class Judge {
  private readonly replica: Replica;
  private readonly query: Query;
  private readonly context: GivenValues;
  /** The winner or, after a tie, one of the tied. */
  private readonly leader: Candidate | undefined;
  /** The last live entry that `reasonFor` judged, unless it was a special case. */
  private precedent: { path: Test[]; reason: LossReason } | undefined;

  constructor(replica: Replica, query: Query, context: GivenValues, leader: Candidate | undefined) {
    this.replica = replica;
    this.query = query;
    this.context = context;
    this.leader = leader;
  }

  /**
   * The reason alone, for an entry whose pattern fits the resolver. Live entries that name the same domains lose
   * for the same reason, and a wide key has them in long runs. Only the leader's own pattern is a special case.
   */
  reasonFor(entry: EntryIndex): LossReason {
    const path = this.replica.records.pathOf(entry);
    const { precedent, leader } = this;
    const isSpecial = isStaged(path) || (leader !== undefined && isAlike(path, leader.tests, -1));
    if (!isSpecial && precedent && isAlike(path, precedent.path, LANE_MASK)) return precedent.reason;
    const { reason } = this.verdictOn(entry);
    if (!isSpecial) this.precedent = { path, reason };
    return reason;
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
