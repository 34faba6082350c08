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
  const inspected = (forms ?? [value]).map((form) => inspectMessage(form, syntax));
  const used = [...new Set(inspected.flatMap(({ placeholders }) => placeholders))];
  const silent = syntax === 'icu' && typeof value === 'string' ? selectorsOnly(value) : [];
  return {
    key,
    error: inspected.find(({ error }) => error)?.error,
    isPlural: Boolean(forms ?? formOf(key, syntax)),
    used,
    shown: inspected.at(-1)!.placeholders.filter((name) => !silent.includes(name)),
    markup: syntax === 'icu' ? [] : used.filter((name) => JSON.stringify(value).includes(`</${name}>`)),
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
  const missing = counterpart.shown.filter((name) => !present.includes(name));
  const unknown = used.filter((name) => !known.includes(name));
  const only = (isMarkup: boolean): Differences => ({
    missing: missing.filter((name) => counterpart.markup.includes(name) === isMarkup),
    unknown: unknown.filter((name) => translation.markup.includes(name) === isMarkup),
  });
  return { placeholders: only(false), markup: only(true) };
}

/** The last is the form for most numbers. The others may leave the count out. */
function pluralFormsOf(value: Json, syntax: Syntax): readonly Json[] | undefined {
  if (syntax === 'gettext' && isGettextPlural(value)) return value;
  if (syntax !== 'rails' || !isRailsPlural(value)) return undefined;
  return [...Object.values(value), value.other];
}

/** A value that only picks a branch is not missed in a language that needs no branches. */
function selectorsOnly(text: string): string[] {
  const shown = [...text.matchAll(ICU_SHOWN)].map(([, name]) => name);
  return [...text.matchAll(ICU_SELECTOR)]
    .filter(([, name, kind]) => !shown.includes(name) && (kind === 'select' || !text.includes('#')))
    .map(([, name]) => name!);
}
