import { KeyfallError, type Locale, type Syntax, tagOf } from '@keyfall/sdk/internal';
import { Catalog } from './catalog.ts';
import type { Section, Text } from './formats/format.ts';
import { parseCertainLocale } from './locale.ts';
import { formsIn } from './plural-forms.ts';
import { SyntaxPoll } from './syntax.ts';

interface Options {
  sourceLanguage?: string | undefined;
  prefix?: string | undefined;
  syntax?: Syntax | undefined;
}

/** Sorts the sections of any number of files into a catalog for each locale. */
export class CatalogSet {
  private readonly options: Options;
  private readonly source: Locale | undefined;
  private readonly catalogs: Map<string, Catalog> = new Map();
  private readonly base: Catalog = new Catalog(undefined);
  private readonly msgids: Map<string, Text> = new Map();
  private readonly polls: Map<string, SyntaxPoll> = new Map();
  /** The file whose plurals a catalog's header describes. */
  private readonly pluralFiles: Map<Catalog, string> = new Map();

  constructor(options: Options) {
    this.options = options;
    this.source = parseCertainLocale(options.sourceLanguage ?? '');
  }

  add(file: string, section: Section): void {
    const { owner, texts, namespace } = section;
    const prefix = (this.options.prefix ?? '') + (namespace ? `${namespace}:` : '');
    if (owner === 'msgids') {
      // Files of different ages may disagree on a msgid_plural. The source language's own file knows best.
      const isSource = this.source && this.catalogs.get(tagOf(this.source))?.files.includes(file);
      for (const text of texts)
        if (isSource || !this.msgids.has(prefix + text.key)) this.msgids.set(prefix + text.key, text);
      return;
    }
    const catalog = owner === 'base' ? this.base : this.catalogOf(owner === 'settings' ? undefined : owner);
    if (catalog.files.at(-1) !== file) catalog.files.push(file);
    for (const { key, value, place } of texts) {
      if (value === undefined) catalog.gaps++;
      else catalog.add(prefix + key, value, place);
    }
    if (owner === 'settings') return;
    if (!this.polls.has(prefix)) this.polls.set(prefix, new SyntaxPoll());
    this.polls.get(prefix)!.add(section);
    if (section.pluralForms) this.addPluralForms(catalog, prefix, file, section);
  }

  finish(): Map<string, Catalog> {
    if (this.base.files.length > 0 || this.msgids.size > 0) this.addSourceTexts();
    for (const [prefix, poll] of this.polls) {
      const syntax = this.options.syntax ?? poll.winner;
      for (const catalog of this.catalogs.values()) if (catalog.locale) catalog.syntaxes.set(prefix, syntax);
    }
    return this.catalogs;
  }

  private catalogOf(locale: Locale | undefined): Catalog {
    const tag = locale ? tagOf(locale) : '';
    if (!this.catalogs.has(tag)) this.catalogs.set(tag, new Catalog(locale));
    return this.catalogs.get(tag)!;
  }

  private addSourceTexts(): void {
    if (!this.source) {
      const file = this.base.files[0] ?? [...this.msgids.values()][0]!.place.file;
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `Name the language of the source texts in ${file}, as in --source-language en.`,
      );
    }
    const source = this.catalogOf(this.source);
    const translated = source.entries.size;
    source.files.unshift(...this.base.files);
    for (const [key, entry] of this.base.entries)
      if (!source.entries.has(key)) source.entries.set(key, { ...entry, isBase: true });
    for (const [key, { value, place }] of this.msgids)
      if (!source.entries.has(key)) source.add(key, value!, place);
    source.gaps = Math.max(0, source.gaps - (source.entries.size - translated));
    if (source.files.length === 0) source.files.push([...this.msgids.values()][0]!.place.file);
  }

  /** A locale has one header for each prefix, so a file that has plurals outranks one that has none. */
  private addPluralForms(
    catalog: Catalog,
    prefix: string,
    file: string,
    { pluralForms, texts }: Section,
  ): void {
    const earlier = catalog.pluralForms.get(prefix);
    const earlierFile = this.pluralFiles.get(catalog);
    const hasPlurals = texts.some(({ value }) => Array.isArray(value));
    if (!earlier || (hasPlurals && !earlierFile)) catalog.pluralForms.set(prefix, pluralForms!);
    if (!hasPlurals) return;
    if (!earlierFile) this.pluralFiles.set(catalog, file);
    else if (formsIn(earlier) !== formsIn(pluralForms)) {
      throw new KeyfallError(
        'INVALID_FILE',
        `${earlierFile} and ${file} differ in their number of plural forms. Make their Plural-Forms agree, or import each with its own --prefix.`,
      );
    }
  }
}
