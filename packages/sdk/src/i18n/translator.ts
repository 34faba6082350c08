import { LRUCache } from 'lru-cache';
import { internalsOf, type KeyValueResolver } from '../client/resolver.ts';
import type { AnyResolver, NamespaceTypes, TypedResolver } from '../client/typed.ts';
import { type ErrorListener, toErrorListener } from '../live/hooks.ts';
import type { LiveData } from '../live/live-data.ts';
import { type NamedFormats, run, type Values } from '../messages/message.ts';
import { checkFlag, checkOptions, quote } from '../model/checks.ts';
import { KeyfallError, toKeyfallError } from '../model/errors.ts';
import { TRANSLATION_OPTIONS, type TranslationOptions, tagOf, withOptions } from '../model/translations.ts';
import type { Context } from '../read/context.ts';
import type { Resolver } from '../read/domain-resolver.ts';
import { captureContext, type ViewOptions } from '../read/view.ts';
import { Bundle, type Shared, type TextProblem } from './bundle.ts';
import { checkLanguageDomain } from './fallback.ts';
import { type Negotiation, Negotiator } from './negotiate.ts';
import type { TypedTranslator } from './typed.ts';

export interface TranslatorOptions extends TranslationOptions {
  /** Escapes values for HTML. The default is to do so for i18next's syntax only, as the libraries do. */
  escapeHtml?: boolean | undefined;
  formats?: NamedFormats | undefined;
  /** Hears once of each missing key, missing value and broken text. The default is the resolver's own. */
  onError?: ((error: KeyfallError) => void) | undefined;
}

export interface Translate {
  /** Never throws. The result is a string, unless the entry or what a tag's function returns is something else. */
  <Result = string>(key: string, values?: object): Result;
  /** The catalog's language with the reader's region, as for `<html lang>`. */
  readonly locale: string;
}

const MAX_BUNDLES = 512;
const MAX_COMPILED_MESSAGES = 200_000;
const MAX_REPORTS = 10_000;
/** A key that is not stored, or a placeholder's name, can be of any length. */
const MAX_REPORT_ID_LENGTH = 4096;
const NO_VALUES: Values = Object.freeze({});

export class Translator {
  private readonly data: LiveData;
  private readonly options: TranslatorOptions;
  private readonly onError: ErrorListener;
  private readonly bundles = new LRUCache<string, Bundle>({ max: MAX_BUNDLES });
  private readonly reported = new Set<string>();
  private shared!: Shared;
  private negotiator!: Negotiator;
  private compiledCount = 0;

  constructor(texts: AnyResolver, options: TranslatorOptions | undefined) {
    const { data, report } = internalsOf(texts);
    this.data = data;
    this.options = {
      ...checkOptions('createTranslator', options, [
        ...TRANSLATION_OPTIONS,
        'escapeHtml',
        'formats',
        'onError',
      ]),
    };
    this.onError = this.options.onError === undefined ? report : toErrorListener(this.options.onError);
    checkFlag('escapeHtml', this.options.escapeHtml);
    checkLanguageDomain(data.replica);
    this.startAfresh();
  }

  /** Takes a locale or a whole `Accept-Language` header. Call it once for each request. */
  for(locale?: string | null, otherDomains?: Resolver, options?: ViewOptions): Translate {
    const { data } = this;
    const header = typeof locale === 'string' ? locale : '';
    const context = captureContext(data.replica, otherDomains, options);
    let bundle = this.bundleFor(header, context);
    const t = (key: string, values?: object): unknown => {
      if (bundle.changeCount !== data.changeCount) bundle = this.bundleFor(header, context);
      try {
        const part = bundle.parts[key] ?? bundle.partFor(String(key));
        return run(part, (values as Values | undefined) ?? NO_VALUES);
      } catch (error) {
        return this.recover(bundle, String(key), error);
      }
    };
    t.locale = tagOf(bundle.negotiation.reader);
    return t as Translate;
  }

