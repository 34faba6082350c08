import type { Domain, Json } from '@keyfall/sdk';
import { inspectMessage } from '@keyfall/sdk/i18n';
import { CONTEXT_MARK, type Syntax, syntaxOf, type Translations } from '@keyfall/sdk/internal';
import { familyOf } from './families.ts';

export interface TypedKey {
  key: string;
  values: Json[];
  /** The text under `*`, which says what a message needs. */
  source: Json | undefined;
}

/** Beyond these, a type says less than it costs the compiler. */
const MAX_ALTERNATIVES = 6;
const MAX_DEPTH = 5;
const MAX_MEMBERS = 100;

const ARGUMENT_TYPES = {
  value: 'Value',
  number: 'number | bigint',
  moment: 'Date | number',
  tag: '(contents: unknown[]) => unknown',
};

/** A TypeScript module that describes a namespace. Stored text appears in it only inside string literals. */
export function* typeLines(
  name: string,
  domains: readonly Domain[],
  keys: readonly TypedKey[],
  translations: Translations | undefined,
): Generator<string> {
  const values = keys.map(({ key, values: stored }) => `    ${JSON.stringify(key)}: ${unionOf(stored, 0)};`);
  const messages = translations ? [...messagesOf(keys, translations)] : [];
  const members = messages.map(
    ([key, needs]) => `    ${JSON.stringify(key)}: { ${[...needs.values()].join('; ')} };`,
  );
  yield '// Made by "keyfall types". Run that again rather than edit this.';
  if (members.some((line) => line.includes(': Value'))) yield 'type Value = NonNullable<unknown> | null;';
  yield `export interface ${name} {`;
  yield `  domain: ${domains.map((domain) => JSON.stringify(domain.name)).join(' | ') || 'never'};`;
  yield* ['  values: {', ...values, '  };', '  messages: {', ...members, '  };', '}'];
}

function unionOf(values: readonly Json[], depth: number): string {
  const types = [...new Set(values.map((value) => typeOf(value, depth)))].sort();
  return types.length === 0 || types.length > MAX_ALTERNATIVES ? 'unknown' : types.join(' | ');
}

function typeOf(value: Json, depth: number): string {
  if (value === null || typeof value !== 'object') return value === null ? 'null' : typeof value;
  if (depth === MAX_DEPTH) return 'object';
  if (Array.isArray(value)) return `readonly (${unionOf(value, depth + 1)})[]`;
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  if (members.length === 0 || members.length > MAX_MEMBERS)
    return `{ readonly [name: string]: ${unionOf(Object.values(value), depth + 1)} }`;
  return `{ ${members.map(([name, member]) => `readonly ${JSON.stringify(name)}: ${typeOf(member, depth + 1)}`).join('; ')} }`;
}

/** Each key that `t` takes values for, with a member for each of them. */
function messagesOf(keys: readonly TypedKey[], translations: Translations): Map<string, Map<string, string>> {
  const messages = new Map<string, Map<string, string>>();
  const stored = new Set(keys.map(({ key }) => key));
  for (const { key, source } of keys) {
    if (source === undefined) continue;
    const syntax = syntaxOf(translations, key);
    const { kinds } = inspectMessage(source, syntax);
    // `step_one` may be called by that name, and `reason_other` beside `reason` may be no plural at all.
    for (const called of new Set([calledAs(key, syntax), key])) {
      const needs = messages.get(called) ?? new Map<string, string>();
      const isOptional = called !== key && stored.has(called);
      for (const [path, kind] of Object.entries(kinds)) {
        const name = syntax === 'i18next' ? path.split('.')[0]! : path;
        // A tag stays literal without its function.
        const mark = isOptional || kind === 'tag' ? '?' : '';
        if (!needs.has(name) || (called === key && mark === ''))
          needs.set(name, `${JSON.stringify(name)}${mark}: ${ARGUMENT_TYPES[kind]}`);
      }
      if (called !== key && syntax === 'gettext') needs.set('context', 'context?: string');
      else if (called !== key && !isOptional) needs.set('count', 'count: number');
      if (needs.size > 0) messages.set(called, needs);
    }
  }
  return messages;
}

/** The key without the plural suffix or the context that `t` adds from its values. */
function calledAs(key: string, syntax: Syntax): string {
  return syntax === 'gettext' ? key.slice(key.indexOf(CONTEXT_MARK) + 1) : familyOf(key, syntax);
}
