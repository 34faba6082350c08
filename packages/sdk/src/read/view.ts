import { checkOptions } from '../model/checks.ts';
import { EVERY_KEY, parseGlob } from '../model/glob.ts';
import type { Json } from '../model/values.ts';
import { UNLISTED } from '../replica/match-lists.ts';
import type { Replica } from '../replica/replica.ts';
import { NO_ENTRY, type Query } from '../trie/layout.ts';
import { Context } from './context.ts';
import { toChangeSetNames } from './domain-resolver.ts';
import { keyIdOf, resolve } from './lookup.ts';

export interface ViewOptions {
  /** Active beside those that the resolver names. */
  changeSets?: Iterable<string>;
}

/** A resolver's values, bound once. It sees later changes to the data. */
export interface View {
  get<Value = Json>(key: string): Value | undefined;
  get<Value>(key: string, defaultValue: Value): Value;
  /** Every key under the glob that has a match, sorted. */
  all(glob?: string): Map<string, Json>;
}

/** A resolver's values and change sets as they are now. */
export function captureContext(replica: Replica, resolver: unknown, options?: ViewOptions): Context {
  const context = new Context(replica.domains).read(resolver);
  if (options !== undefined || context.changeSets.length > 0) {
    const { changeSets } = checkOptions('A view', options, ['changeSets']);
    context.changeSets = [...context.changeSets, ...toChangeSetNames(changeSets)];
  }
  return context;
}

const NO_EDITION = 0;
/** More than a view that serves one request makes. */
const READS_TO_EARN_MEMO = 256;

export class BoundView implements View {
  private readonly source: { readonly replica: Replica };
  /** The edition in which a match list and this signature give the whole answer. */
  private listEdition = NO_EDITION;
  private signature = 0;
  private memo: Int32Array | undefined = undefined;
  private reads = 0;
  private edition = NO_EDITION;
  private query: Query;
  private readonly context: Context;

  constructor(source: { readonly replica: Replica }, resolver: unknown, options?: ViewOptions) {
    const { replica } = source;
    this.source = source;
    this.context = captureContext(replica, resolver, options);
    this.query = this.bind(replica);
  }

  get(key: string, defaultValue?: unknown): unknown {
    const { replica } = this.source;
    const keyId = keyIdOf(replica, key);
    let entry = UNLISTED;
    if (this.listEdition === replica.paths.edition) {
      const { memo, signature } = this;
      entry = memo ? replica.lists.recall(memo, keyId, signature) : this.match(replica, keyId);
    }
    if (entry < 0) entry = resolve(replica, keyId, this.queryFor(replica));
    return entry === NO_ENTRY ? defaultValue : replica.records.valueAt(entry);
  }

  all(glob?: string): Map<string, Json> {
    const { replica } = this.source;
    const query = this.queryFor(replica);
    const found: [string, Json][] = [];
    replica.scanKeys(glob === undefined ? EVERY_KEY : parseGlob(glob), (key, keyId) => {
      const entry = resolve(replica, keyId, query);
      if (entry !== NO_ENTRY) found.push([key, replica.records.valueAt(entry)]);
      return true;
    });
    return new Map(found);
  }

  private match({ lists, keys }: Replica, keyId: number): number {
    if (this.reads < READS_TO_EARN_MEMO && ++this.reads === READS_TO_EARN_MEMO) {
      this.memo = lists.memoFor(this.signature, keys.highestId);
    }
    return lists.match(keyId, this.signature);
  }

  /** An id from another edition may by now be another tenant's. */
  private queryFor(replica: Replica): Query {
    if (this.edition !== replica.paths.edition) this.query = this.bind(replica);
    return this.query;
  }

  private bind(replica: Replica): Query {
    if (this.context.domains !== replica.domains) this.context.realign(replica.domains);
    const query = this.context.bind(replica);
    this.edition = replica.paths.edition;
    this.listEdition = query.changeSetCount === 0 && query.ignored === 0 ? this.edition : NO_EDITION;
    this.signature = query.signature;
    this.memo = undefined;
    this.reads = 0;
    return query;
  }
}
