import { checkOptions } from '../model/checks.ts';
import { EVERY_KEY, parseGlob } from '../model/glob.ts';
import type { Json } from '../model/values.ts';
import type { Memo } from '../replica/memos.ts';
import type { Replica } from '../replica/replica.ts';
import { NO_ENTRY, type Query } from '../trie/layout.ts';
import { Context } from './context.ts';
import { toChangeSetNames } from './domain-resolver.ts';
import { keyIdOf, resolve, resolveValue, valueOrNothing } from './lookup.ts';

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
  /** The edition in which screens, lists and memos give the whole answer. */
  private shortcutEdition = NO_EDITION;
  private memo: Memo | undefined = undefined;
  /** The query's marks. As fields, they spare each read a cache miss. */
  private first = 0;
  private second = 0;
  private third = 0;
  private fourth = 0;
  private signature = 0;
  private listReads = 0;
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
    let value: Json | undefined;
    if (this.shortcutEdition === replica.paths.edition) {
      const { memo } = this;
      value = memo
        ? memo[keyId]
        : replica.screens.pass(keyId, this.first, this.second, this.third, this.fourth);
      if (value === undefined) value = this.match(replica, keyId);
    } else {
      value = resolveValue(replica, keyId, this.queryFor(replica));
    }
    return value === undefined ? defaultValue : value;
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

  private match(replica: Replica, keyId: number): Json | undefined {
    const entry = replica.lists.match(keyId, this.signature);
    if (entry < 0) return resolveValue(replica, keyId, this.queryFor(replica));
    const value = valueOrNothing(replica, entry);
    const { memo } = this;
    if (memo) {
      if (keyId < memo.length) memo[keyId] = value;
    } else if (this.listReads < READS_TO_EARN_MEMO && ++this.listReads === READS_TO_EARN_MEMO) {
      this.memo = replica.memos.memoFor(this.signature, replica.keys.highestId);
    }
    return value;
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
    this.shortcutEdition = query.changeSetCount === 0 && query.ignored === 0 ? this.edition : NO_EDITION;
    this.signature = replica.lists.signatureOf(query.lanes);
    [this.first, this.second, this.third, this.fourth] = query.marks;
    this.memo = undefined;
    this.listReads = 0;
    return query;
  }
}
