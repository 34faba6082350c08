import { checkKey, checkText } from './checks.ts';
import { LIMITS } from './limits.ts';

/** One key, or every key that starts with a prefix. */
export interface Glob {
  text: string;
  isPrefix: boolean;
}

export const EVERY_KEY: Glob = { text: '', isPrefix: true };

export function parseGlob(glob: unknown): Glob {
  const text = checkText('The glob', glob, LIMITS.keyBytes + 1, 'INVALID_KEY');
  return text.endsWith('*') ? { text: text.slice(0, -1), isPrefix: true } : { text, isPrefix: false };
}

/** One key, even if it ends in `*`. */
export function exactly(key: unknown): Glob {
  return { text: checkKey(key), isPrefix: false };
}

export function covers(glob: Glob, key: string): boolean {
  return glob.isPrefix ? key.startsWith(glob.text) : key === glob.text;
}
