import type { Json } from '@keyfall/sdk';
import { quote } from '@keyfall/sdk/internal';
import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  type Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import { isExact } from '../../parsing/json.ts';
import { checkFilled, invalidAt, type Place } from '../../parsing/place.ts';
import type { InputFile } from './format.ts';
import { type Member, objectOf } from './tree.ts';

export const RUBY_SYMBOL = /^:[a-z_][\w.]*$/i;

type YamlMember = Member & { hasAnchor: boolean };

const DEPTH_LIMIT = 100;
/** Aliases may make a file this much larger, in characters. Each node counts as some, however short. */
const EXPANSION = { times: 20, plus: 4_000_000, node: 20 };
const QUOTE_IT = 'Check the indentation, and put text with special characters in quotes.';

/** The root mapping of each document, with aliases and merges expanded. */
export function parseYaml({ path, text }: InputFile, isSettings: boolean): YamlMember[][] {
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file: path, line, column: col };
  };
  checkFilled(path, text);
  // Repeated keys are left to the catalog, which names both places.
  const options = {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
    resolveKnownTags: false,
    schema: 'core',
  };
  const documents = parseAllDocuments(text.replace(/\r(?!\n)/g, '\n'), options);
  const expansion = new Expansion(placeAt, text.length * EXPANSION.times + EXPANSION.plus, isSettings);
  const roots = [...documents].flatMap((document) => {
    const [error] = document.errors;
    if (error) throw invalidAt(placeAt(error.pos[0]), `this is not YAML (${error.message}). ${QUOTE_IT}`);
    const { contents } = document;
    if (!contents || (isScalar(contents) && contents.value === null)) return [];
    if (isMap(contents)) return [expansion.rootOf(document, contents)];
    throw invalidAt(
      placeAt(contents.range[0]),
      'a catalog is a mapping of texts by key, such as "greeting: Hello".',
    );
  });
  return roots.length > 0 ? roots : [[]];
}

class Expansion {
  private readonly placeAt: (offset: number) => Place;
  private readonly isSettings: boolean;
  private readonly targets: Map<Alias, Node | undefined> = new Map();
  private budget: number;

  constructor(placeAt: (offset: number) => Place, budget: number, isSettings: boolean) {
    this.placeAt = placeAt;
    this.budget = budget;
    this.isSettings = isSettings;
  }

  rootOf(document: Document, root: YAMLMap): YamlMember[] {
    // The library would search the whole document for each alias.
    const anchors = new Map<string, Node>();
    visit(document, {
      Node: (_role, node) => {
        if (isAlias(node)) this.targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
    return this.membersOf(root, 0);
  }

  private membersOf(map: YAMLMap, depth: number): YamlMember[] {
    const own: YamlMember[] = [];
    const merged: YamlMember[] = [];
    for (const pair of map.items) {
      const key = this.enter(pair.key, depth);
      const place = this.placeOf(key ?? map);
      if (!isScalar(key)) throw invalidAt(place, `a key must be text. ${QUOTE_IT}`);
      const node = this.enter(pair.value, depth);
      if (key.type === 'PLAIN' && key.source === '<<') {
        for (const lender of isSeq(node) ? node.items.map((each) => this.enter(each, depth)) : [node]) {
          if (!isMap(lender)) throw invalidAt(place, '<< merges mappings only. Give it the alias of one.');
          for (const member of this.membersOf(lender, depth + 1)) merged.push(member);
        }
        continue;
      }
      const content = isMap(node)
        ? { members: this.membersOf(node, depth + 1) }
        : { value: this.valueOf(node, depth + 1) };
      own.push({ name: nameOf(key), place, hasAnchor: Boolean(node?.anchor), ...content });
    }
    const names = new Set(own.map(({ name }) => name));
    return [...merged.filter(({ name }) => !names.has(name) && names.add(name)), ...own];
  }

  private valueOf(node: Node | undefined, depth: number): Json {
    if (isMap(node)) return objectOf(this.membersOf(node, depth));
    if (isSeq(node)) return node.items.map((each) => this.valueOf(this.enter(each, depth), depth + 1));
    if (!isScalar(node)) return null;
    const { value, source = '', tag = '' } = node;
    if (/binary$/.test(tag)) throw invalidAt(this.placeOf(node), 'this is binary data. Write it as text.');
    if (/^!ruby\/sym/.test(tag)) return `:${source}`;
    if (typeof value === 'string') return value;
    // In a catalog `1.10`, `007`, `True` and `Null` are texts, which must keep their spelling.
    const isAsWritten = String(value) === source || (value === null && /^~?$/.test(source));
    const isSetting =
      this.isSettings && (typeof value !== 'number' || (isExact(source, value) && !/^0\d/.test(source)));
    return isAsWritten || isSetting ? (value as Json) : source;
  }

  /** Follows an alias, and counts the node against the limits. */
  private enter(given: unknown, depth: number): Node | undefined {
    if (!given) return undefined;
    const node = isAlias(given) ? this.targets.get(given) : (given as Node);
    const fail = (problem: string): Error => invalidAt(this.placeOf(given as Node), problem);
    if (!node)
      throw fail(
        `no anchor ${quote((given as Alias).source)} comes before this alias. Add it, or put the text in quotes.`,
      );
    if (depth > DEPTH_LIMIT) throw fail('this is nested too deeply, or contains itself. Flatten it.');
    this.budget -= EXPANSION.node + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    if (this.budget < 0) throw fail('aliases multiply this file beyond reason. Use fewer of them.');
    return node;
  }

  private placeOf(node: Node): Place {
    return this.placeAt(node.range![0]);
  }
}

/** A key is its text, so `no` is Norwegian and `404` is no number. Ruby may write it as a symbol. */
function nameOf({ source = '', type }: Scalar): string {
  return type === 'PLAIN' && /^:[a-z_][\w-]*$/i.test(source) ? source.slice(1) : source;
}
