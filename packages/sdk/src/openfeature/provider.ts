import {
  ErrorCode,
  type EvaluationContext,
  type JsonValue,
  OpenFeatureEventEmitter,
  type Provider,
  ProviderEvents,
  type ResolutionDetails,
  StandardResolutionReasons,
} from '@openfeature/server-sdk';
import type { ConnectOptions } from '../client/connect.ts';
import { internalsOf, type KeyValueResolver } from '../client/resolver.ts';
import type { AnyResolver } from '../client/typed.ts';
import type { Health, Status } from '../live/status.ts';
import { checkOptions, isPlainObject, kindOf } from '../model/checks.ts';
import { type DomainResolver, type Resolver, toChangeSetNames } from '../read/domain-resolver.ts';
import { hasLiveEntry } from '../read/lookup.ts';
import { Connection } from './connection.ts';

export interface KeyfallProviderOptions {
  /** Without it, each attribute that is named like a domain is that domain's value. */
  toResolver?: ((context: EvaluationContext) => Resolver) | undefined;
}

type FlagType = 'boolean' | 'string' | 'number' | 'object';

/** Answers OpenFeature's evaluations from one namespace, in which each key is a flag. */
export class KeyfallProvider implements Provider {
  readonly metadata = { name: 'keyfall' } as const;
  readonly runsOn = 'server' as const;
  readonly events: OpenFeatureEventEmitter = new OpenFeatureEventEmitter();
  private readonly connectOptions: ConnectOptions | undefined;
  private readonly toResolver: (context: EvaluationContext) => Resolver;
  private flags: KeyValueResolver | undefined;
  private connection: Connection | undefined;
  private stops: (() => void)[] = [];
  /** Whether `toResolver` has ever activated a change set. Until then, edits to drafts change no answer. */
  private hasPreviewed = false;

  /** Takes a resolver, which stays the caller's to close, or the options to connect with. */
  constructor(source: AnyResolver | ConnectOptions, options?: KeyfallProviderOptions) {
    const { toResolver = (context) => context } = checkOptions('KeyfallProvider', options, [
      'toResolver',
    ]) as KeyfallProviderOptions;
    this.toResolver = toResolver;
    const given: unknown = source;
    if (isPlainObject(given)) this.connectOptions = source as ConnectOptions;
    else this.flags = internalsOf(given) && (given as KeyValueResolver);
  }

  /** If the first connect fails, this rejects, and the provider emits `Ready` once a later one succeeds. */
  async initialize(): Promise<void> {
    if (this.stops.length > 0) return;
    if (!this.connectOptions) return this.follow(this.flags!, false);
    // A second call joins a first attempt that is under way, and replaces one that has failed.
    if (this.connection?.failure) void this.onClose();
    this.connection ??= new Connection(this.connectOptions, (flags, isLate) => this.follow(flags, isLate));
    await this.connection.opened;
  }

  async onClose(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    for (const stop of this.stops.splice(0)) stop();
    await connection?.close();
  }

  async resolveBooleanEvaluation(
    key: string,
    defaultValue: boolean,
    context: EvaluationContext,
  ): Promise<ResolutionDetails<boolean>> {
    return this.evaluate('boolean', key, defaultValue, context);
  }

  async resolveStringEvaluation(
    key: string,
    defaultValue: string,
    context: EvaluationContext,
  ): Promise<ResolutionDetails<string>> {
    return this.evaluate('string', key, defaultValue, context);
  }

  async resolveNumberEvaluation(
    key: string,
    defaultValue: number,
    context: EvaluationContext,
  ): Promise<ResolutionDetails<number>> {
    return this.evaluate('number', key, defaultValue, context);
  }

  async resolveObjectEvaluation<Value extends JsonValue>(
    key: string,
    defaultValue: Value,
    context: EvaluationContext,
  ): Promise<ResolutionDetails<Value>> {
    return this.evaluate('object', key, defaultValue, context);
  }

  private evaluate<Value>(
    type: FlagType,
    key: string,
    defaultValue: Value,
    context: EvaluationContext,
  ): ResolutionDetails<Value> {
    const { flags } = this;
    const fail = (errorCode: ErrorCode, errorMessage: string): ResolutionDetails<Value> => ({
      value: defaultValue,
      reason: StandardResolutionReasons.ERROR,
      errorCode,
      errorMessage,
    });
    if (!flags) {
      const reason = this.connection?.failure?.message ?? '';
      return fail(ErrorCode.PROVIDER_NOT_READY, `The provider has not connected. ${reason}`.trim());
    }
    const resolver = this.toResolver(context);
    const entry = flags.getEntry(key, resolver);
    this.hasPreviewed ||= activatesChangeSets(resolver);
    if (!entry) {
      return hasLiveEntry(internalsOf(flags).data.replica, key)
        ? { value: defaultValue, reason: StandardResolutionReasons.DEFAULT }
        : fail(ErrorCode.FLAG_NOT_FOUND, 'The namespace has no such key.');
    }
    const { value, pattern, version } = entry;
    if (typeof value !== type || value === null)
      return fail(
        ErrorCode.TYPE_MISMATCH,
        `The value is ${kindOf(value)}, and the call asks for the type ${type}.`,
      );
    const usual =
      pattern === '*' ? StandardResolutionReasons.STATIC : StandardResolutionReasons.TARGETING_MATCH;
    const reason = flags.status === 'live' ? usual : StandardResolutionReasons.STALE;
    return { value: value as Value, variant: pattern, reason, flagMetadata: { version } };
  }

  private announce(status: Status, { reason = 'The resolver is closed.' }: Health): void {
    if (status === 'live') this.events.emit(ProviderEvents.Ready);
    else this.events.emit(ProviderEvents.Stale, { message: reason });
  }

  private follow(flags: KeyValueResolver, isLate: boolean): void {
    this.flags = flags;
    const { hooks, domainListeners } = internalsOf(flags).data;
    const announceChange = (keys?: Set<string>): void =>
      queueMicrotask(() =>
        this.events.emit(ProviderEvents.ConfigurationChanged, keys && { flagsChanged: [...keys] }),
      );
    // OpenFeature says "ready" once `initialize` resolves, so a start from a cache must say "stale" after that.
    const afterReady = setImmediate(
      () => flags.status === 'live' || this.announce(flags.status, flags.health()),
    );
    domainListeners.add(announceChange);
    this.stops = [
      () => domainListeners.delete(announceChange),
      hooks.observeKeys(() => this.hasPreviewed, announceChange),
      flags.on('status', (status, health) => this.announce(status, health)),
      () => clearImmediate(afterReady),
    ];
    if (isLate) this.events.emit(ProviderEvents.Ready);
  }
}

function activatesChangeSets(resolver: Resolver | undefined): boolean {
  const own = resolver as DomainResolver | undefined;
  return (
    typeof own?.getActiveChangeSets === 'function' && toChangeSetNames(own.getActiveChangeSets()).length > 0
  );
}
