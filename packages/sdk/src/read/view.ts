import { checkOptions } from '../model/checks.ts';
import { EVERY_KEY, parseGlob } from '../model/glob.ts';
import type { Json } from '../model/values.ts';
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

export class BoundView implements View {
  private readonly source: { readonly replica: Replica };
  private readonly context: Context;
  private query: Query;
  private edition: number;

  constructor(source: { readonly replica: Replica }, resolver: unknown, options?: ViewOptions) {
    const { replica } = source;
    const context = new Context(replica.domains).read(resolver);
    if (options !== undefined || context.changeSets.length > 0) {
      const { changeSets } = checkOptions('view', options, ['changeSets']);
      context.changeSets = [...context.changeSets, ...toChangeSetNames(changeSets)];
    }
    this.source = source;
    this.context = context;
    this.query = context.bind(replica.paths);
    this.edition = replica.paths.edition;
  }

  get(key: string, defaultValue?: unknown): unknown {
    const { replica } = this.source;
    const entry = resolve(replica, keyIdOf(replica, key), this.queryFor(replica));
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

  /** An id from another edition may by now be another tenant's. */
  private queryFor(replica: Replica): Query {
    return this.edition === replica.paths.edition ? this.query : this.rebind(replica);
  }

  private rebind(replica: Replica): Query {
    if (this.context.domains !== replica.domains) this.context.realign(replica.domains);
    this.query = this.context.bind(replica.paths);
    this.edition = replica.paths.edition;
    return this.query;
  }
}
