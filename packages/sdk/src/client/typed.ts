// The resolver as the compiler sees it once `keyfall types` has described a namespace. Nothing here runs.
import type { Entry } from '../model/entries.ts';
import type { DomainResolver, DomainValue } from '../read/domain-resolver.ts';
import type { Explanation } from '../read/explain.ts';
import type { View, ViewOptions } from '../read/view.ts';
import type { DeleteOptions, MessageOption, SetOptions } from '../write/operations.ts';
import type { Committed, KeyValueResolver, PutOptions, Versioned } from './resolver.ts';

/** What `keyfall types` generates. */
export interface NamespaceTypes {
  domain: string;
  /** The type of each key's values. */
  values: object;
  /** What each message needs from `t`'s caller, for those that need anything. */
  messages: object;
}

/** The compiler works `keyof` out anew at each use, so the types below take it once, as a parameter (`types` benchmark). */
export type KeyOf<Types extends NamespaceTypes> = keyof Types['values'];

/**
 * No key holds a NUL, so this admits none. Beside a key's type it tells the compiler at once that a literal is
 * wanted, which it would otherwise find out by scanning every key at every call (`types` benchmark).
 */
export type NoKey = `\0${string}`;

export type ContextOf<Types extends NamespaceTypes> =
  DomainResolver | { readonly [Name in Types['domain']]?: DomainValue };

type ValuesOf<Types extends NamespaceTypes> = {
  readonly [Name in Types['domain']]?: string | number | boolean | bigint;
};

type Placed<Types extends NamespaceTypes, Options> = Omit<Options, 'pattern'> & {
  pattern?: string | ValuesOf<Types>;
};

export interface TypedView<Types extends NamespaceTypes, Keys extends KeyOf<Types> = KeyOf<Types>>
  extends Pick<View, 'all'> {
  get<Key extends Keys>(key: NoKey | Key): Types['values'][Key] | undefined;
  get<Key extends Keys, Default>(key: NoKey | Key, defaultValue: Default): Types['values'][Key] | Default;
}

type Retyped =
  | 'get'
  | 'getEntry'
  | 'view'
  | 'explain'
  | 'set'
  | 'put'
  | 'update'
  | 'delete'
  | 'deleteKey'
  | 'getOrDefine'
  | 'fetch'
  | 'deleteAll';

/** `getOrDefine` and `batch` take any key, so that a program can still make new ones. */
export interface TypedResolver<Types extends NamespaceTypes, Keys extends KeyOf<Types> = KeyOf<Types>>
  extends Omit<KeyValueResolver, Retyped> {
  /** Only for the compiler, which finds the types by it. */
  readonly '~types': Types;
  get<Key extends Keys>(key: NoKey | Key, resolver?: ContextOf<Types>): Types['values'][Key] | undefined;
  get<Key extends Keys, Default>(
    key: NoKey | Key,
    defaultValue: Default,
    resolver: ContextOf<Types> | undefined,
  ): Types['values'][Key] | Default;
  getEntry<Key extends Keys>(
    key: NoKey | Key,
    resolver?: ContextOf<Types>,
  ): Entry<Types['values'][Key]> | undefined;
  view(resolver?: ContextOf<Types>, options?: ViewOptions): TypedView<Types, Keys>;
  getOrDefine<Value>(
    key: string,
    defaultValue: Value,
    resolver?: ContextOf<Types>,
    options?: { description?: string },
  ): Value;
  fetch(glob: string, resolver?: ContextOf<Types>, options?: { where?: ValuesOf<Types> }): Entry[];
  explain(key: Keys, resolver?: ContextOf<Types>): Explanation;
  set<Key extends Keys>(
    key: NoKey | Key,
    value: Types['values'][Key],
    options?: Placed<Types, SetOptions & MessageOption>,
  ): Promise<Versioned>;
  put(values: Partial<Types['values']>, options?: Placed<Types, PutOptions>): Promise<Committed>;
  update<Key extends Keys>(
    key: NoKey | Key,
    change: (
      value: Mutable<Types['values'][Key]> | undefined,
    ) => Types['values'][Key] | Promise<Types['values'][Key]>,
    options?: Placed<Types, PutOptions>,
  ): Promise<Versioned>;
  delete(key: Keys, options?: Placed<Types, DeleteOptions & MessageOption>): Promise<Committed>;
  deleteAll(
    glob: string,
    options?: Placed<Types, MessageOption & { where?: ValuesOf<Types> }>,
  ): Promise<Committed>;
  deleteKey(key: Keys, options?: MessageOption): Promise<Committed>;
}

type Mutable<Value> = { -readonly [Name in keyof Value]: Mutable<Value[Name]> };

/** For the calls that take a resolver whether or not it is typed. */
export type AnyResolver = Omit<KeyValueResolver, Retyped>;
