import type { Json } from '@keyfall/sdk';
import { Document, visit } from 'yaml';
import { type InputFile, type Output, type OutputFile, SETTINGS_NAME, type Section } from './format.ts';
import { nest, rootLocale, sectionByPath, sectionsByRoot } from './tree.ts';
import { parseYaml, RUBY_SYMBOL } from './yaml-syntax.ts';

export function read(file: InputFile): Section[] {
  const isSettings = !file.locale && !hasLocaleAtMargin(file);
  // Any YAML may lie beside the catalogs, and need not even parse.
  if (isSettings && !file.withoutLocale) return [];
  return parseYaml(file, isSettings).flatMap((members) => {
    // A root that only lends its anchor to the locales is none of them.
    const roots = members.filter(({ name, hasAnchor }) => !hasAnchor || rootLocale(file, name));
    return sectionsByRoot(file, roots, 'rails') ?? sectionByPath(file, members);
  });
}

export function write({ catalogs }: Output): OutputFile[] {
  return catalogs.map(({ tag, entries }) => ({
    path: `${tag || SETTINGS_NAME}.yml`,
    text: stringify(tag ? { [tag]: nest(entries) } : nest(entries)),
  }));
}

function hasLocaleAtMargin(file: InputFile): boolean {
  return [...file.text.matchAll(/^["':]?([\w@-]+)["']? *:/gm)].some(([, name]) => rootLocale(file, name!));
}

/** Ruby reads YAML 1.1, where a bare `no` is false and `:day` a symbol. So all that could mislead it is quoted. */
function stringify(data: Json): string {
  const document = new Document(data, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(role, node) {
      if (typeof node.value !== 'string') return;
      const isBare = role === 'key' ? /^(?!(y|n|yes|no|on|off)$)[a-z][\w-]*$/i : RUBY_SYMBOL;
      node.type = isBare.test(node.value) ? 'PLAIN' : 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
