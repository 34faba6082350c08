import type { Backend } from '../backends/backend.ts';
import type { ErrorListener, Hook } from '../live/hooks.ts';
import type { LiveData } from '../live/live-data.ts';
import type { Health, Status, StatusListener } from '../live/status.ts';
import { checkCount, checkKey, checkOptions, isPlainObject, kindOf } from '../model/checks.ts';
import type { Domain, DomainDefinition } from '../model/domains.ts';
import type { Entry } from '../model/entries.ts';
import { KeyfallError } from '../model/errors.ts';
import { parseGlob } from '../model/glob.ts';
import type { Pattern, Where } from '../model/patterns.ts';
import type { Json } from '../model/values.ts';
import { readHistory } from '../protocol/history.ts';
import type { HistoryRecord } from '../protocol/messages.ts';
import { type MapBackedDomainResolver, parseQuery, type Resolver } from '../read/domain-resolver.ts';
import { type Explanation, explain } from '../read/explain.ts';
import { fetchEntries } from '../read/fetch.ts';
import { BoundView, type View, type ViewOptions } from '../read/view.ts';
import { entryOrNothing } from '../replica/replica.ts';
import {
  type BatchOperation,
  checkEntryOptions,
  DELETE_OPTIONS,
  type DeleteOptions,
  type EntryOptions,
  type MessageOption,
  SET_OPTIONS,
  type SetOptions,
  type Write,
  whereIn,
} from '../write/operations.ts';
import { Writer } from './writer.ts';

export interface Committed {
  /** The store's revision once the write was in. */
  revision: number;
}

export interface Versioned extends Committed {
  /** Opaque. Pass it as `ifVersion`. */
  version: string;
}

export type PutOptions = EntryOptions & MessageOption & Pick<SetOptions, 'ttlSeconds'>;

export interface WhereOption {
  /** Only the entries whose patterns name these values, whatever else they name. */
  where?: Where;
}

const PUT_OPTIONS = ['pattern', 'changeSet', 'ttlSeconds', 'message'];

/** One namespace. Reads are synchronous; a write resolves once it is committed and visible to them. */
export class KeyValueResolver {
  private readonly data: LiveData;
  private readonly backend: Backend;
  private readonly writer: Writer;
  private readonly report: ErrorListener;
  private closing: Promise<void> | undefined;

  /** Use `connect` or `inMemory`. */
  constructor(backend: Backend, timeoutMs: number, report: ErrorListener) {
    this.data = backend.data;
    this.backend = backend;
    this.report = report;
    this.writer = new Writer(backend, timeoutMs, this.report);
  }

  /** The domains' names, least binding first. */
  get domains(): string[] {
    return this.data.replica.domains.map(({ name }) => name);
  }

  /** The domains with their settings. */
  get domainDefinitions(): readonly Domain[] {
    return this.data.replica.domains;
  }

  get revision(): number {
    return this.data.position.revision;
  }

  get status(): Status {
    return this.backend.status.status;
  }

  health(): Health {
    return this.backend.status.health();
  }

