import { type Domain, type Json, MapBackedDomainResolver, type Pattern } from '@keyfall/sdk';
import {
  domainNamed,
  invalidArgument,
  KeyfallError,
  parseDomains,
  parseQuery,
  quote,
} from '@keyfall/sdk/internal';
import type { WhereOptions } from './options.ts';

/** Reads words such as `language=de`. The first `=` splits each. */
export function parsePairs(words: readonly string[], form = 'domain=value'): Map<string, string> {
  const pairs = new Map<string, string>();
  for (const word of words) {
    const split = word.indexOf('=');
    if (split < 1) {
      throw invalidArgument(`${quote(word)} is not of the form ${form}. Put text with spaces in quotes.`);
    }
    const name = word.slice(0, split);
    if (pairs.has(name)) throw invalidArgument(`${quote(name)} is given twice. Keep one.`);
    pairs.set(name, word.slice(split + 1));
  }
  return pairs;
}

/** An option that takes several names also swallows the pairs that follow it. This hands them back. */
export function separatePairs(words: readonly string[] = []): { names: string[]; pairs: string[] } {
  const isPair = (word: string, index: number): boolean => index > 0 && word.includes('=');
  return { names: words.filter((word, index) => !isPair(word, index)), pairs: words.filter(isPair) };
}

export function namesDomain(word: string, domains: readonly Domain[]): boolean {
  return domains.some(({ name }) => word.startsWith(`${name}=`));
}

/** An option whose variable vanished takes the next word, and the write would lose that part of its pattern. */
export function checkNoPairInOptions(options: object, domains: readonly Domain[]): void {
  for (const value of Object.values(options)) {
    if (typeof value !== 'string' || !namesDomain(value, domains) || /\s/.test(value)) continue;
    throw invalidArgument(
      `${quote(value)} is part of a pattern, but stands as the value of an option. Give that option its own value, or leave the option out.`,
    );
  }
}

/** The pattern of a write, as an option to spread. It is absent only if the user gave none. */
export function patternOption(words: readonly string[], text: string | undefined): { pattern?: Pattern } {
  if (words.length === 0) return text === undefined ? {} : { pattern: text };
  if (text !== undefined)
    throw invalidArgument('Give the pattern as --pattern or as domain=value, not as both.');
  return { pattern: Object.fromEntries(filledPairs(words)) };
}

function filledPairs(
  words: readonly string[],
  cure = 'Give one, or leave the domain out to cover every value.',
): Map<string, string> {
  const pairs = parsePairs(words);
  for (const [name, value] of pairs) {
    if (value !== '') continue;
    throw new KeyfallError('INVALID_PATTERN', `${quote(`${name}=`)} has an empty value. ${cure}`);
  }
  return pairs;
}

export interface QueryOptions {
  query?: string;
  changeSet?: string[];
}

/** The domain resolver of a read. Unlike a program's, it refuses a name that is no domain. */
export function resolverOf(
  domains: readonly Domain[],
  words: readonly string[],
  { query, changeSet }: QueryOptions,
): MapBackedDomainResolver {
  const { names, pairs: trailing } = separatePairs(changeSet);
  const pairs = parsePairs([...words, ...trailing]);
  if (query !== undefined && pairs.size > 0) {
    throw invalidArgument('Give the query as --query or as domain=value, not as both.');
  }
  const context = query === undefined ? new MapBackedDomainResolver() : parseQuery(query, domains);
  for (const [name, value] of pairs) context.set(domainNamed(domains, name).name, value);
  return context.addActiveChangeSets(...names);
}

/** Reads words such as `partner` and `language:ignoreCase`. */
export function parseDomainWords(words: readonly string[]): readonly Domain[] {
  return parseDomains(
    words.map((word) => {
      const [name, ...settings] = word.split(':');
      if (settings.length > 0 && settings.join(':') !== 'ignoreCase') {
        throw new KeyfallError(
          'INVALID_DOMAIN',
          `${quote(word)} is no domain. Write NAME or NAME:ignoreCase.`,
        );
      }
      return { name, ignoreCase: settings.length > 0 };
    }),
  );
}

export function formatDomains(domains: readonly Domain[]): string {
  return (
    domains.map(({ name, ignoreCase }) => (ignoreCase ? `${name}:ignoreCase` : name)).join(' ') || 'none'
  );
}

/** `source` names the text in an error. The parser loads only for the commands that need it. */
export async function parseJsonText(text: string, source: string): Promise<Json> {
  const { parseJson, startOf } = await import('../../parsing/json.ts');
  return parseJson(text, startOf(source));
}

/** The values of `--where`, as an option to spread. It is absent only if the user gave none. */
export function whereOf({ where = [] }: WhereOptions): { where?: Record<string, string> } {
  const pairs = filledPairs(where, 'Give the value that the entries name.');
  return pairs.size === 0 ? {} : { where: Object.fromEntries(pairs) };
}

/** Such as `tenant=acme plan=pro`. */
export function formatPairs(values: object): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}
