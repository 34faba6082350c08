import type { Json } from '@keyfall/sdk';
import type { Locale, Syntax } from '@keyfall/sdk/internal';
import type { Place } from '../../parsing/place.ts';
import type { Layout } from '../layout.ts';

export interface InputFile extends Layout {
  path: string;
  text: string;
  /** Whether a file without a locale holds plain settings. */
  withoutLocale: boolean;
  extraLanguages: readonly string[];
  /** Reports a part of the file that is not read. */
  skipPart(part: string, reason: string): void;
}

export interface Text {
  key: string;
  /** Absent for an untranslated entry. Each format has its own idea of one. */
  value: Json | undefined;
  place: Place;
}

/** The texts of one file that belong to one catalog. */
export interface Section {
  /**
   * `base` is a file of source texts, and `msgids` are the source texts that a translation repeats.
   * Both yield to a file in the source language.
   */
  owner: Locale | 'settings' | 'base' | 'msgids';
  texts: Text[];
  /** i18next's namespace. */
  namespace?: string | undefined;
  /** The syntax that the format prescribes. */
  syntax?: Syntax;
  /** The syntax to assume if the texts show none. */
  usualSyntax?: Syntax | undefined;
  pluralForms?: string | undefined;
}

/** The entries of one locale, or else plain settings. */
export interface OutputCatalog {
  tag: string;
  entries: ReadonlyMap<string, Json>;
  pluralForms?: string | undefined;
}

export interface Output {
  /** The source language comes first. Plain settings have the tag `''`. */
  catalogs: readonly OutputCatalog[];
  /** The catalog that holds the defaults, unless these are overrides. */
  source: OutputCatalog | undefined;
  /** i18next's namespaces, each safe as part of a path. */
  namespaces: readonly string[];
}

export interface OutputFile {
  /** Relative, with `/` between folders. */
  path: string;
  text: string;
}

/** Throws `INVALID_FILE` at the first fault. A file without a locale gives source texts, settings or nothing. */
export type Read = (file: InputFile) => Section[];

/** Leaves out the values that the format cannot hold. The export finds those by reading the files back. */
export type Write = (output: Output) => OutputFile[];

export interface Reader {
  read: Read;
  declaredEncoding?(bytes: Buffer): string | undefined;
}

export const SETTINGS_NAME = 'settings';
