import { compileMessage, describeBreak } from '../messages/compile.ts';
import { suffixesFor } from '../messages/i18next.ts';
import { NestingTotal, type Size, sizeOf } from '../messages/limits.ts';
import {
  type NamedFormats,
  type Output,
  type Part,
  run,
  type Setting,
  type Values,
} from '../messages/message.ts';
import { quote } from '../model/checks.ts';
import { CONTEXT_MARK } from '../model/forms.ts';
import { LIMITS } from '../model/limits.ts';
import {
  type Locale,
  longestPrefix,
  settingFor,
  syntaxOf,
  type Translations,
  tagOf,
} from '../model/translations.ts';
import type { Json } from '../model/values.ts';
import type { Context } from '../read/context.ts';
import type { Replica } from '../replica/replica.ts';
import { Fallbacks, STEPS } from './fallback.ts';
import type { Negotiation } from './negotiate.ts';

export type TextProblem = 'MISSING_TEXT' | 'MISSING_VALUE' | 'BROKEN_MESSAGE';

/** What all bundles of one translator share. */
export interface Shared {
  replica: Replica;
  translations: Translations;
  /** The data's count of changes that these bundles are good for. */
  changeCount: number;
  /** The edition in which their queries were bound. */
  edition: number;
  escapeHtml: boolean | undefined;
  formats: NamedFormats | undefined;
  /** `id` tells one problem from another. The message is only made if it is new. */
  report(code: TextProblem, id: string, message: () => string, cause?: unknown): void;
  onCompiled(): void;
}

interface Message {
  part: Part;
  step: number;
  /** Of its text, and of each broken one before it. */
  sizes: Size[];
}

/** Keys may come from a request, so only this many that do not exist are remembered. */
const MAX_MISSING_KEYS = 1024;
/** Each report makes an error with a stack, which takes far longer than the placeholder. */
const MAX_MISSING_VALUES = 50;

/** The messages for one locale and context, each compiled on first use. */
export class Bundle {
  readonly parts: Record<string, Part> = Object.create(null);
  changeCount: number;
  readonly negotiation: Negotiation;
  private readonly shared: Shared;
  private readonly fallbacks: Fallbacks;
  private readonly messages = new Map<string, Message | undefined>();
  private readonly sourceMessages = new Map<string, Message | undefined>();
  private missingKeys = 0;
  /** Of the call of `t` that is under way, from its first nested text on. */
  private nested: NestingTotal | undefined = undefined;

  constructor(shared: Shared, negotiation: Negotiation, context: Context) {
    this.changeCount = shared.changeCount;
    this.shared = shared;
    this.negotiation = negotiation;
    this.fallbacks = new Fallbacks(shared.replica, context, negotiation);
  }

  partFor(key: string): Part {
    const known = this.parts[key];
    if (known !== undefined) return known;
    const part: Part =
      syntaxOf(this.shared.translations, key) === 'i18next'
        ? (values) => this.formatOutermost(key, values)
        : this.newPart(key);
    const exists = this.shared.replica.keys.find(key) !== 0;
    if (exists || (key.length <= LIMITS.keyBytes && this.missingKeys++ < MAX_MISSING_KEYS))
      this.parts[key] = part;
    return part;
  }

  /** Catches up with changes to these keys. A message that nests one of them finds it anew at each call. */
  forget(keys: readonly string[]): void {
    for (const key of keys) {
      delete this.parts[key];
      this.messages.delete(key);
      this.sourceMessages.delete(key);
    }
    this.changeCount = this.shared.changeCount;
  }

  /** For when formatting has failed: the text as it is stored. */
  storedText(key: string): string {
    const [first] = this.fallbacks.textsFor(key);
    const value = first && this.shared.replica.records.valueAt(first.entry);
    return typeof value === 'string' ? value : key;
  }

  private newPart(key: string): Part {
    const syntax = syntaxOf(this.shared.translations, key);
    if (syntax === 'i18next') return (values) => this.formatWithSuffixes(key, values);
    if (syntax === 'gettext') return (values) => this.formatInContext(key, values);
    return this.messageFor(key)?.part ?? this.missing(key);
  }

  /** A tag's function may call `t` in the middle of another call, which keeps its own total. */
  private formatOutermost(key: string, values: Values): Output {
    const { nested } = this;
    this.nested = undefined;
    try {
      return this.formatWithSuffixes(key, values);
    } finally {
      this.nested = nested;
    }
  }

  /** Every form of a key is tried in one language before the next, so that plurals never mix languages. */
  private formatWithSuffixes(key: string, values: Values): Output {
    const { reader, catalog, source } = this.negotiation;
    if (values.count === undefined && values.context === undefined) {
      const message = this.messageFor(key);
      if (message) return run(message.part, values);
    }
    for (let step = 0; step <= STEPS.source; step++) {
      const locale = step === STEPS.source ? source : step === STEPS.region ? reader : catalog;
      for (const suffix of suffixesFor(values, tagOf(locale))) {
        // A suffix that the source language's rules picked must not fetch a translation.
        const message = this.messageFor(key + suffix, step === STEPS.source);
        if (message && message.step <= step) return run(message.part, values);
      }
    }
    this.missing(key);
    return this.formatUnstored(
      key,
      typeof values.defaultValue === 'string' ? values.defaultValue : undefined,
      values,
    );
  }

