import type { Json } from '@keyfall/sdk';
import { inspectMessage } from '@keyfall/sdk/i18n';
import { isGettextPlural, isRailsPlural, type Syntax } from '@keyfall/sdk/internal';
import { formOf } from './families.ts';

/** One stored text, with the values that it takes. */
export interface Message {
  key: string;
  error: string | undefined;
  isPlural: boolean;
  /** The placeholders and tags of all its forms. */
  used: string[];
  /** Those that its most general form shows to the reader. */
  shown: string[];
  /** The tags that are only markup. In ICU a tag is a value like any other. */
  markup: string[];
}

export interface Differences {
  missing: string[];
  unknown: string[];
}

/** These forms often stand for one number, which they may spell out. */
const EXACT_FORMS = ['zero', 'one', 'two'];
/** Rails gives these to every validation message. */
const RAILS_ERROR_VALUES = ['attribute', 'model', 'value'];
const ICU_SELECTOR = /\{\s*([^\s{},]+)\s*,\s*(plural|selectordinal|select)\s*,/g;
const ICU_SHOWN = /\{\s*([^\s{},]+)\s*(?:\}|,\s*(?:number|date|time)\b)/g;

export function readMessage(key: string, value: Json, syntax: Syntax): Message {
  const forms = pluralFormsOf(value, syntax);
  // The limits of a message hold for all of its forms together.
  const whole = inspectMessage(value, syntax);
  const inspected = forms && !whole.error ? forms.map((form) => inspectMessage(form, syntax)) : [whole];
  const used = [...new Set(inspected.flatMap(({ placeholders }) => placeholders))];
  const silent = syntax === 'icu' && typeof value === 'string' && !whole.error ? selectorsOnly(value) : [];
  return {
    key,
    error: inspected.find(({ error }) => error)?.error,
    isPlural: Boolean(forms ?? formOf(key, syntax)),
    used,
    shown: without(inspected.at(-1)!.placeholders, silent),
    markup: syntax === 'icu' || used.length === 0 ? [] : within(used, closingTagsIn(value)),
  };
}

/** How a translation departs from the source's forms of the same message. */
export function differences(
  translation: Message,
  sources: readonly Message[],
  syntax: Syntax,
): Record<'placeholders' | 'markup', Differences> {
  const { key, used } = translation;
  const counterpart =
    sources.find((source) => source.key === key) ??
    sources.find((source) => formOf(source.key, syntax)?.category === 'other') ??
    sources[0]!;
  const known = sources.flatMap((source) => source.used);
  if ([translation, ...sources].some(({ isPlural }) => isPlural)) known.push('count');
  if (syntax === 'rails' && /\berrors\./.test(key)) known.push(...RAILS_ERROR_VALUES);
  const present = [...(syntax === 'icu' ? used : translation.shown)];
  if (EXACT_FORMS.includes(formOf(key, syntax)?.category ?? '')) present.push('count');
  const missing = without(counterpart.shown, present);
  const unknown = without(used, known);
  const picked = (pick: typeof within): Differences => ({
    missing: pick(missing, counterpart.markup),
    unknown: pick(unknown, translation.markup),
  });
  return { placeholders: picked(without), markup: picked(within) };
}

function within(names: readonly string[], others: readonly string[]): string[] {
  const set = new Set(others);
  return names.filter((name) => set.has(name));
}

function without(names: readonly string[], others: readonly string[]): string[] {
  const set = new Set(others);
  return names.filter((name) => !set.has(name));
}

function closingTagsIn(value: Json): string[] {
  return Array.from(JSON.stringify(value).matchAll(/<\/([\w-]+)>/g), ([, name]) => name!);
}

/** The last is the form for most numbers. The others may leave the count out. */
function pluralFormsOf(value: Json, syntax: Syntax): readonly Json[] | undefined {
  if (syntax === 'gettext' && isGettextPlural(value)) return value;
  if (syntax !== 'rails' || !isRailsPlural(value)) return undefined;
  return [...Object.values(value), value.other];
}

/** A value that only picks a branch is not missed in a language that needs no branches. */
function selectorsOnly(text: string): string[] {
  const shown = [...text.matchAll(ICU_SHOWN)].map(([, name]) => name!);
  const showsCount = text.includes('#');
  const selectors = [...text.matchAll(ICU_SELECTOR)].filter(([, , kind]) => kind === 'select' || !showsCount);
  return without(
    selectors.map(([, name]) => name!),
    shown,
  );
}
