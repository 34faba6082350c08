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
import { type ConnectOptions, connect } from '../client/connect.ts';
import { internalsOf, type KeyValueResolver } from '../client/resolver.ts';
import type { AnyResolver } from '../client/typed.ts';
import type { Health, Status } from '../live/status.ts';
import { checkOptions, isPlainObject, kindOf } from '../model/checks.ts';
import type { Entry } from '../model/entries.ts';
import type { Resolver } from '../read/domain-resolver.ts';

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
  private stops: (() => void)[] = [];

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

  async initialize(): Promise<void> {
    const flags = this.connectOptions ? await connect(this.connectOptions) : this.flags!;
    this.flags = flags;
    const changed = new Set<string>();
    // One write reaches the three callbacks in one turn, and makes one event.
    const onChange = (entries: Entry[]): void => {
      if (changed.size === 0) queueMicrotask(() => this.announceChanges(changed));
      for (const { key } of entries) changed.add(key);
    };
    // OpenFeature says "ready" once this resolves, so a start from a cache must say "stale" after that.
    const afterReady = setImmediate(
      () => flags.status === 'live' || this.announce(flags.status, flags.health()),
    );
    const { domainListeners } = internalsOf(flags).data;
    const onDomains = (): void => queueMicrotask(() => this.events.emit(ProviderEvents.ConfigurationChanged));
    domainListeners.add(onDomains);
    this.stops = [
      () => domainListeners.delete(onDomains),
      flags.registerHook({ path: '*', onCreate: onChange, onUpdate: onChange, onDelete: onChange }),
      flags.on('status', (status, health) => this.announce(status, health)),
      () => clearImmediate(afterReady),
    ];
  }

  async onClose(): Promise<void> {
    for (const stop of this.stops.splice(0)) stop();
    if (this.connectOptions) await this.flags?.close();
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
    if (!flags) return fail(ErrorCode.PROVIDER_NOT_READY, 'The provider has not connected.');
    const entry = flags.getEntry(key, this.toResolver(context));
    if (!entry) {
      const exists = internalsOf(flags).data.replica.keys.find(key) !== 0;
      return exists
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

  private announceChanges(changed: Set<string>): void {
    const flagsChanged = [...changed];
    changed.clear();
    this.events.emit(ProviderEvents.ConfigurationChanged, { flagsChanged });
  }
}
