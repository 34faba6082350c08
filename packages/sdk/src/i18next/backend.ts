import { internalsOf } from '../client/resolver.ts';
import type { AnyResolver } from '../client/typed.ts';
import { checkLanguageDomain } from '../i18n/fallback.ts';
import { type ErrorListener, runGuarded } from '../live/hooks.ts';
import type { LiveData } from '../live/live-data.ts';
import { checkOptions } from '../model/checks.ts';
import { runAtOnce, runInSlices } from '../model/steps.ts';
import { splitTag } from '../model/translations.ts';
import type { Context } from '../read/context.ts';
import type { Resolver } from '../read/domain-resolver.ts';
import { hasLiveEntry } from '../read/lookup.ts';
import { captureContext } from '../read/view.ts';
import { FollowedBundle } from './followed-bundle.ts';
import { LocaleTexts } from './locale-texts.ts';
import type { Resources } from './resources.ts';

/** What goes in i18next's `backend` option. */
export interface KeyfallBackendOptions {
  texts: AnyResolver;
  /** The other domains, such as `{ partner: 'acme' }`. They are fixed for the instance. */
  context?: Resolver;
  changeSets?: Iterable<string>;
}

/** As much of i18next as the backend uses, so that the SDK need not depend on it. */
interface ResourceStore {
  data: Record<string, Record<string, Resources> | undefined>;
  emit(event: 'added', language: string, namespace: string, resources: Resources): void;
}

interface I18nextOptions {
  keySeparator?: string | false;
  defaultNS?: string | false | readonly string[];
  initAsync?: boolean;
  /** The name of `initAsync` before i18next 24. */
  initImmediate?: boolean;
}

const MAX_FOLLOWED = 10_000;
/** A change to so few keys shows before its write resolves. A larger one is taken in slices (`stalls` benchmarks). */
const KEYS_AT_ONCE = 32;

/** Serves an i18next instance from a namespace, and keeps it current. */
export class KeyfallBackend {
  static readonly type = 'backend';
  readonly type = 'backend' as const;
  private readonly bundles = new Map<string, FollowedBundle>();
  private data!: LiveData;
  private report!: ErrorListener;
  private context!: Context;
  private store!: ResourceStore;
  private settings!: I18nextOptions;
  /** A field, so that it lives exactly as long as the backend does. */
  private readonly listener = (keys?: ReadonlySet<string>): void => this.refresh(keys);
  private stop: (() => void) | undefined;

  init(services: unknown, options: object, settings: object): void {
    const given = checkOptions("i18next's backend option", options, ['texts', 'context', 'changeSets']);
    const { texts, context, changeSets } = given as unknown as KeyfallBackendOptions;
    this.close();
    ({ data: this.data, report: this.report } = internalsOf(texts));
    checkLanguageDomain(this.data.replica);
    this.context = captureContext(this.data.replica, context, { changeSets });
    this.store = (services as { resourceStore: ResourceStore }).resourceStore;
    this.settings = settings;
    this.stop = followWeakly(this.data, this.context.changeSets, new WeakRef(this.listener));
  }

  read(language: string, namespace: string, done: (error: null, resources: Resources) => void): void {
    const locale = splitTag(language)?.locale;
    if (!locale) return void done(null, {});
    const { store, settings } = this;
    const id = `${language} ${namespace}`;
    let isRead = false;
    const bundle: FollowedBundle = new FollowedBundle(
      this.data,
      new LocaleTexts(this.data, this.context, locale),
      {
        separator: settings.keySeparator ?? '.',
        prefix: () => this.prefixOf(namespace),
        current: () => store.data[language]?.[namespace],
        publish: (resources) => {
          if (!isRead) {
            isRead = true;
            return done(null, resources);
          }
          // The backend may have been closed, or the bundle read again, during a catch-up.
          if (this.bundles.get(id) !== bundle) return;
          // addResourceBundle would copy the whole bundle, and cannot remove a key.
          store.data[language] = { ...store.data[language], [namespace]: resources };
          store.emit('added', language, namespace, resources);
        },
      },
    );
    if (this.bundles.size < MAX_FOLLOWED || this.bundles.has(id)) this.bundles.set(id, bundle);
    const mustNotWait = settings.initAsync === false || settings.initImmediate === false;
    this.catchUp(bundle, mustNotWait || bundle.note(undefined) <= KEYS_AT_ONCE);
  }

  /** Stops following changes. An instance that is dropped stops by itself. */
  close(): void {
    this.stop?.();
    this.bundles.clear();
  }

  private refresh(keys: ReadonlySet<string> | undefined): void {
    for (const bundle of this.bundles.values()) {
      if (!keys) bundle.texts.unbind();
      const count = bundle.note(keys);
      if (count > 0 && !bundle.isBusy) this.catchUp(bundle, count <= KEYS_AT_ONCE);
    }
  }

  private catchUp(bundle: FollowedBundle, isAtOnce: boolean): void {
    bundle.isBusy = true;
    const run = isAtOnce ? runAtOnce : runInSlices;
    runGuarded('Updating an i18next bundle', () => run(bundle.catchUp()), this.report);
  }

  /** Files such as `de.json` give keys without a prefix, which belong to the default namespace. */
  private prefixOf(namespace: string): string {
    const { replica } = this.data;
    const prefix = `${namespace}:`;
    if (![this.settings.defaultNS].flat().includes(namespace)) return prefix;
    let isUsed = false;
    replica.scanKeys({ text: prefix, isPrefix: true }, (key) => {
      // A draft must not move the namespace for an instance that previews none.
      isUsed = this.context.changeSets.length > 0 || hasLiveEntry(replica, key);
      return !isUsed;
    });
    return isUsed ? prefix : '';
  }
}

/**
 * Tells the listener of each write's keys, and without keys of a change to the namespace's settings. The data
 * outlives many instances, so it holds the listener weakly, and forgets it once it has been collected.
 */
function followWeakly(
  data: LiveData,
  changeSets: readonly string[],
  listener: WeakRef<(keys?: ReadonlySet<string>) => void>,
): () => void {
  const tell = (keys?: ReadonlySet<string>): void => listener.deref()?.(keys);
  const unregister = data.hooks.observeKeys((name) => changeSets.includes(name), tell);
  const stop = (): void => {
    unregister();
    data.domainListeners.delete(tell);
    registry.unregister(listener);
  };
  // The registry lasts as long as these closures, so it keeps nothing alive once the data is dropped too.
  const registry = new FinalizationRegistry(stop);
  registry.register(listener.deref()!, undefined, listener);
  data.domainListeners.add(tell);
  return stop;
}
