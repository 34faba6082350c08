import type { Syntax } from '@keyfall/sdk/internal';

const PLURAL_SUFFIX = /(_ordinal)?_(zero|one|two|few|many|other)$/;

/** i18next spreads one message over a key for each plural form, and languages differ in which they have. */
export function familyOf(key: string, syntax: Syntax | undefined): string {
  return syntax === 'i18next' ? key.replace(PLURAL_SUFFIX, '') : key;
}

/** The plural category that a key is for, if it is one of a family. */
export function formOf(key: string, syntax: Syntax): { category: string; isOrdinal: boolean } | undefined {
  const [, ordinal, category] = (syntax === 'i18next' && PLURAL_SUFFIX.exec(key)) || [];
  return category ? { category, isOrdinal: Boolean(ordinal) } : undefined;
}
