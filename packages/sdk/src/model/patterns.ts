import { isPlainObject, kindOf, quote } from './checks.ts';
import { type Domain, domainNamed, listDomains, parseDomainValue } from './domains.ts';
import { KeyfallError } from './errors.ts';

/** Text such as `de|*|google`, or an object such as `{ language: 'de' }`. */
export type Pattern = string | Readonly<Record<string, string | number | boolean | bigint>>;

/** A pattern's explicit values by domain name. Names outlast positions when a domain is added. */
export type Slots = Readonly<Record<string, string>>;

export const DEFAULT_SLOTS: Slots = Object.freeze({});

const NEEDS_ESCAPE = /[|\\]/;

export function parsePattern(pattern: unknown, domains: readonly Domain[]): Slots {
  if (typeof pattern === 'string' && pattern !== '') return parseTextPattern(pattern, domains);
  if (!isPlainObject(pattern) || Object.keys(pattern).length === 0) {
    throw new KeyfallError(
      'INVALID_PATTERN',
      `The pattern is ${isPlainObject(pattern) ? 'an empty object' : kindOf(pattern)}. Give text such as "de|DE" or an object such as { language: 'de' }, or "*" if you mean everyone's default.`,
    );
  }
  for (const name of Object.keys(pattern)) domainNamed(domains, name);
  const slots: Record<string, string> = {};
  for (const domain of domains) {
    if (Object.hasOwn(pattern, domain.name))
      slots[domain.name] = parseDomainValue(domain, pattern[domain.name]);
  }
  return slots;
}

function parseTextPattern(text: string, domains: readonly Domain[]): Slots {
  if (text === '*') return DEFAULT_SLOTS;
  const parts = splitSlots(text, true);
  // After a wildcard, an empty end is a value that went missing, as in `*|*|${tenant}`.
  if (parts.at(-1) === '' && parts.at(-2) !== '*') parts.pop();
  checkSlotCount('pattern', text, parts.length, domains);
  const slots: Record<string, string> = {};
  for (const [index, part] of parts.entries()) {
    const domain = domains[index]!;
    if (part === '') {
      throw new KeyfallError(
        'INVALID_PATTERN',
        `The pattern ${quote(text)} has an empty slot for ${domain.name}. Write a value there, or * for any.`,
      );
    }
    if (part !== '*') slots[domain.name] = parseDomainValue(domain, part);
  }
  return slots;
}

/** Splits at each `|` that is not escaped. A query keeps a stray backslash, where a pattern refuses it. */
export function splitSlots(text: string, isPattern: boolean): string[] {
  if (!text.includes('\\')) return text.split('|');
  const parts = [''];
  for (const [token] of text.matchAll(/\\[|\\]?|\||[^|\\]+/g)) {
    if (token === '\\' && isPattern) {
      throw new KeyfallError(
        'INVALID_PATTERN',
        `The pattern ${quote(text)} has a stray backslash. Write \\\\ for a backslash and \\| for a bar.`,
      );
    }
    if (token === '|') parts.push('');
    else parts[parts.length - 1] += token.length === 2 && token[0] === '\\' ? token[1]! : token;
  }
  return parts;
}

export function checkSlotCount(
  kind: 'pattern' | 'query',
  text: string,
  count: number,
  domains: readonly Domain[],
): void {
  if (count <= domains.length) return;
  throw new KeyfallError(
    'INVALID_PATTERN',
    `The ${kind} ${quote(text)} has too many slots: ${count} for ${domains.length} domains. ${listDomains(domains)} Write \\| for a bar inside a value.`,
  );
}

export function slotOf(slots: Slots, domain: Domain): string | undefined {
  return Object.hasOwn(slots, domain.name) ? slots[domain.name] : undefined;
}

/** The one text of a pattern: escaped, and without trailing wildcards. */
export function formatPattern(slots: Slots, domains: readonly Domain[]): string {
  let text = '';
  let wildcards = '';
  for (const domain of domains) {
    const value = slotOf(slots, domain);
    if (value === undefined) {
      wildcards += '*|';
    } else {
      text += `${text && '|'}${wildcards}${NEEDS_ESCAPE.test(value) ? value.replace(/[|\\]/g, '\\$&') : value}`;
      wildcards = '';
    }
  }
  return text || '*';
}

/** Slots in a form that `parsePattern` takes, and that keeps its meaning when a domain is added. */
export function toPattern(slots: Slots): Pattern {
  return Object.keys(slots).length === 0 ? '*' : slots;
}

/** Domain values such as `{ tenant: 'acme' }`. They select every entry that names them, whatever else it names. */
export type Where = Exclude<Pattern, string>;

/** An empty one is refused, since it would select everything. */
export function parseWhere(where: unknown, domains: readonly Domain[]): Slots {
  if (isPlainObject(where) && Object.keys(where).length > 0) return parsePattern(where, domains);
  throw new KeyfallError(
    'INVALID_PATTERN',
    `where must name a domain's value, as in { tenant: 'acme' }, but it is ${isPlainObject(where) ? 'an empty object' : kindOf(where)}.`,
  );
}
