// How the syntaxes store one message in several forms.
import { isPlainObject } from './checks.ts';
import type { Json } from './values.ts';

export const PLURAL_CATEGORIES: readonly string[] = ['zero', 'one', 'two', 'few', 'many', 'other'];

/** What gettext itself puts between a context and a msgid. */
export const CONTEXT_MARK = '\u0004';

export function isGettextPlural(value: Json | undefined): value is readonly string[] {
  return Array.isArray(value) && value.length > 0 && value.every((form) => typeof form === 'string');
}

export function isRailsPlural(
  value: Json,
): value is { readonly [category: string]: Json; readonly other: string } {
  return isPlainObject(value) && typeof value.other === 'string';
}