  /** Returns a function that removes the listener. */
  on(event: 'status', listener: StatusListener): () => void {
    if (event !== 'status' || typeof listener !== 'function') {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        "Call on('status', listener). For changes to data, use registerHook.",
      );
    }
    this.backend.status.listeners.add(listener);
    return () => void this.backend.status.listeners.delete(listener);
  }

  /** The best match, or else the default. The number of arguments picks the form. */
  get<Value = Json>(key: string, resolver?: Resolver): Value | undefined;
  get<Value>(key: string, defaultValue: Value, resolver: Resolver | undefined): Value;
  get(key: string, second?: unknown, third?: unknown): unknown {
    // biome-ignore lint/complexity/noArguments: a rest parameter could allocate
    const hasDefault = arguments.length > 2;
    const value = this.data.lookup.read(key, hasDefault ? third : second);
    return value === undefined && hasDefault ? second : value;
  }

  getEntry(key: string, resolver?: Resolver): Entry | undefined {
    const { lookup } = this.data;
    return entryOrNothing(lookup.replica, lookup.find(key, resolver), key);
  }

  /** Like `get`. If the key has no entry at all, it also stores the default, in the background. */
  getOrDefine<Value>(
    key: string,
    defaultValue: Value,
    resolver?: Resolver,
    options?: { description?: string },
  ): Value {
    const value = this.get(key, defaultValue, resolver);
    if (value === defaultValue || Number.isNaN(value)) {
      if (this.data.replica.keys.find(key) !== 0) return value;
      const { description } = checkOptions('getOrDefine', options, ['description']);
      this.writer.define(key, defaultValue, description as string | undefined);
    }
    return value;
  }

  /** Binds a resolver's values once, for the many look-ups of one request. */
  view(resolver?: Resolver, options?: ViewOptions): View {
    return new BoundView(this.data, resolver, options);
  }

  /** Stored entries, sorted by key. With a resolver, only those that match it. */
  fetch(glob: string, resolver?: Resolver, options?: WhereOption): Entry[] {
    const { replica } = this.data;
    const where = whereIn(checkOptions('fetch', options, ['where']), replica.domains);
    return fetchEntries(replica, parseGlob(glob), resolver, where);
  }

  /** The winner, and why each other entry of the key lost. */
  explain(key: string, resolver?: Resolver): Explanation {
    return explain(this.data.replica, key, resolver);
  }

  /** A resolver from text such as `en|UK||7`, where an empty slot ignores its domain. */
  resolverFor(query: string): MapBackedDomainResolver {
    return parseQuery(query, this.data.replica.domains);
  }

  /** Returns a function that unregisters the hook. */
  registerHook(hook: Hook): () => void {
    return this.data.hooks.register(hook);
  }

  async set(key: string, value: unknown, options?: SetOptions & MessageOption): Promise<Versioned> {
    const operation = { ...checkOptions('set', options, SET_OPTIONS), op: 'set', key, value } as const;
    const { revision, version } = await this.writer.submit({ op: 'batch', operations: [operation] });
    return { revision, version: version! };
  }

  /** Sets many keys under one pattern, atomically. */
  async put(values: object, options?: PutOptions): Promise<Committed> {
    const { message, ...shared } = checkOptions('put', options, PUT_OPTIONS);
    if (!isPlainObject(values)) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `put takes an object of values by key, not ${kindOf(values)}.`,
      );
    }
    checkEntryOptions(shared, this.data.replica.domains);
    const operations = Object.entries(values).map(
      ([key, value]) => ({ ...shared, op: 'set', key, value }) as const,
    );
    return this.commit({ op: 'batch', operations }, { message }, []);
  }

  /** Applies all of the operations as one revision, or none. */
  async batch(operations: readonly BatchOperation[], options?: MessageOption): Promise<Committed> {
    return this.commit({ op: 'batch', operations }, options, []);
  }

  /**
   * Replaces one exact entry's value with what `change` makes of it, and tries again if somebody else
   * was faster. The entry keeps its expiry unless `ttlSeconds` is given.
   */
  async update<Value = Json>(
    key: string,
    change: (value: Value | undefined) => Value | Promise<Value>,
    options?: PutOptions,
  ): Promise<Versioned> {
    const given = checkOptions('update', options, PUT_OPTIONS);
    const { revision, version } = await this.writer.update(key, change as (value: unknown) => unknown, given);
    return { revision, version: version! };
  }

  /** Deletes one entry. */
  async delete(key: string, options?: DeleteOptions & MessageOption): Promise<Committed> {
    return this.batch([{ ...checkOptions('delete', options, DELETE_OPTIONS), op: 'delete', key }]);
  }

  /** Deletes every entry of a key, staged ones too. */
  async deleteKey(key: string, options?: MessageOption): Promise<Committed> {
    return this.commit({ op: 'deleteKey', key }, options, []);
  }

  /** Deletes every entry under a glob, or only those with exactly `pattern`, or those that `where` selects. */
  async deleteAll(
    glob: string,
    options?: { pattern?: Pattern } & WhereOption & MessageOption,
  ): Promise<Committed> {
    return this.commit({ op: 'deleteAll', glob }, options, ['pattern', 'where']);
  }

  /** Makes a change set's entries live. It refuses an unknown name and, unless forced, if a live entry changed after it was staged. */
  async publishChangeSet(name: string, options?: { force?: boolean } & MessageOption): Promise<Committed> {
    return this.commit({ op: 'publishChangeSet', name }, options, ['force']);
  }

  async deleteChangeSet(name: string, options?: MessageOption): Promise<Committed> {
    return this.commit({ op: 'deleteChangeSet', name }, options, []);
  }

  /** Adds domains at the end, where they bind most, or before another. No existing answer changes. */
  async addDomains(
    domains: readonly DomainDefinition[],
    options?: { before?: string } & MessageOption,
  ): Promise<Committed> {
    return this.commit({ op: 'addDomains', domains }, options, ['before']);
  }

  /** Replaces all of a domain's parents. */
  async setParents(
    domain: string,
    parents: Readonly<Record<string, string>>,
    options?: MessageOption,
  ): Promise<Committed> {
    return this.commit({ op: 'setParents', domain, parents }, options, []);
  }

  /** Sets these parents, takes away those that are `null`, and keeps the others, in one step. */
  async editParents(
    domain: string,
    parents: Readonly<Record<string, string | null>>,
    options?: MessageOption,
  ): Promise<Committed> {
    return this.commit({ op: 'editParents', domain, parents }, options, []);
  }

  /** A key's changes, newest first. */
  async history(key: string, options?: { limit?: number } & WhereOption): Promise<HistoryRecord[]> {
    this.writer.checkOpen();
    const given = checkOptions('history', options, ['limit', 'where']);
    const { limit = Number.MAX_SAFE_INTEGER } = given;
    const where = whereIn(given, this.data.replica.domains);
    checkKey(key);
    return readHistory(Math.floor(checkCount('limit', limit)), (rest, before) =>
      this.backend.history(key, rest, before, where),
    );
  }

  async description(key: string): Promise<string | undefined> {
    this.writer.checkOpen();
    return this.backend.description(checkKey(key));
  }

  /** Resolves once everything committed before the call is visible here. */
  async sync(): Promise<void> {
    this.writer.checkOpen();
    await this.backend.sync();
  }

  /** Lets earlier writes finish, then disconnects. Reads go on answering from the last data. */
  close(): Promise<void> {
    this.closing ??= this.writer.close().then(async () => {
      this.backend.status.close();
      await this.backend.close();
      this.data.close();
    });
    return this.closing;
  }

  private async commit(write: Write, options: unknown, known: string[]): Promise<Committed> {
    const { revision } = await this.writer.submit({
      ...checkOptions(write.op, options, [...known, 'message']),
      ...write,
    });
    return { revision };
  }
}

/** For the SDK's own subpaths. It goes by shape, since the resolver may come from the other module format. */
export function internalsOf(resolver: unknown): { data: LiveData; report: ErrorListener } {
  const internals = resolver as { data?: LiveData; report: ErrorListener } | undefined;
  if (internals?.data?.replica) return { data: internals.data, report: internals.report };
  const cure = resolver instanceof Promise ? 'Await it first.' : 'Pass what connect or inMemory returns.';
  throw new KeyfallError(
    'INVALID_ARGUMENT',
    `The texts must be a resolver, not ${kindOf(resolver)}. ${cure}`,
  );
}