  private bundleFor(header: string, context: Context): Bundle {
    if (this.shared.changeCount !== this.data.changeCount) this.catchUp();
    const { replica } = this.shared;
    if (context.domains !== replica.domains) context.realign(replica.domains);
    const negotiation = withRegion(this.negotiator.negotiate(header), context);
    // Values that no pattern has all bind alike, so a user id does not make a bundle for each user.
    const { lanes, changeSetNames } = context.bind(replica);
    const id = `${negotiation.id} ${lanes.join()} ${context.ignored} ${changeSetNames.join('\0')}`;
    let bundle = this.bundles.get(id);
    if (!bundle || !this.updateBundle(bundle)) {
      bundle = new Bundle(this.shared, negotiation, context);
      this.bundles.set(id, bundle);
    }
    return bundle;
  }

  /** Each bundle catches up at its own next use, so no call pays for all of them. Returns false if it is too far behind. */
  private updateBundle(bundle: Bundle): boolean {
    if (bundle.changeCount === this.shared.changeCount) return true;
    const keys = this.data.keysChangedSince(bundle.changeCount);
    if (keys) bundle.forget(keys);
    return keys !== undefined;
  }

  /** An edit costs only its own messages, unless it gave or took the id of a domain value. */
  private catchUp(): void {
    const { data, shared } = this;
    const keys = data.keysChangedSince(shared.changeCount);
    if (keys && data.replica.paths.edition === shared.edition) shared.changeCount = data.changeCount;
    else this.startAfresh();
  }

  private startAfresh(): void {
    const { replica, changeCount } = this.data;
    const isSameReplica = this.shared?.replica === replica;
    const translations = isSameReplica
      ? this.shared.translations
      : withOptions(replica.translations, this.options);
    if (!isSameReplica) this.negotiator = new Negotiator(translations);
    this.dropBundles();
    this.shared = {
      replica,
      translations,
      changeCount,
      edition: replica.paths.edition,
      escapeHtml: this.options.escapeHtml,
      formats: this.options.formats,
      report: (...problem) => this.reportOnce(...problem),
      onCompiled: () => ++this.compiledCount > MAX_COMPILED_MESSAGES && this.dropBundles(),
    };
  }

  private dropBundles(): void {
    this.bundles.clear();
    this.compiledCount = 0;
  }

  private recover(bundle: Bundle, key: string, error: unknown): string {
    const message = (): string =>
      `The text of ${quote(key)} could not be formatted: ${toKeyfallError(error).message}`;
    this.reportOnce('BROKEN_MESSAGE', key, message, error);
    return bundle.storedText(key);
  }

  /** Past the limit it stays silent, since a flood of made-up keys should not become a flood of reports. */
  private reportOnce(code: TextProblem, id: string, message: () => string, cause?: unknown): void {
    const problem = `${code} ${id.slice(0, MAX_REPORT_ID_LENGTH)}`;
    if (this.reported.has(problem) || this.reported.size >= MAX_REPORTS) return;
    this.reported.add(problem);
    this.onError(new KeyfallError(code, message(), cause === undefined ? undefined : { cause }));
  }
}

/** A country among the other domains is the reader's region, whatever the header says. */
function withRegion(negotiation: Negotiation, { domains, values }: Context): Negotiation {
  const country = values[domains.findIndex(({ name }) => name === 'country')];
  if (typeof country !== 'string' || !/^([a-z]{2}|\d{3})$/i.test(country)) return negotiation;
  const reader = { language: negotiation.catalog.language, country: country.toUpperCase() };
  return { ...negotiation, reader, id: `${tagOf(negotiation.catalog)} ${reader.country}` };
}

/** Make one for each namespace of texts, and share it. */
export function createTranslator(texts: KeyValueResolver, options?: TranslatorOptions): Translator;
export function createTranslator<Types extends NamespaceTypes>(
  texts: TypedResolver<Types>,
  options?: TranslatorOptions,
): TypedTranslator<Types>;
export function createTranslator(texts: AnyResolver, options?: TranslatorOptions): unknown {
  return new Translator(texts, options);
}
