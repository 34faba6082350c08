import type { Syntax } from '../model/translations.ts';
import type { Json } from '../model/values.ts';
import { compileI18next } from './i18next.ts';
import { compileIcu } from './icu.ts';
import { checkCounts, type Size, sizeOf } from './limits.ts';
import type { Part, PlaceholderKind, Setting } from './message.ts';
import { compileGettext, compileJava, compileRails } from './named.ts';

const FROM_TEXT = {
  icu: compileIcu,
  i18next: compileI18next,
  java: compileJava,
  plain: (text: string) => text,
};

/** Nothing for a value that is no message, such as a list of month names. Throws for a broken one. */
export function compileMessage(
  value: Json,
  syntax: Syntax,
  setting: Setting,
  size: Size = sizeOf(value, syntax),
): Part | undefined {
  checkCounts(size);
  if (syntax === 'gettext') return compileGettext(value, setting);
  if (syntax === 'rails') return compileRails(value, setting);
  return typeof value === 'string' ? FROM_TEXT[syntax](value, setting) : undefined;
}

/** The parser's codes, such as EXPECT_ARGUMENT_CLOSING_BRACE, as words. Other messages could quote the text. */
export function describeBreak(error: unknown): string {
  const { message, location } = error as Error & { location?: { start: { offset: number } } };
  if (location)
    return `${message.toLowerCase().replaceAll('_', ' ')} at character ${location.start.offset + 1}`;
  return /JSON/.test(message) ? 'the options of a $t() are not valid JSON' : message;
}

/** The names of a message's placeholders and tags, or why it does not parse. */
export function inspectMessage(
  value: Json,
  syntax: Syntax,
): { placeholders: string[]; kinds: Record<string, PlaceholderKind>; error?: string } {
  const kinds = new Map<string, PlaceholderKind>();
  const setting: Setting = {
    pluralLocale: 'en',
    formatLocale: 'en',
    escapeHtml: false,
    onPlaceholder: (name, kind) => kinds.set(name, kind ?? kinds.get(name) ?? 'value'),
    onMissingValue() {},
    translate: (key) => key,
  };
  try {
    compileMessage(value, syntax, setting);
    return { placeholders: [...kinds.keys()].sort(), kinds: Object.fromEntries(kinds) };
  } catch (error) {
    return { placeholders: [], kinds: {}, error: describeBreak(error) };
  }
}
