import type { Json } from '@keyfall/sdk';
import { inspectMessage } from '@keyfall/sdk/i18n';
import { isPlainObject, type Syntax } from '@keyfall/sdk/internal';
import { formOf } from './families.ts';

/** One stored text, with the values that it takes. */
export interface Message {
  key: string;
  error: string | undefined;
  /** Every value that it reads. */
  used: string[];
  /** Those that its most general form shows to the reader. */
  shown: string[];
}

/** These forms often stand for one number, which they may spell out. */
const EXACT_FORMS = ['zero', 'one', 'two'];
const ICU_SELECTOR = /\{\s*([^\s{},]+)\s*,\s*(plural|selectordinal|select)\s*,/g;
const ICU_SHOWN = /\{\s*([^\s{},]+)\s*(?:\}|,\s*(?:number|date|time)\b)/g;

export function readMessage(key: string, value: Json, syntax: Syntax): Message {
  const { placeholders: used, error } = inspectMessage(value, syntax);
  const general = generalForm(value, syntax);
  const shown = general === value ? used : inspectMessage(general, syntax).placeholders;
  const silent = syntax === 'icu' && typeof value === 'string' ? selectorsOnly(value) : [];
  return { key, error, used, shown: shown.filter((name) => !silent.includes(name)) };
}

/** How a translation departs from the source's forms of the same message. */
export function differences(
  translation: Message,
  sources: readonly Message[],
  syntax: Syntax,
): { missing: string[]; unknown: string[] } {
  const form = formOf(translation.key, syntax);
  const counterpart =
    sources.find(({ key }) => key === translation.key) ??
    sources.find(({ key }) => formOf(key, syntax)?.category === 'other') ??
    sources[0]!;
  const known = sources.flatMap(({ used }) => used);
  if (form || sources.some(({ key }) => formOf(key, syntax))) known.push('count');
  const present = form && EXACT_FORMS.includes(form.category) ? ['count'] : [];
  present.push(...(syntax === 'icu' ? translation.used : translation.shown));
  return {
    missing: counterpart.shown.filter((name) => !present.includes(name)),
    unknown: translation.used.filter((name) => !known.includes(name)),
  };
}

/** The plural form for most numbers. The others may leave the count out. */
function generalForm(value: Json, syntax: Syntax): Json {
  if (syntax === 'gettext' && Array.isArray(value)) return value.at(-1) ?? value;
  return syntax === 'rails' && isPlainObject(value) ? ((value.other as Json | undefined) ?? value) : value;
}

/** A value that only picks a branch is not missed in a language that needs no branches. */
function selectorsOnly(text: string): string[] {
  const shown = [...text.matchAll(ICU_SHOWN)].map(([, name]) => name);
  return [...text.matchAll(ICU_SELECTOR)]
    .filter(([, name, kind]) => !shown.includes(name) && (kind === 'select' || !text.includes('#')))
    .map(([, name]) => name!);
}
