import { internalsOf } from '../client/resolver.ts';
import type { AnyResolver } from '../client/typed.ts';
import { checkLanguageDomain, queryFor } from '../i18n/fallback.ts';
import type { LiveData } from '../live/live-data.ts';
import { checkOptions } from '../model/checks.ts';
import type { Entry } from '../model/entries.ts';
import { DEFAULT_TRANSLATIONS, type Locale, splitTag } from '../model/translations.ts';
import type { Json } from '../model/values.ts';
import type { Context } from '../read/context.ts';
import type { Resolver } from '../read/domain-resolver.ts';
import { resolve } from '../read/lookup.ts';
import { captureContext } from '../read/view.ts';
import { NO_ENTRY } from '../trie/layout.ts';
import { type Resources, toResources } from './resources.ts';

/** What goes in i18next's `backend` option. */
export interface KeyfallBackendOptions {
  texts: AnyResolver;
  /** The other domains, such as `{ partner: 'acme' }`. They are fixed for the instance. */
  context?: Resolver;
  changeSets?: Iterable<string>;
}

/** As much of i18next as the backend uses, so that the SDK need not depend on it. */
interface I18nextServices {
  resourceStore: {
    removeResourceBundle(language: string, namespace: string): void;
    addResourceBundle(
      language: string,
      namespace: string,
      resources: Resources,
      deep: boolean,
      overwrite: boolean,
      options: object,
    ): void;
  };
}

interface I18nextOptions {
  keySeparator?: string | false;
  defaultNS?: string | false | readonly string[];
}

/** One language of one i18next namespace, as it was last handed over. */
interface Loaded {
  language: string;
  namespace: string;
  locale: Locale;
  /** What its keys start with in Keyfall. */
  prefix: string;
  texts: Map<string, Json>;
}

const MAX_FOLLOWED = 10_000;

/** Serves an i18next instance from a namespace, and keeps it current. */
export class KeyfallBackend {
  static readonly type = 'backend';
  readonly type = 'backend' as const;
  private readonly loaded = new Map<string, Loaded>();
  private data!: LiveData;
  private context!: Context;
  private services!: I18nextServices;
  private settings!: I18nextOptions;
  private unregister: (() => void) | undefined;

  init(services: unknown, options: object, settings: object): void {
    const given = checkOptions("i18next's backend option", options, ['texts', 'context', 'changeSets']);
    const { texts, context, changeSets } = given as unknown as KeyfallBackendOptions;
    this.data = internalsOf(texts).data;
    checkLanguageDomain(this.data.replica);
    this.context = captureContext(this.data.replica, context, { changeSets });
    this.services = services as I18nextServices;
    this.settings = settings;
    this.close();
    const refresh = (entries: Entry[]): void => this.refresh(new Set(entries.map(({ key }) => key)));
    this.unregister = texts.registerHook({
      path: '*',
      onCreate: refresh,
      onUpdate: refresh,
      onDelete: refresh,
    });
  }

  read(language: string, namespace: string, done: (error: null, resources: Resources) => void): void {
    const split = splitTag(language);
    const loaded = split && {
      language,
      namespace,
      locale: split.locale,
      prefix: this.prefixOf(namespace),
      texts: new Map(),
    };
    // A language may come from a request, and only one that some pattern has is worth a scan.
    if (loaded && this.isStored(loaded.locale)) this.fill(loaded);
    if (loaded && this.loaded.size < MAX_FOLLOWED) this.loaded.set(`${language} ${namespace}`, loaded);
    done(null, loaded ? this.resourcesOf(loaded) : {});
  }

  /** Stops following changes, so that an instance that is no longer used can be freed. */
  close(): void {
    this.unregister?.();
  }

  private refresh(keys: ReadonlySet<string>): void {
    const { resourceStore } = this.services;
    for (const loaded of this.loaded.values()) {
      const prefix = this.prefixOf(loaded.namespace);
      const hasMoved = prefix !== loaded.prefix;
      if (hasMoved) this.fill(Object.assign(loaded, { prefix, texts: new Map() }));
      else if (!this.update(loaded, keys)) continue;
      resourceStore.removeResourceBundle(loaded.language, loaded.namespace);
      resourceStore.addResourceBundle(
        loaded.language,
        loaded.namespace,
        this.resourcesOf(loaded),
        false,
        true,
        { skipCopy: true },
      );
    }
  }

  private fill(loaded: Loaded): void {
    const keys: string[] = [];
    this.data.replica.scanKeys({ text: loaded.prefix, isPrefix: true }, (key) => keys.push(key) > 0);
    this.update(loaded, keys);
  }

  /**
   * Takes only the locale's own entries: i18next falls back by itself, and would pick a Russian plural
   * suffix for an English text. Returns whether anything changed.
   */
  private update({ locale, prefix, texts }: Loaded, keys: Iterable<string>): boolean {
    const { replica } = this.data;
    const query = queryFor(replica, this.context, locale);
    const ownDomain = this.isSource(locale) ? undefined : locale.country ? 'country' : 'language';
    let hasChanged = false;
    for (const key of keys) {
      if (!key.startsWith(prefix)) continue;
      const entry = resolve(replica, replica.keys.find(key), query);
      const isOwn = entry !== NO_ENTRY && (!ownDomain || ownDomain in replica.addressOf(entry, key).slots);
      const value = isOwn ? replica.records.valueAt(entry) : undefined;
      const name = key.slice(prefix.length);
      hasChanged ||= texts.get(name) !== value;
      if (value === undefined) texts.delete(name);
      else texts.set(name, value);
    }
    return hasChanged;
  }

  /** Files such as `de.json` give keys without a prefix, which belong to the default namespace. */
  private prefixOf(namespace: string): string {
    const { replica } = this.data;
    const prefix = `${namespace}:`;
    if (![this.settings.defaultNS].flat().includes(namespace)) return prefix;
    let isUsed = false;
    replica.scanKeys({ text: prefix, isPrefix: true }, () => {
      isUsed = true;
      return false;
    });
    return isUsed ? prefix : '';
  }

  private isSource({ language, country }: Locale): boolean {
    const source = splitTag((this.data.replica.translations ?? DEFAULT_TRANSLATIONS).sourceLanguage)!.locale;
    return language === source.language && (country === undefined || country === source.country);
  }

  private isStored(locale: Locale): boolean {
    const { dictionaries } = this.data.replica.paths;
    const has = (name: string, value: unknown): boolean =>
      dictionaries.some((each) => each.name === name && each.idOf(value) !== 0);
    return (
      this.isSource(locale) ||
      (locale.country ? has('country', locale.country) : has('language', locale.language))
    );
  }

  private resourcesOf({ texts }: Loaded): Resources {
    return toResources(texts, this.settings.keySeparator ?? '.');
  }
}
