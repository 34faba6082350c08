import type { Syntax } from '@keyfall/sdk/internal';

/** Before i18next 21, the forms were the bare key and `_plural`. */
const PLURAL_SUFFIX = /(_ordinal)?_(zero|one|two|few|many|other|plural)$/;

/** i18next spreads one message over a key for each plural form, and languages differ in which they have. */
export function familyOf(key: string, syntax: Syntax): string {
  return syntax === 'i18next' ? key.replace(PLURAL_SUFFIX, '') : key;
}

/** The plural category that a key is for, if it is one of a family. */
export function formOf(key: string, syntax: Syntax): { category: string; isOrdinal: boolean } | undefined {
  const [, ordinal, category] = (syntax === 'i18next' && PLURAL_SUFFIX.exec(key)) || [];
  return category
    ? { category: category === 'plural' ? 'other' : category, isOrdinal: Boolean(ordinal) }
    : undefined;
}
