import { isDeepStrictEqual } from 'node:util';
import type { Json } from '@keyfall/sdk';
import {
  checkKey,
  encodeValue,
  KeyfallError,
  type Locale,
  quote,
  type Syntax,
  toKeyfallError,
} from '@keyfall/sdk/internal';
import { describePlace, type Place } from '../parsing/place.ts';

export interface CatalogEntry {
  value: Json;
  /** The length of the value as JSON. */
  size: number;
  place: Place;
  /** From a file without a locale, which the source language's own file outranks. */
  isBase?: true;
}

/** The texts of one locale, from any number of files. */
export class Catalog {
  /** Absent for plain settings. */
  readonly locale: Locale | undefined;
  readonly files: string[] = [];
  readonly entries: Map<string, CatalogEntry> = new Map();
  /** By key prefix. All catalogs of one read agree on a prefix's syntax. */
  readonly syntaxes: Map<string, Syntax> = new Map();
  /** gettext's `Plural-Forms` header, by key prefix. */
  readonly pluralForms: Map<string, string> = new Map();
  gaps = 0;

  constructor(locale: Locale | undefined) {
    this.locale = locale;
  }

  add(key: string, value: Json, place: Place): void {
    const earlier = this.entries.get(key);
    if (!earlier) {
      this.entries.set(key, { value, size: checkedSize(key, value, place), place });
    } else if (!isDeepStrictEqual(earlier.value, value)) {
      const cure = earlier.place.file === place.file ? '' : ', or import each file with its own --prefix';
      throw new KeyfallError(
        'INVALID_FILE',
        `The key ${quote(key)} has one text at ${describePlace(earlier.place)} and another at ${describePlace(place)}. Keep one${cure}.`,
      );
    }
  }
}

/** The agent checks these limits too, but cannot say where in a file one is broken. */
function checkedSize(key: string, value: Json, place: Place): number {
  try {
    return encodeValue(checkKey(key), value).length;
  } catch (error) {
    const { code, message } = toKeyfallError(error);
    throw new KeyfallError(code, `${describePlace(place)}: ${message}`);
  }
}
