import type { Json } from '@keyfall/sdk';
import type { Place } from '../place.ts';

/** Takes what a format finds in one file. */
export interface Collector {
  add(key: string, value: Json, place: Place): void;
  /** An untranslated entry. Each format has its own idea of one. */
  addGap(): void;
}

export interface Format {
  /** In lower case, with the dot. */
  extensions: readonly string[];
  /** Throws `INVALID_FILE` at the first fault. */
  read(text: string, file: string, collector: Collector): void;
}