  private formatInContext(key: string, values: Values): Output {
    const { context } = values;
    const prefix = typeof context === 'string' ? this.prefixOf(key) : undefined;
    const inContext =
      prefix === undefined
        ? undefined
        : this.messageFor(prefix + context + CONTEXT_MARK + key.slice(prefix.length));
    const message = inContext ?? this.messageFor(key);
    // In gettext a key is also the text in the source language.
    return message
      ? run(message.part, values)
      : this.formatUnstored(this.missing(key), key.slice(this.prefixOf(key).length), values);
  }

  private formatUnstored(key: string, text: string | undefined, values: Values): Output {
    if (text === undefined) return key;
    return run(this.compile(key, text, this.negotiation.source, this.measure(key, text)), values);
  }

  private messageFor(key: string, isSourceOnly = false): Message | undefined {
    const messages = isSourceOnly ? this.sourceMessages : this.messages;
    const known = messages.get(key);
    if (known && this.nested) for (const size of known.sizes) this.nested.add(size);
    if (known || this.shared.replica.keys.find(key) === 0 || messages.has(key)) return known;
    const message = this.firstUsable(key, isSourceOnly);
    messages.set(key, message);
    this.shared.onCompiled();
    return message;
  }

  /** If every text is broken, the first is shown as it was written. */
  private firstUsable(key: string, isSourceOnly: boolean): Message | undefined {
    const sizes: Size[] = [];
    let broken: Message | undefined;
    for (const { entry, step, locale } of this.fallbacks.textsFor(key)) {
      if (isSourceOnly && step !== STEPS.source) continue;
      const value = this.shared.replica.records.valueAt(entry);
      const size = this.measure(key, value);
      sizes.push(size);
      try {
        return { part: this.compile(key, value, locale, size), step, sizes };
      } catch (error) {
        const { pattern, version } = this.shared.replica.publicEntry(entry, key);
        const message = (): string =>
          `The text of ${quote(key)} under ${quote(pattern)} does not parse: ${describeBreak(error)}. "keyfall check" lists all such texts.`;
        this.shared.report('BROKEN_MESSAGE', `${version} ${pattern} ${key}`, message);
        broken ??= { part: String(value), step, sizes };
      }
    }
    return broken;
  }

  /** A nested text counts towards its call's total before any time goes into compiling it. */
  private measure(key: string, value: Json): Size {
    const size = sizeOf(value, syntaxOf(this.shared.translations, key));
    this.nested?.add(size);
    return size;
  }

  private compile(key: string, value: Json, locale: Locale, size: Size): Part {
    const { shared, negotiation } = this;
    const syntax = syntaxOf(this.shared.translations, key);
    const tag = tagOf(locale);
    const headers = settingFor(shared.translations.pluralForms ?? {}, key);
    let missingNames: Set<string> | undefined;
    const setting: Setting = {
      pluralLocale: tag,
      formatLocale: locale.language === negotiation.reader.language ? tagOf(negotiation.reader) : tag,
      pluralForms: headers?.[tag] ?? headers?.[locale.language],
      escapeHtml: shared.escapeHtml ?? syntax === 'i18next',
      formats: shared.formats,
      onMissingValue: (name) => {
        missingNames ??= new Set();
        if (missingNames.has(name) || missingNames.size === MAX_MISSING_VALUES) return;
        missingNames.add(name);
        const message = (): string =>
          `The ${tag} text of ${quote(key)} needs the value ${quote(name)}. Pass it, or correct the text.`;
        shared.report('MISSING_VALUE', `${name} ${key}`, message);
      },
      translate: (nested, values, optionLength) => this.nest(key, nested, values, optionLength),
    };
    return compileMessage(value, syntax, setting, size) ?? (() => value as Output);
  }

  /** A nested key is in the same i18next namespace unless it names another. */
  private nest(outer: string, key: string, values: Values, optionLength: number): Output {
    this.nested ??= new NestingTotal();
    this.nested.enter(key, optionLength);
    const { syntaxes } = this.shared.translations;
    const prefix = this.prefixOf(outer) || (/^[\w-]+:(?=\S)/.exec(outer)?.[0] ?? '');
    const named = /^[\w-]+:(?=\S)/.exec(key)?.[0];
    const isQualified =
      named !== undefined && (Object.hasOwn(syntaxes, named) || this.prefixOf(outer) === '');
    // Not the remembered part, which would count as a new call of `t`, or not count at all.
    return run(this.newPart(isQualified ? key : prefix + key), values);
  }

  private missing(key: string): string {
    this.shared.report(
      'MISSING_TEXT',
      key,
      () => `There is no text for ${quote(key)}, so the key is shown. Import or set one.`,
    );
    return key;
  }

  private prefixOf(key: string): string {
    return longestPrefix(this.shared.translations.syntaxes, key) ?? '';
  }
}
