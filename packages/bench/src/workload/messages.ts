import { type MessageFormatElement, parse, TYPE } from '@formatjs/icu-messageformat-parser';
import { createIntl } from '@formatjs/intl';
import { readCatalogFiles } from './catalog.ts';
import { Random } from './random.ts';
import type { Checkable } from './replay.ts';
import { ownCopy } from './workload.ts';

export type MessageKind = 'plain' | 'interpolated' | 'plural';
export type MessageValues = Record<string, string | number>;

/** One use of a message. A query's context is the number of its call. */
export interface MessageCall {
  locale: number;
  values: MessageValues | undefined;
}

export interface MessageWorkload extends Checkable {
  catalogs: { locale: string; texts: Record<string, string> }[];
  calls: MessageCall[];
}

const CALL_COUNT = 2 ** 14;
const QUERY_COUNT = 2 ** 17;

function elementsOf(elements: MessageFormatElement[]): MessageFormatElement[] {
  return elements.flatMap((element) => [
    element,
    ...('options' in element ? Object.values(element.options).flatMap(({ value }) => elementsOf(value)) : []),
  ]);
}

/** Nothing for a text on which the peers disagree: one with tags, quoting, formats or a fault. */
function kindOf(text: string): MessageKind | undefined {
  if (/<|'['{}#]|[{}]'/.test(text)) return undefined;
  try {
    const types = new Set(elementsOf(parse(text)).map(({ type }) => type));
    if (types.has(TYPE.number) || text.split('{').length !== text.split('}').length) return undefined;
    return types.has(TYPE.plural) ? 'plural' : types.has(TYPE.argument) ? 'interpolated' : 'plain';
  } catch {
    return undefined;
  }
}

/** Counts are mostly small, and one in ten is anything up to 100,000. */
function drawValues(random: Random, text: string): MessageValues {
  const values: MessageValues = {};
  for (const element of elementsOf(parse(text))) {
    if (element.type === TYPE.argument) values[element.value] ??= `name${random.below(1000)}`;
    if (element.type === TYPE.plural)
      values[element.value] = random.below(random.below(10) === 0 ? 100_000 : 30);
  }
  return values;
}

/** Draws uniformly from the texts of one kind, in every locale of a folder of flat ICU catalogs. */
export function messageWorkload(seed: number, folder: string, kind: MessageKind): MessageWorkload {
  const random = new Random(seed);
  const catalogs = [...readCatalogFiles(folder)].map(([name, texts]) => ({
    locale: name.replace('_', '-'),
    texts: Object.fromEntries(texts.filter(([, text]) => kindOf(text) === kind)),
  }));
  const choices = catalogs.flatMap(({ texts }, locale) => Object.keys(texts).map((key) => ({ locale, key })));
  const drawn = Array.from({ length: CALL_COUNT }, () => random.pick(choices));
  const calls = drawn.map(({ locale, key }) => ({
    locale,
    values: kind === 'plain' ? undefined : drawValues(random, catalogs[locale]!.texts[key]!),
  }));
  const references = catalogs.map(({ locale, texts }) => createIntl({ locale, messages: texts }));
  const answers = drawn.map(({ locale, key }, call) =>
    references[locale]!.formatMessage({ id: key }, calls[call]!.values),
  );
  const contexts = Uint32Array.from({ length: QUERY_COUNT }, () => random.below(CALL_COUNT));
  return {
    // Keys are literals in a program, as property names are here. Texts are the contender's own.
    catalogs: JSON.parse(ownCopy(JSON.stringify(catalogs))),
    calls,
    queries: { keys: Array.from(contexts, (call) => drawn[call]!.key), contexts },
    expected: (_key, call) => answers[call],
  };
}
