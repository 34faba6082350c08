import type { Domain } from '../model/domains.ts';
import type { Replica } from '../replica/replica.ts';
import { MARK_WORDS, Query } from '../trie/layout.ts';
import {
  checkResolver,
  type DomainResolver,
  isIgnore,
  NO_CHANGE_SETS,
  toChangeSetNames,
} from './domain-resolver.ts';

const NOTHING_GIVEN = Object.freeze(Object.create(null));

/** What a resolver answered at one moment. Unlike a `Query`, it stays true when the replica changes. */
export class Context {
  domains: readonly Domain[];
  values: unknown[];
  /** One bit for each ignored domain. */
  ignored = 0;
  changeSets: readonly string[] = NO_CHANGE_SETS;

  constructor(domains: readonly Domain[]) {
    this.domains = domains;
    this.values = new Array(domains.length);
  }

  /** Asks for each domain once. */
  read(resolver: unknown = NOTHING_GIVEN): this {
    const source = resolver as Record<string, unknown>;
    if (typeof source?.getDomainValue === 'function') return this.ask(resolver as DomainResolver);
    if (source?.constructor !== Object) checkResolver(resolver);
    const { domains, values } = this;
    let ignored = 0;
    for (let index = 0; index < domains.length; index++) {
      const value = source[domains[index]!.name];
      if (isIgnore(value)) ignored |= 1 << index;
      values[index] = value;
    }
    this.ignored = ignored;
    this.changeSets = NO_CHANGE_SETS;
    return this;
  }

  bind({ paths }: Replica, query: Query = new Query(paths.blankLanes)): Query {
    const { dictionaries } = paths;
    const { values, changeSets } = this;
    const { lanes, marks } = query;
    for (let word = 0; word < MARK_WORDS; word++) marks[word] = 0;
    for (let index = 0; index < dictionaries.length; index++) {
      const dictionary = dictionaries[index]!;
      marks[index % MARK_WORDS]! |= dictionary.bind(dictionary.idOf(values[index]), lanes);
    }
    query.ignored = this.ignored;
    query.changeSetCount = 0;
    for (let index = 0; index < changeSets.length; index++) {
      const name = changeSets[index]!;
      query.activate(name, paths.changeSets.testFor(name));
    }
    return query;
  }

  /** A copy for these domains, with some values replaced. Those domains are no longer ignored. */
  withValues(domains: readonly Domain[], replaced: Readonly<Record<string, unknown>>): Context {
    const copy = Object.assign(new Context(this.domains), this);
    copy.realign(domains);
    for (const [index, { name }] of domains.entries()) {
      if (!Object.hasOwn(replaced, name)) continue;
      copy.values[index] = replaced[name];
      copy.ignored &= ~(1 << index);
    }
    return copy;
  }

  /** Follows a namespace that has gained domains. The new ones count as not given. */
  realign(domains: readonly Domain[]): void {
    const before = domains.map(({ name }) => this.domains.findIndex((domain) => domain.name === name));
    this.values = before.map((index) => this.values[index]);
    this.ignored = before.reduce(
      (bits, old, index) => (old < 0 ? bits : bits | (((this.ignored >> old) & 1) << index)),
      0,
    );
    this.domains = domains;
  }

  private ask(resolver: DomainResolver): this {
    const { domains, values } = this;
    let ignored = 0;
    for (let index = 0; index < domains.length; index++) {
      const value = resolver.getDomainValue(domains[index]!.name);
      if (isIgnore(value)) ignored |= 1 << index;
      values[index] = value;
    }
    this.ignored = ignored;
    this.changeSets = toChangeSetNames(resolver.getActiveChangeSets?.());
    return this;
  }
}
